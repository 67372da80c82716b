import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { withConsent, withErasure } from '../../../src/messages/record.js';
import { keepHouse } from '../../../src/site/housekeeping.js';
import { keptAbout } from '../../../src/site/queries/kept.js';
import { startDataCare } from '../../../src/store/records/data-care.js';
import { countRows, personalTables } from '../../../src/store/records/personal-tables.js';
import { CLI, jsonLines } from '../../support/cli.js';
import { at, firstNight, openSite, silentLog } from '../../support/desk.js';
import { checkIn, DAY } from '../../support/records.js';
import { writeConfig } from '../../support/service.js';

const HOLD = [{ operator: 'Old-17', reason: 'Case 12' }];
const FILES = { 'roster.csv': firstNight('desk-1', ['op-18', '05 06:00', '05 14:00', 'desk-1']) };
const PEOPLE = ['op-17', 'op-18'];
const operators = [{ id: 'op-17', aliases: ['old-17'] }];

async function openHeld(legalHolds, folder?: string) {
  const opened = await openSite({ legalHolds, operators }, FILES, folder);
  const { site } = opened;
  const care = () => startDataCare({ ...site, legalHolds, stateDir: join(opened.folder, 'state') });
  const running = care();
  onTestFinished(() => running.stop().catch(() => {}));
  const holding = (operator: string) =>
    personalTables(site.database).flatMap((table) => (countRows(site.database, table, operator) > 0 ? table.name : []));
  return { ...opened, holding, obey: () => care().stop(), stop: () => running.stop().then(opened.close) };
}

async function work({ site }) {
  for (const operator of PEOPLE) {
    const times = { startMs: at('05 05:00'), endMs: at('05 07:00') };
    site.signIns.add({ operator, console: 'desk-1', ...times, signedOut: true, joined: true });
    site.records.add(operator, { checkIns: [checkIn(at('05 05:30'), 8)] });
    site.database.write("INSERT INTO face_check_ins VALUES (?, ?, '{}')", operator, at('05 05:30'));
  }
  await keepHouse(site, at('06 00:00'), silentLog);
}

it.each([
  ['one person, under an alias', HOLD, ['op-17']],
  ['everyone', [{ reason: 'Case 12' }], PEOPLE],
])(
  'keeps the records of %s past their retention, but no camera data, until it is lifted',
  async (_who, holds, held) => {
    const agent = await openHeld(holds);
    await work(agent);
    await keepHouse(agent.site, at('06 00:00') + 900 * DAY, silentLog);
    for (const operator of PEOPLE) {
      const kept = agent.holding(operator).filter((table) => !table.startsWith('rostered_'));
      expect(kept).toEqual(held.includes(operator) ? ['held_records', 'shift_summaries', 'sign_ins'] : []);
      expect(keptAbout(agent.site, operator).heldBy).toEqual(held.includes(operator) ? ['desk-1'] : []);
    }
    await agent.stop();
    const lifted = await openHeld([], agent.folder);
    await keepHouse(lifted.site, at('06 00:00') + 900 * DAY, silentLog);
    expect(lifted.holding('op-17')).toEqual([]);
  },
);

it('gives way to a withdrawal', async () => {
  const agent = await openHeld(HOLD);
  await work(agent);
  const { records } = agent.site;
  records.merge(withConsent(records.of('op-17'), 'camera', false, at('06 00:00')));
  await agent.obey();
  expect(agent.holding('op-17')).toContain('shift_summaries');
  expect(agent.holding('op-17')).not.toContain('face_check_ins');
});

it('makes an erasure from another machine wait, but for the camera data, and carries it out once lifted', async () => {
  const agent = await openHeld(HOLD);
  await work(agent);
  const { records, database } = agent.site;
  const summaries = () => database.all("SELECT record FROM shift_summaries WHERE operator = 'op-17'");
  const before = summaries();
  records.merge(withErasure(records.of('op-17'), at('06 00:00')));
  await agent.obey();
  await keepHouse(agent.site, at('06 01:00'), silentLog);
  expect(summaries()).toEqual(before);
  expect(agent.holding('op-17')).not.toContain('face_check_ins');
  expect(JSON.parse(database.all('SELECT record FROM held_records')[0].record).checkIns).toMatchObject([{ kss: 8 }]);
  await agent.stop();
  expect((await openHeld([], agent.folder)).holding('op-17')).toEqual([]);
});

it('stops `erase`, which otherwise asks on a terminal, and both runs are logged without the person', async () => {
  const agent = await openHeld(HOLD);
  await work(agent);
  await agent.stop();
  const settings = { stateDir: 'state', operators, consoles: [{ id: 'desk-1' }] };
  const config = writeConfig(agent.folder, { ...settings, legalHolds: HOLD });
  const run = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args, '-c', config], { encoding: 'utf8' });
  const onTerminal = (input: string) =>
    spawnSync('script', ['-qec', `'${process.execPath}' '${CLI}' erase -c '${config}' --operator op-17`, '/dev/null'], {
      input,
      encoding: 'utf8',
    });
  expect(run('erase', '--operator', 'op-17', '--yes')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Case 12'),
  });
  writeConfig(agent.folder, settings);
  expect(onTerminal('n\n')).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/for good\?.*Nothing was erased/s),
  });
  expect(JSON.parse(run('export', '--operator', 'op-17').stdout).tables.shift_summaries.rows).toMatchObject([
    { record: { name: 'op-17' } },
  ]);
  expect(onTerminal('y\n').status).toBe(0);
  const { stdout } = run('log');
  expect(jsonLines(stdout).map(({ action, accepted, reason }) => [action, accepted, reason])).toEqual([
    ['erase', false, 'a legal hold applies'],
    ['erase', true, 'asked for at the command line'],
    ['erase', true, 'carried out on this machine'],
  ]);
  expect(stdout).not.toContain('-17');
});
