import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startEmbeddedBroker } from '../../src/mqtt/embedded-broker.js';
import { jsonLines, midwatch } from '../support/cli.js';
import { openSite } from '../support/desk.js';
import { scratchFolder } from '../support/folders.js';
import { rosterAroundNow, startAgent, subscribe, until, writeConfig } from '../support/service.js';

const HOUR_MS = 3_600_000;

it('reports and forecasts a signed-in holdover from the state of a stopped agent, and refuses slips', async () => {
  const days = ['01', '10', '20'].map((day) => `op-17,2026-03-${day} 06:00,2026-03-${day} 18:00`);
  const settings = { hours: { rules: 'us-pipeline', handover: '0m' }, consoles: [{ id: 'desk-1' }] };
  const { site, folder, close } = await openSite(settings, {
    'roster.csv': ['operator,start,end', ...days].join('\n'),
  });
  const startMs = Date.parse('2026-03-10T12:00Z');
  const signIn = { operator: 'op-17', console: 'desk-1', signedOut: true, joined: false };
  site.signIns.add({ ...signIn, startMs, endMs: startMs + 12 * HOUR_MS });
  close();
  const config = writeConfig(folder, { ...settings, stateDir: 'state', roster: { file: 'roster.csv' } });
  const run = (line: string) => midwatch([...line.split(' '), '-c', config]);
  const day = '--from 2026-03-10 --to 2026-03-11';

  const [report, forecast, overRoster, backwards] = await Promise.all([
    run(`report ${day} --format json`),
    run(`forecast ${day} --format json --report ${join(folder, 'plan.html')}`),
    run(`report ${day} --out ${join(folder, 'roster.csv')}`),
    run('report --from 2026-03-10 --to 2026-03-10'),
  ]);
  expect(jsonLines(report.stdout)).toMatchObject([
    { operator: 'op-17', name: 'op-17', plannedHours: 12, workedHours: 18, findings: [{ value: 18 }] },
  ]);
  expect(jsonLines(forecast.stdout).find(({ time }) => time === '2026-03-10T23:00:00Z').kss).toBeGreaterThan(1);
  expect(readFileSync(join(folder, 'plan.html'), 'utf8')).toContain('Working 18 h in 24 h');
  expect(overRoster).toMatchObject({ code: 2, stderr: expect.stringContaining('the config reads') });
  expect(backwards).toMatchObject({ code: 2, stderr: expect.stringContaining('must be after') });
});

it("asks the site's agents: one that is down is named, and another's legal hold stops an erasure", async ({
  onTestFinished,
}) => {
  const broker = await startEmbeddedBroker(0);
  onTestFinished(() => broker.stop());
  const scada = await subscribe(broker.url);
  const shared = { mqtt: { url: broker.url }, stateDir: 'state', roster: { file: 'roster.csv' } };
  const down = { schema: 1, agent: 'north', state: 'offline', consoles: ['desk-8', 'desk-9'] };
  await scada.client.publishAsync('midwatch/plant/agents/north/status', JSON.stringify(down), { retain: true, qos: 1 });
  const legalHolds = [{ operator: 'OP-17', reason: 'Case 12' }];
  startAgent(scratchFolder({ 'roster.csv': rosterAroundNow() }), {
    ...shared,
    consoles: [{ id: 'desk-1' }],
    legalHolds,
  });
  const { folder, close } = await openSite({}, { 'roster.csv': rosterAroundNow() });
  close();
  const config = writeConfig(folder, { mqtt: shared.mqtt, stateDir: 'state' });
  await until(() => scada.on('desk-1/estimate').length > 0);
  const period = [-2, 1].map((hours) => new Date(Date.now() + hours * HOUR_MS).toISOString());

  const [report, erasure] = await Promise.all([
    midwatch(['report', '-c', config, '--from', period[0], '--to', period[1], '--format', 'json']),
    midwatch(['erase', '-c', config, '--operator', 'op-17']),
  ]);
  expect(report.stderr).toContain('Agent north (desk-8, desk-9) gave no answer. It is offline.');
  expect(jsonLines(report.stdout)).toMatchObject([
    { operator: 'op-17', plannedHours: 8, underWay: true, complete: false },
  ]);
  expect(erasure).toMatchObject({ code: 2, stderr: expect.stringContaining('legal hold at agent desk-1') });
});
