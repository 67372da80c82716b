import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkSetup } from '../../src/cli/check/check-setup.js';
import { loadConfig } from '../../src/config/load-config.js';
import { midwatch } from '../support/cli.js';
import { at, firstNight } from '../support/desk.js';
import { REPOSITORY, scratchFolder } from '../support/folders.js';

const SITE = 'site: { id: plant, timezone: UTC }\n';
const saved = (yaml: string | Uint8Array, files = {}) =>
  join(scratchFolder({ 'agent.yaml': yaml, ...files }), 'agent.yaml');

describe('the config', () => {
  it('of a board alone passes the check, which says that no agent can use it', async () => {
    const file = saved(`${SITE}web: { port: 8480 }`);
    expect(await midwatch(['check', '-c', file])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('midwatch board'),
    });
    await expect(loadConfig(file)).rejects.toThrow('consoles');
  });

  it('lists every problem at once, in the roster too, with file, line and remedy', async () => {
    const file = saved(
      `site: { id: plant/1, timezone: UTC }
mqtt:
  url: mqtt://user:hunter2@127.0.0.1
  usernme: a
roster: { file: roster.csv }
levels: { high: 9 }
consoles:
  - id: desk-1
    audio: { type: microphone }
  - id: Desk-1
    audio: { type: device, noDataAfter: soon }
  - audio: { type: file, path: absent.wav }
`,
      { 'roster.csv': 'operator,start,end\nop-17,2027-01-04 22:00,whenever\n' },
    );
    const { code, stderr } = await midwatch(['check', '-c', file]);
    expect(code).toBe(2);
    expect(stderr.trim().split('\n')).toEqual(
      [
        /agent.yaml:1 {2}site.id: must be .* part of a topic/,
        /agent.yaml:3 {2}mqtt.url: holds a login/,
        /agent.yaml:4 {2}mqtt.usernme: unknown key. Did you mean "username"\?/,
        /agent.yaml:6 {2}levels: must rise/,
        /agent.yaml:9 {2}consoles\[0\].audio.type: .*device, command, file/,
        /agent.yaml:10 {2}consoles\[1\].id: "Desk-1" is listed twice/,
        /agent.yaml:11 {2}consoles\[1\].audio.noDataAfter: "soon" is not a duration/,
        /agent.yaml:12 {2}consoles\[2\].id: missing/,
        /roster.csv:2 .*whenever/,
        /agent.yaml:12 .*absent.wav: no such file/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(stderr).not.toContain('hunter2');
  });

  it('reads values as they were meant, and paths from its own folder', async () => {
    const file = saved(
      `${SITE}mqtt:\nstateDir: s\noperators:\n  - { id: 007, voice: yes }\nconsoles:\n  - { id: 1, operator: 007 }\n`,
    );
    expect(await loadConfig(file)).toMatchObject({
      agentId: '1',
      stateDir: join(file, '../s'),
      operators: [{ id: '007', voice: true }],
      consoles: [{ operator: '007' }],
    });
  });

  it('reads text pasted from a web page, and a keyword in capitals', async () => {
    const file = saved(`\`\`\`yaml\n${SITE}logLevel:\u00a0WARN\nconsoles:\n\u00a0 - id: a\n\`\`\`\n`);
    expect(await loadConfig(file)).toMatchObject({ logLevel: 'warn', consoles: [{ id: 'a' }] });
  });

  it.each([
    ['an empty file', '', /site: missing/],
    ['a tab', `${SITE}consoles:\n\t- id: a`, /agent.yaml:3 {2}not valid YAML/],
    ['a repeated key', `${SITE}${SITE}`, /agent.yaml:2 .*unique/],
    ['a list', '- a', /must be a section/],
    ['an unknown zone', 'site: { id: a, timezone: Chicago }', /IANA name/],
    [
      'a skipped start time',
      'site: { id: a, timezone: America/Chicago }\nconsoles: [{ id: a, audio: { type: file, path: a, start: 2027-03-14T02:30 } }]',
      /does not exist/,
    ],
    ['a file over the limit', '#'.repeat(2 ** 20 + 1), /limit of 1 MiB/],
    [
      'an alias bomb',
      `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
      /alias/,
    ],
  ])('refuses %s', async (_, yaml, cause) => {
    await expect(loadConfig(saved(yaml))).rejects.toThrow(cause);
  });

  it('warns of names that the roster does not have', async () => {
    const file = saved(`${SITE}roster: { file: r.csv }\noperators: [{ id: opp-17 }]\nconsoles: [{ id: dsk-1 }]`, {
      'r.csv': firstNight(),
    });
    const { problems, warnings } = await checkSetup(file, at('05 00:00'));
    expect(problems).toEqual([]);
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringContaining('Did you mean "op-17"'),
      expect.stringContaining('Did you mean "desk-1"'),
    ]);
  });

  it.each([
    ['a console that nobody can be at', '', /nobody can be on duty/],
    ['a shift at no console', 'roster: { file: roster.csv }', /op-18's shift at .* names no console/],
  ])('warns of %s', async (_, roster, warning) => {
    const files = {
      'roster.csv': firstNight(
        'desk-1',
        ['op-18', '05 06:00', '05 14:00'],
        ['op-17', '21 09:00', '21 17:00', 'desk-1'],
      ),
    };
    const { warnings } = await checkSetup(saved(`${SITE}${roster}\nconsoles: [{ id: desk-1 }]`, files), at('05 00:00'));
    expect(warnings.map(({ message }) => message)).toContainEqual(expect.stringMatching(warning));
  });

  it('ships an example that passes on any date, also with its commented keys switched on', async () => {
    const example = join(REPOSITORY, 'config/midwatch.yaml');
    for (const date of ['2026-06-01', '2027-03-14', '2036-11-02'])
      expect(await checkSetup(example, Date.parse(date))).toMatchObject({ problems: [], warnings: [] });
    const switchedOn = readFileSync(example, 'utf8').replace(/^( *)# ( *(- )?[a-z]\w*:( |$))/gm, '$1$2');
    expect((await loadConfig(saved(switchedOn))).consoles.length).toBeGreaterThan(2);
  });
});
