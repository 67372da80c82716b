import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { withLiveDuty } from '../../../src/cli/planning/live-duty.js';
import { readRecorded } from '../../../src/cli/planning/read-recorded.js';
import { mergeStaffing } from '../../../src/messages/queries/staffing.js';
import { withErasure } from '../../../src/messages/record.js';
import { SharingRound } from '../../../src/site/duty/sharing-round.js';
import { coverFor } from '../../../src/site/queries/cover.js';
import { staffingIn } from '../../../src/site/queries/staffing.js';
import { at, openSite } from '../../support/desk.js';
import { scratchFolder } from '../../support/folders.js';

const range = (from: string, to: string) => ({ startMs: at(from), endMs: at(to) });
const grid = (...rows: string[]) =>
  [`operator,name,consoles,console,${[1, 2, 3, 4, 5, 6].map((day) => `2027-01-0${day}`)}`, ...rows]
    .join('\n')
    .replaceAll(/\bD\b/g, '06:00-18:00');
const ONE = grid(
  'op-1,Ann,desk-1,desk-1,D,D,off,off,sick,off',
  'op-2,Bo,,desk-1,D,off,off,off,off,off',
  'OPEN,,,desk-1,,,,,D,',
);
const TWO = grid('op-1,,,desk-2,off,off,off,off,off,off', 'op-3,Cy,,desk-2,off,D,D,D,D,D');
const NOW_MS = at('05 00:00');

async function openAgent(console: string, roster: string, folder?: string) {
  const settings = { operators: [], consoles: [{ id: console }], commands: { allow: ['sign-in'] } };
  const agent = await openSite(settings, { 'roster.csv': roster }, folder);
  const cover = (shift) => coverFor(agent.site, shift, NOW_MS, () => false);
  /** Shares what it knows, and hands its records to the others. */
  const tell = (...others) => {
    const round = new SharingRound(agent.site);
    for (let step = 0; step < 5; step++) round.step(NOW_MS);
    for (const { site } of others) for (const record of agent.site.records.all()) site.records.merge(record);
  };
  return { ...agent, cover, tell };
}

describe('cover over two agents', () => {
  it('goes by the absences, names and consoles that only the other one has read', async () => {
    const [one, two] = [await openAgent('desk-1', ONE), await openAgent('desk-2', TWO)];
    const reasonAt = async (shift) =>
      (await two.cover(shift)).unranked.find(({ operator }) => operator === 'op-1')?.reason;
    const [sickDay, nextNoon] = [range('05 06:00', '05 18:00'), range('06 12:00', '06 18:00')];
    expect(await reasonAt(sickDay)).toBeUndefined();
    one.tell(two);
    expect(await reasonAt(sickDay)).toBe('off sick');
    expect(await reasonAt({ ...nextNoon, console: 'desk-2' })).toBe('not qualified for this console');
    expect(await reasonAt({ ...nextNoon, console: 'desk-1' })).toBeUndefined();
    expect(two.site.plan.directory.person('OP-1').name).toBe('Ann');

    one.close();
    const mended = await openAgent('desk-1', '', scratchFolder({ 'roster.csv': ONE.replace('sick', 'off') }));
    two.tell(mended);
    mended.tell(two);
    expect(await reasonAt(sickDay)).toBeUndefined();
  });

  it('shares nothing twice, and does not bring back the name of someone who is erased and has no more shifts', async () => {
    const [one, two] = [await openAgent('desk-1', ONE), await openAgent('desk-2', ONE)];
    one.tell(two);
    two.tell(one);
    expect(one.site.records.of('op-2').listings).toMatchObject([{ agent: 'desk-1', name: 'Bo' }]);
    one.site.records.merge(withErasure(one.site.records.of('op-2'), NOW_MS));
    one.tell(two);
    two.tell(one);
    expect(JSON.stringify([one, two].map(({ site }) => site.records.all()))).not.toContain('Bo');
  });

  it('does not offer someone as rested who is signed in for an unrostered night at the other', async () => {
    const [one, two] = [await openAgent('desk-1', ONE), await openAgent('desk-2', ONE)];
    one.desk.command('04 22:00', { action: 'sign-in', operator: 'op-2' });
    one.tell(two);
    const { ranked } = await two.cover(range('05 12:00', '05 20:00'));
    expect(ranked).toMatchObject([
      { operator: 'op-2', restBeforeHours: 2, shortRest: true, shift: { quality: 'uncertain' } },
    ]);
    expect(ranked[0].shift.reasons[0]).toMatch(/at work now outside the roster/);
  });
});

it("gives the command the sign-ins in the agent's state", async () => {
  const { site, desk, folder } = await openAgent('desk-1', ONE);
  desk.command('04 22:00', { action: 'sign-in', operator: 'op-2' });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(NOW_MS);
  onTestFinished(() => clock.mockRestore());
  const config = { ...site.config, stateDir: join(folder, 'state') };
  const [{ duties }] = await withLiveDuty(
    [{ operator: 'op-2', duties: [] }],
    config,
    readRecorded(config).state,
    range('05 12:00', '05 20:00'),
  );
  expect(duties.at(-1)).toEqual(range('04 22:00', '05 10:00'));
});

it('ranks and finds gaps as far ahead as an endless pattern goes', async () => {
  const folder = scratchFolder({
    'roster.yaml': `pattern: 2-2-4
start: 2026-12-28
codes: { D: 06:00-18:00, N: 18:00-06:00 }
crews: { A: { operators: [a] }, B: { operators: [b] }, C: { operators: [c] }, D: { operators: [d] } }
overrides: [{ operator: d, date: 2028-01-01, until: 2028-01-31, shift: leave }]`,
  });
  const settings = { roster: { file: join(folder, 'roster.yaml') }, operators: [], consoles: [{ id: 'desk-1' }] };
  const { site } = await openSite(settings);
  // 46 cycles after the start, so that a has two days and then two nights.
  const day = { startMs: Date.parse('2028-01-01T06:00Z'), endMs: Date.parse('2028-01-01T18:00Z') };
  const { ranked, unranked } = await coverFor(site, day, NOW_MS, () => false);
  expect(ranked.map(({ operator, nextDaysKnown }) => [operator, nextDaysKnown]).sort()).toEqual([
    ['b', true],
    ['c', true],
  ]);
  expect(unranked.map(({ operator, reason }) => `${operator} ${reason}`)).toEqual(['a already on duty', 'd on leave']);
  const { consoles } = await staffingIn(site, { ...day, endMs: Date.parse('2028-01-02T18:00Z') });
  expect(consoles[0].unstaffed).toEqual([{ startMs: day.endMs, endMs: Date.parse('2028-01-02T06:00Z') }]);
});

it('lists an open shift once for two agents, also after a restart with a broken roster', async () => {
  const first = await openAgent('desk-1', ONE);
  first.close();
  writeFileSync(join(first.folder, 'roster.csv'), 'broken');
  const agents = [await openAgent('desk-1', '', first.folder), await openAgent('desk-2', ONE)];
  const day = range('05 06:00', '05 18:00');
  const answers = await Promise.all(agents.map(({ site }) => staffingIn(site, day)));
  expect(agents[0].site.plan.directory.person('op-2').name).toBe('Bo');
  for (const some of [answers, answers.slice(0, 1)])
    expect(mergeStaffing(some).openShifts).toEqual([{ ...day, console: 'desk-1' }]);
  expect(mergeStaffing(answers).consoles).toMatchObject([{ unstaffed: [day] }, { unstaffed: [day] }]);
});
