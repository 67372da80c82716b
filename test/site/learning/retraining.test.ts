import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { seedHistory } from '../../../src/cli/demo/seed-history.js';
import { describeEncoder } from '../../../src/inference/describe.js';
import { withErasure } from '../../../src/messages/record.js';
import { seededRandom } from '../../../src/models/learning/random.js';
import { MS_PER_DAY } from '../../../src/models/time.js';
import { PersonSchedule } from '../../../src/site/duty/person-schedule.js';
import { examplesOf, readHistory } from '../../../src/site/learning/history.js';
import { MODEL_FORMAT, readModelFile } from '../../../src/site/learning/model-file.js';
import { Retrainer, startRetraining } from '../../../src/site/learning/retraining.js';
import { buildParts } from '../../../src/site/parts.js';
import { midwatch } from '../../support/cli.js';
import { at, firstNight, openSite } from '../../support/desk.js';
import { scratchFolder } from '../../support/folders.js';
import { ratingsOf, soundWith } from '../../support/simulated-voice.js';

const FILES = { 'roster.csv': firstNight() };
const NOW_MS = at('04 21:00');

type Opened = Awaited<ReturnType<typeof openSite>>;

async function siteWithHistory(shifts = 50, settings = {}) {
  const opened = await openSite(settings, FILES);
  const { site } = opened;
  const schedule = new PersonSchedule('op-17', site)
    .outlook(NOW_MS, { atWork: false })
    .predictWith([], NOW_MS - 90 * MS_PER_DAY);
  const random = seededRandom(5);
  const ratings = ratingsOf(['op-17'], shifts, NOW_MS, 1, (_, timeMs) => schedule.at(timeMs).kss - 1);
  seedHistory(
    site,
    'desk-1',
    ratings.map((rating) => ({ ...rating, sound: soundWith(+rating.lostSleep, random) })),
  );
  return opened;
}

function hear({ site }: Opened, time: string, tiredness: number, { console = 'desk-1', ...more } = {}) {
  const times = { startMs: at(time) - 60_000, endMs: at(time), speechSeconds: 60, windows: 40 };
  const block = {
    ...soundWith(tiredness, seededRandom(1)),
    ...times,
    reference: 'baseline',
    index: 0,
    shiftEmbedding: null,
    ...more,
  };
  site.blocks.add({ operator: 'op-17', console, shiftStartMs: at('04 22:00'), block });
}

describe('retraining', () => {
  it('promotes a model that raises the estimate, through silence and a restart, for this shift only', async () => {
    const opened = await siteWithHistory();
    const { site, desk } = opened;
    expect(site.learning.statuses()[0]).toMatchObject({ state: 'collecting', examplesNeeded: 80 });
    await new Retrainer(site).retrain(NOW_MS);
    expect(site.learning.statuses()).toMatchObject([
      { output: 'sleepiness', state: 'promoted', examples: 150, shifts: 50, tests: 1, synthetic: false },
      { output: 'reactionSpeed', state: 'collecting' },
      { output: 'vocalFatigue', state: 'collecting' },
    ]);

    hear(opened, '04 22:20', 0);
    const rested = desk.estimate('04 22:30');
    expect(rested).toMatchObject({ learnedAdjustment: 0, kss: rested.scheduleKss, vocalFatigue: null });
    hear(opened, '05 00:30', 1);
    const tired = desk.estimate('05 00:40');
    expect(tired.learnedAdjustment).toBeGreaterThan(0.7);
    expect(Math.abs(tired.kss - tired.scheduleKss - tired.learnedAdjustment)).toBeLessThan(0.06);
    expect(tired.reasons).toContain('learned model');

    opened.close();
    const restarted = await openSite({}, FILES, opened.folder);
    expect(restarted.desk.estimate('05 05:00').learnedAdjustment).toBe(tired.learnedAdjustment);
    expect(restarted.desk.estimate('12 10:00').learnedAdjustment).toBe(0);

    restarted.close();
    const unwatched = await openSite({ learning: { retrain: false } }, FILES, opened.folder);
    expect(unwatched.desk.estimate('05 05:00').learnedAdjustment).toBe(0);
  });

  it('says how many more check-ins it needs, and leaves out the shift under way', async () => {
    const opened = await siteWithHistory(20);
    const { site } = opened;
    hear(opened, '04 22:20', 1);
    const checkIn = { id: 'now', timeMs: at('04 22:30'), kss: 8, sleep: null, caffeine: null, reaction: null };
    site.records.merge({ ...site.records.of('op-17'), checkIns: [checkIn] });
    const retrainer = new Retrainer(site);
    await retrainer.retrain(at('05 03:00'));
    expect(site.learning.statuses()[0]!.summary).toContain('The first test needs 30 more check-ins.');
    expect(opened.desk.estimate('05 03:00').learnedAdjustment).toBe(0);
    await retrainer.retrain(at('05 11:00'));
    expect(site.learning.statuses()[0]).toMatchObject({ examples: 61, shifts: 21 });
  });

  it('takes no pause between calls for the end of a shift that is on no roster', async () => {
    const opened = await openSite();
    opened.desk.call('04 22:20');
    hear(opened, '04 22:20', 0, { shiftEmbedding: [1] });
    const finishedAt = async (time: string) => (await readHistory(opened.site, at(time))).talk.length;
    expect([await finishedAt('04 23:00'), await finishedAt('05 03:00')]).toEqual([0, 1]);
  });

  it('learns from no shift whose duties are forgotten', async () => {
    const { site } = await siteWithHistory(50, { retention: { duty: '14d' } });
    const { checkIns } = await readHistory(site, NOW_MS);
    expect(checkIns.length).toBeGreaterThan(20);
    expect(checkIns[0]!.timeMs).toBeGreaterThan(NOW_MS - 14 * MS_PER_DAY);
  });

  it('counts no talking across a change of headset', async () => {
    const opened = await openSite({}, FILES);
    const talk = async () => (await readHistory(opened.site, at('05 12:00'))).talk;
    hear(opened, '04 23:00', 0, { speechSeconds: 600, shiftEmbedding: [1] });
    hear(opened, '04 23:10', 0, { speechSeconds: 660, shiftEmbedding: [1] });
    expect(await talk()).toHaveLength(1);
    hear(opened, '05 01:00', 0, { speechSeconds: 240, shiftEmbedding: [1] });
    expect(await talk()).toEqual([]);
  });

  it("thins a large crew's check-ins, so that those in use span enough shifts", async () => {
    const checkIns = Array.from({ length: 3000 }, (_, index) => ({
      shiftStartMs: Math.floor(index / 100) * MS_PER_DAY,
      checkIn: { kss: 5 },
      circumstances: {},
      voice: () => ({}),
    }));
    const { sleepiness } = await examplesOf({ checkIns, talk: [] }, 0);
    expect(new Set(sleepiness.map(({ shiftStartMs }) => shiftStartMs)).size).toBe(30);
  });

  it('predicts reaction speed, from tests on one device', async () => {
    const opened = await openSite({}, FILES);
    const { site } = opened;
    const random = seededRandom(5);
    const ratings = ratingsOf(['op-17'], 50, NOW_MS, 1);
    seedHistory(
      site,
      'desk-1',
      ratings.map((rating) => ({ ...rating, sound: soundWith(+rating.lostSleep, random) })),
    );
    const checkIns = ratings.map(({ timeMs, lostSleep }, index) => {
      const [device, usual] = index % 10 ? ['mouse', 4] : ['touch', 2];
      const meanSpeed = usual * (lostSleep ? 0.85 : 1) + 0.4 * (random() - 0.5);
      const reaction = { device, meanSpeed, lapses: 0, falseStarts: 0, validStimuli: 40, score: 1 };
      return { id: `test-${index}`, timeMs: timeMs + 1, kss: null, sleep: null, caffeine: null, reaction };
    });
    site.records.merge({ ...site.records.of('op-17'), checkIns });
    await new Retrainer(site).retrain(NOW_MS);
    expect(site.learning.statuses()[1]).toMatchObject({ state: 'promoted', examples: 135 });
    hear(opened, '04 22:20', 1);
    const { reactionSpeedPercent } = opened.desk.estimate('04 22:30');
    expect(reactionSpeedPercent).toBeGreaterThan(85);
    expect(reactionSpeedPercent).toBeLessThan(95);
  });

  it('loses the model with anyone whom it learned from, and refits none on too little', async () => {
    const { site } = await siteWithHistory();
    await new Retrainer(site).retrain(NOW_MS);
    expect(Object.keys(site.models.all())).toEqual(['sleepiness']);
    site.database.write("DELETE FROM learning_contributors WHERE operator = 'op-17'");
    expect(site.models.all()).toEqual({});
    expect(site.learning.statuses()[0]).toMatchObject({
      state: 'collecting',
      summary: expect.stringMatching('deleted'),
    });

    site.database.write('DELETE FROM learning_blocks WHERE time_ms < ?', NOW_MS - 20 * MS_PER_DAY);
    await new Retrainer(site).retrain(NOW_MS);
    expect(site.learning.statuses()[0]).toMatchObject({ state: 'demoted' });
  });

  it('sets the model aside while anyone whom it learned from is not listed for voice', async () => {
    const { site } = await siteWithHistory();
    await new Retrainer(site).retrain(NOW_MS);
    const inForceWith = (operators) =>
      Object.keys(
        buildParts({
          ...site,
          names: site.records.names,
          config: { ...site.config, operators },
          graphId: 'test',
        }).stores.models.all(),
      );
    expect(inForceWith(site.config.operators.filter(({ id }) => id !== 'op-17'))).toEqual([]);
    expect(inForceWith(site.config.operators)).toEqual(['sleepiness']);
  });

  it('starts by itself, and a stop in mid-training is no fault', async () => {
    const { site } = await siteWithHistory(10);
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const stopped = startRetraining(site, () => NOW_MS);
    vi.advanceTimersByTime(120_000);
    await stopped.stop();
    expect([site.learning.statuses()[0]!.examples, site.faults.list()]).toEqual([0, []]);

    const running = startRetraining(site, () => NOW_MS);
    vi.advanceTimersByTime(120_000);
    await expect.poll(() => site.learning.statuses()[0]!.examples, { timeout: 50_000 }).toBe(30);
    await running.stop();
  });

  it('saves nothing that it began before an erasure', async () => {
    const { site } = await siteWithHistory();
    const training = new Retrainer(site).retrain(NOW_MS);
    site.records.merge(withErasure(site.records.of('op-17'), NOW_MS));
    await training;
    expect(site.models.all()).toEqual({});
  });
});

it("trains and evaluates from a copy of the agent's stored shifts, while it holds them", async () => {
  const { site, folder } = await openSite({}, FILES);
  const random = seededRandom(5);
  const ratings = ratingsOf(['op-17'], 16, Date.now(), 1);
  seedHistory(
    site,
    'desk-1',
    ratings.map((rating) => ({ ...rating, sound: soundWith(+rating.lostSleep, random) })),
  );
  const { graphId } = describeEncoder(site.config.encoder);
  site.database.write('UPDATE learning_blocks SET graph = ?', graphId);
  const config = join(folder, 'midwatch.yaml');
  writeFileSync(
    config,
    'site: { id: plant, timezone: UTC }\nstateDir: state\noperators: [{ id: op-17, voice: true }]\nconsoles: [{ id: desk-1 }]\n',
  );
  const run = async (...command: string[]) =>
    JSON.parse((await midwatch([...command, '-c', config, '--out', folder, '--format', 'json'])).stdout);

  const { live, regressions } = await run('evaluate', 'voice');
  expect(live.rows).toMatchObject([{ target: 'kss', examples: 48, heldOutShifts: 11 }]);
  expect(regressions.rows).toContainEqual(expect.objectContaining({ target: 'KSS', model: 'time only', samples: 48 }));
  expect((await run('train')).live).toEqual(live);
  expect(readModelFile(join(folder, 'model.json'), graphId).passed).toBe(live.rows[0].verdict === 'passed');
  expect(site.learning.statuses()[0]!.tests).toBe(0);
});

describe('a model named in the config', () => {
  const regression = {
    markers: { gains: [0, 0, 0, 0, 0], weights: [0, 0, 0, 0, 0] },
    embedding: { gains: [100], weights: [0.25] },
    circumstances: Array(10).fill(0),
    people: [],
  };
  const model = { format: MODEL_FORMAT, encoder: 'test', target: 'kss', passed: true, regression };

  async function openWith(text: string) {
    const modelFile = join(scratchFolder({}), 'model.json');
    writeFileSync(modelFile, text);
    return openSite({ consoles: [{ id: 'desk-1', operator: 'op-17', audio: { type: 'device' }, modelFile }] }, FILES);
  }

  async function scoredWith(text: string) {
    const opened = await openWith(text);
    hear(opened, '04 22:20', 5);
    return { ...opened.desk.estimate('04 22:30'), faults: opened.site.faults.list() };
  }

  it('moves the estimate only if it passed its test, and scores either way', async () => {
    expect(await scoredWith(JSON.stringify(model))).toMatchObject({ voiceModelScore: 1, learnedAdjustment: 1 });
    expect(await scoredWith(JSON.stringify({ ...model, passed: false }))).toMatchObject({
      voiceModelScore: 1,
      learnedAdjustment: 0,
    });
  });

  it("uses a person's offset from an old file, until they are erased", async () => {
    const old = JSON.stringify({ ...model, regression: { ...regression, people: [['op-17', -0.5]] } });
    expect(await scoredWith(old)).toMatchObject({ voiceModelScore: 0.5 });
    const opened = await openWith(old);
    opened.site.records.merge({ ...opened.site.records.of('op-17'), erasedAtMs: 1 });
    hear(opened, '04 22:20', 5);
    expect(opened.desk.estimate('04 22:30')).toMatchObject({ voiceModelScore: 1 });
  });

  it.each(['desk-1', 'desk-2'])(
    'keeps what it added when a tired voice becomes the reference at %s',
    async (console) => {
      const opened = await openWith(JSON.stringify(model));
      const heardAs = (time: string, embedding: number, more: object) => {
        hear(opened, time, 0, { embedding: [embedding], ...more });
        return opened.desk.estimate(time).learnedAdjustment;
      };
      expect(heardAs('04 23:00', 0.04, { speechSeconds: 180 })).toBe(1);
      for (const minute of [4, 5, 6]) {
        expect(heardAs(`04 23:1${minute}`, 0, { console, reference: 'shift', speechSeconds: 60 * minute })).toBe(1);
      }
      expect(heardAs('04 23:30', 0, { speechSeconds: 240 })).toBe(0);
    },
  );

  it('adds nothing for a voice that is at its baseline, whatever it makes of the hour', async () => {
    const circumstances = regression.circumstances.with(0, 1.5);
    const opened = await openWith(JSON.stringify({ ...model, regression: { ...regression, circumstances } }));
    hear(opened, '04 22:20', 0, { embedding: [0] });
    expect(opened.desk.estimate('04 22:30').learnedAdjustment).toBe(0);
  });

  it.each([
    [JSON.stringify({ ...model, encoder: 'other' }), 'trained with the encoder other'],
    [JSON.stringify(model).slice(0, -9), 'not a whole voice model'],
    [JSON.stringify({ ...model, regression: { ...regression, circumstances: [1] } }), 'not a whole voice model'],
  ])('that cannot be used is a fault, and the schedule goes on (%#)', async (text, cause) => {
    expect(await scoredWith(text)).toMatchObject({
      quality: 'good',
      voiceModelScore: null,
      faults: [{ code: 'voice-model', message: expect.stringContaining(cause) }],
    });
  });
});
