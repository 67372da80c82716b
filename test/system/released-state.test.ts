import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { jsonLines, midwatch } from '../support/cli.js';
import { DEMO_SPEECH, scratchFolder } from '../support/folders.js';
import { mosquitto } from '../support/mosquitto.js';
import { freePort, startAgent, subscribe, until, writeConfig } from '../support/service.js';

const LAST_WRITTEN = '2027-01-05T07:17:00Z';
const RESUMED = '2027-01-05T07:20:00Z';
const PIN = '481952';
const SITE = {
  stateDir: 'state',
  encoder: { model: 'wav2vec2' },
  operators: [{ id: 'Op-17', voice: true }, { id: 'op-22', voice: true }, { id: 'op-23' }, { id: 'op-31' }],
  consoles: [1, 2, 3, 4].map((desk) => ({ id: `desk-${desk}` })),
};
const ROSTERED = { rostered_operators: 1, rostered_shifts: 4, levels: 1, history: 6, outbox: 1 };
const ROWS = {
  'op-17': {
    ...ROSTERED,
    presence: 1,
    voice_windows: 4,
    voice_lessons: 1,
    learning_blocks: 84,
    learning_contributors: 1,
    face_check_ins: 1,
  },
  'op-22': { ...ROSTERED, alarms: 2, action_log: 2 },
  'op-23': { ...ROSTERED, alarms: 1, action_log: 3, logged_sleep: 1 },
  'op-31': { levels: 1, history: 5, outbox: 1, sign_ins: 1, action_log: 1 },
};

/** A copy of the state, with no encoder weights and a clock that runs on from just after it was written. */
function restore(settings = {}) {
  const folder = scratchFolder();
  cpSync(new URL('../store/fixtures/state-1', import.meta.url), join(folder, 'state'), { recursive: true });
  const clock = `const { now } = Date; Date.now = () => now() + ${Date.parse(RESUMED) - Date.now()};`;
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(clock)}`,
    MIDWATCH_MODEL_DIR: join(folder, 'no-models'),
  };
  const config = writeConfig(folder, { ...SITE, ...settings });
  return {
    start: (more: object) => startAgent(folder, { ...SITE, ...settings, ...more }, env),
    async run(...args: string[]) {
      const { code, stdout, stderr } = await midwatch([...args, '-c', config], env);
      expect(code, stderr).toBe(0);
      return stdout;
    },
  };
}

/** The roster and the sleep log are not there, so the agent has only its stored copies of them. */
async function resume() {
  const state = restore({ roster: { file: 'gone.csv' }, sleepLog: { file: 'gone-too.csv' }, camera: {} });
  const { url } = await mosquitto();
  const scada = await subscribe(url);
  const port = await freePort();
  const agent = state.start({ mqtt: { url }, web: { port } });
  const first = (suffix: string) => until(() => scada.on(suffix)[0]);
  await first('desk-1/estimate');
  return { state, agent, scada, first, origin: `http://127.0.0.1:${port}` };
}

/** Gives the status, and a way to read pages as that person. */
async function signIn(origin: string, api: string, secret: object) {
  const { status, headers } = await fetch(`${origin}${api}/sign-in`, {
    method: 'POST',
    headers: { origin },
    body: JSON.stringify(secret),
  });
  const cookie = headers.get('set-cookie')?.split(';')[0] ?? '';
  const read = async (path: string) => (await fetch(`${origin}${api}/${path}`, { headers: { cookie } })).json();
  return { status, read };
}

const rowCounts = ({ tables }) =>
  Object.fromEntries(
    Object.keys(tables).flatMap((name) => (tables[name].rows[0] ? [[name, tables[name].rows.length]] : [])),
  );

describe('a state folder in format 1', () => {
  it.each(Object.keys(ROWS))('exports every row about %s', async (operator) => {
    const exported = JSON.parse(await restore().run('export', '--operator', operator));
    expect(rowCounts(exported)).toEqual(ROWS[operator]);
  });

  it('is reported on as it stands, though it has no summaries yet', async () => {
    const state = restore({ roster: { file: 'gone.csv' } });
    const shifts = jsonLines(
      await state.run('report', '--from', '2027-01-05', '--to', '2027-01-06', '--format', 'json'),
    );
    expect(shifts.map(({ operator, plannedHours, alarms }) => [operator, plannedHours, alarms.length])).toEqual([
      ['Op-17', 12, 0],
      ['op-22', 12, 2],
      ['op-23', 12, 1],
      ['op-31', 0, 0],
    ]);
    expect(await state.run('incident', '--operator', 'op-22', '--at', '2027-01-05T07:16')).toMatch(
      /80% interval.*They were not kept for this estimate/s,
    );
  });

  it('prints its action log in order', async () => {
    expect(jsonLines(await restore().run('log'))).toMatchObject([
      { alarm: 'short-sleep/op-23', state: 'unacknowledged' },
      { action: 'sign-in', operator: 'op-31', accepted: true },
      { alarm: 'check-in/op-22', state: 'unacknowledged' },
      { alarm: 'short-sleep/op-23', state: 'acknowledged' },
      { action: 'acknowledge', by: 'lead-1', note: 'Relief is called' },
      { action: 'upset', minutes: 120 },
      { alarm: 'fatigue/op-22', state: 'unacknowledged' },
    ]);
  });

  it('carries on with its people, alarms and outbox, and prunes nothing', async () => {
    const { state, agent, scada, first } = await resume();
    expect(await first('desk-1/estimate')).toMatchObject({ operator: 'Op-17', rosterKss: expect.any(Number) });
    expect((await first('desk-2/estimate')).checkInAdjustment).toBeGreaterThan(1.5);
    expect(await first('desk-3/estimate')).toMatchObject({ operator: 'op-23', sleepBasis: 'reported' });
    expect(await first('desk-4/estimate')).toMatchObject({ operator: 'op-31', upset: true });

    const alarmsAt = async (desk: string) =>
      Object.fromEntries(
        (await first(`${desk}/alarms`)).alarms.map(({ alarm, state, since }) => [alarm, [state, since]]),
      );
    expect(await alarmsAt('desk-2')).toEqual({
      'check-in/op-22': ['unacknowledged', '2027-01-05T07:05:00Z'],
      'fatigue/op-22': ['unacknowledged', '2027-01-05T07:15:00Z'],
    });
    expect(await alarmsAt('desk-3')).toEqual({ 'short-sleep/op-23': ['acknowledged', '2027-01-05T07:00:00Z'] });

    for (const { id } of SITE.consoles) {
      await until(() => JSON.stringify(scada.on(`${id}/history`)).includes(`"${id}/${LAST_WRITTEN}/1"`));
    }

    expect(await agent.stop()).toBe(0);
    const { history, outbox, ...unchanged } = ROWS['op-17'];
    const after = rowCounts(JSON.parse(await state.run('export', '--operator', 'op-17')));
    expect(after).toMatchObject({ ...unchanged, shift_summaries: 1 });
    expect(after.history).toBeGreaterThanOrEqual(history);
  });

  it('lets people sign in with their old secrets, and shows what they stored', async () => {
    const { origin } = await resume();
    const asOperator = (id: string, pin = PIN) => signIn(origin, '/operator/api', { id, pin });

    const enrolled = await asOperator('op-17');
    expect((await enrolled.read('me')).consent).toEqual({ voice: true, camera: true });
    expect((await enrolled.read('kept')).checkIns).toHaveLength(84);

    const withdrawn = await asOperator('op-22');
    expect((await withdrawn.read('me')).consent).toEqual({ voice: false, camera: null });
    expect((await withdrawn.read('kept')).checkIns).toMatchObject([
      {
        kss: 8,
        sleep: { startMs: Date.parse('2027-01-05T02:00Z'), endMs: Date.parse('2027-01-05T04:00Z') },
        caffeine: { doseMg: 100 },
        reaction: { validStimuli: 40 },
      },
    ]);
    expect((await asOperator('op-22', '000000')).status).toBe(401);

    const supervisor = await signIn(origin, '/api', { id: 'lead-1', password: 'night-desk-lead' });
    expect(JSON.stringify(await supervisor.read('learning'))).toContain('"state":"promoted"');
  });

  it("scores speech against its baseline, with the agent's own model and with the model file", async () => {
    const audio = { type: 'file', path: DEMO_SPEECH, start: '2027-01-06T02:00Z' };
    const consoles = [{ id: 'desk-1', operator: 'Op-17', audio }];
    const lastEstimate = async (learning: object) =>
      jsonLines(await restore({ consoles, learning }).run('replay', '--format', 'json')).findLast(({ topic }) =>
        topic.endsWith('/estimate'),
      ).payload;
    const [own, named] = await Promise.all([
      lastEstimate({}),
      lastEstimate({ retrain: false, modelFile: 'state/model.json' }),
    ]);
    // The demo ends in slowed speech, here late at night, which both models were trained to hear as sleepy.
    expect(own).toMatchObject({ voiceReference: 'baseline', voiceModelScore: null });
    expect(own.voiceAdjustment).toBeGreaterThan(0.3);
    expect(own.learnedAdjustment).toBeGreaterThan(0.5);
    expect(named.voiceModelScore).toBeGreaterThan(0.5);
  }, 120_000);

  it("scores speech against its markers' baseline under the default encoder, which did not make it", async () => {
    const audio = { type: 'file', path: DEMO_SPEECH, start: '2027-01-06T02:00Z' };
    const state = restore({ encoder: {}, consoles: [{ id: 'desk-1', operator: 'Op-17', audio }] });
    const messages = jsonLines(await state.run('replay', '--format', 'json'));
    const { payload } = messages.findLast(({ topic }) => topic.endsWith('/estimate'));
    expect(payload.voiceReference).toBe('baseline');
    expect(payload.voiceAdjustment).toBeGreaterThan(0.3);
  }, 120_000);
});
