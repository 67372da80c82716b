import { expect, it, onTestFinished } from 'vitest';
import { simulatePastWeek } from '../../src/cli/demo/past-week.js';
import { roomConfig, START_MS } from '../../src/cli/demo/room.js';
import { siteHistory } from '../../src/reports/history/site-history.js';
import { sharesOf, totalOf } from '../../src/reports/history/totals.js';
import { buildParts } from '../../src/site/parts.js';
import { Answerer } from '../../src/site/queries/answerer.js';
import { Database } from '../../src/store/database.js';
import { gatherRows } from '../../src/store/records/gather-rows.js';
import { silentLog } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { DAY } from '../support/records.js';

it('gives the demo a whole week to report on, marked as simulated, and no unstaffed desk', async () => {
  const config = roomConfig({ stateDir: scratchFolder(), brokerPort: 1883, webPort: 8480 });
  const database = Database.throwaway();
  onTestFinished(() => database.close());
  const parts = buildParts({ config, database, names: gatherRows(database, config), graphId: '', log: silentLog });
  await parts.duty.plan.load({ startMs: START_MS, endMs: START_MS + DAY });
  simulatePastWeek({ parts, database });
  const answerer = new Answerer({ ...parts, ...parts.stores, ...parts.duty, database }, () => START_MS);

  const period = { startMs: START_MS - 7 * DAY, endMs: START_MS };
  const answers = [await answerer.answer({ query: 'report', ...period })];
  const history = siteHistory({ site: config.site, period, answers, missing: [] }, START_MS);
  expect(totalOf(sharesOf(history))).toMatchObject({
    minutesWithoutData: 0,
    unknown: 0,
    excesses: 1,
    uncovered: 0,
    responsesMs: [4 * 60_000],
    mitigations: 3,
  });
  expect(parts.alarms.openAt('desk-3')).toEqual([]);
  const { reasons } = await answerer.answer({ query: 'timeline', operator: 'op-17', ...period });
  expect(reasons).toMatch(/^simulated history/);

  const shown = { startMs: period.startMs, endMs: START_MS + 15 * DAY };
  const { consoles } = await answerer.answer({ query: 'staffing', ...shown });
  expect(consoles).toMatchObject(Array(4).fill({ known: shown, unstaffed: [] }));
});
