import { describe, expect, it } from 'vitest';
import { crossCheck } from '../../src/config/cross-checks.js';
import { makeConfig } from '../../src/config/load-config.js';
import { summariseVoice } from '../../src/models/voice/baseline-entry.js';
import { rewind } from '../../src/store/rewind.js';
import { at, firstNight, openSite } from '../support/desk.js';
import { madeUpVoice } from '../support/made-up-voice.js';
import { madeUpWindows } from '../support/made-up-windows.js';

const files = { 'roster.csv': firstNight() };
const SEAT = { operator: 'op-17', console: 'desk-1' };
const EVER = { startMs: 0, endMs: at('31 00:00') };
const HALF_HOUR_MS = 1_800_000;

/** The speakers take turns of `turnWindows`. Speaker 0 is the operator. */
function windowsOf(startMs: number, seconds: number, speakers: number[], turnWindows = 4) {
  const voices = speakers.map((speaker) => madeUpVoice(speaker, startMs / 1000));
  return madeUpWindows(startMs, { seconds }).map(({ rested, ...window }, i) => ({
    ...window,
    startMs: window.endMs - 1500,
    embedding: voices[Math.floor(i / turnWindows) % voices.length](),
  }));
}

/** Returns the estimate a minute later. */
function talk(desk, time: string | number, seconds: number, ...speakers: number[]) {
  const startMs = typeof time === 'string' ? at(time) : time;
  desk.tick(startMs);
  for (const window of windowsOf(startMs, seconds, speakers)) {
    desk.tick(window.endMs);
    desk.speech({ kind: 'speech', startMs: window.startMs, endMs: window.endMs });
    desk.speech({ kind: 'window', ...window });
  }
  return desk.estimate(startMs + 1000 * seconds + 60_000);
}

async function enrolled(settings = {}) {
  const agent = await openSite(settings, files);
  agent.site.voices.baselines.enrol(SEAT, summariseVoice(windowsOf(0, 180, [0])), at('20 00:00'));
  return agent;
}

const stored = (site) => [...site.voices.read('op-17', EVER)];
const lastDutyMs = (site) => Math.max(...site.presence.ofOperator('op-17', EVER.endMs).map(({ endMs }) => endMs));

describe('on an own channel', () => {
  const rostered = { consoles: [{ id: 'desk-1', audio: { type: 'device' } }] };

  it.each([
    ['an enrolled operator', () => enrolled()],
    ['one whom the roster puts there', () => enrolled(rostered)],
    ['one known only from that shift', () => openSite({}, files)],
  ])("other people's traffic is no overtime for %s, and raises a fault", async (_, open) => {
    const { desk, site } = await open();
    talk(desk, '05 05:40', 90, 0);
    for (let burst = 0; burst < 14; burst++) talk(desk, at('05 06:05') + burst * HALF_HOUR_MS, 30, 1 + (burst % 4));
    expect(lastDutyMs(site)).toBeLessThan(at('05 06:00'));
    expect(desk.estimate('05 13:00')).toMatchObject({ operator: null });
    expect(desk.on('health').map(({ detail }) => detail)).toContainEqual(
      expect.stringContaining('audio.speakers: shared'),
    );
    expect(stored(site).filter(({ endMs, embedding }) => endMs > at('05 06:00') && embedding)).toEqual([]);
  });

  it.each([
    ['is named', {}],
    ['comes from the roster', rostered],
  ])("the operator's own voice is overtime where the operator %s", async (_, settings) => {
    const { desk, site } = await enrolled(settings);
    talk(desk, '05 06:10', 15, 1);
    expect(talk(desk, '05 06:40', 15, 0).operator).toBe('op-17');
    desk.call(at('05 07:10'));
    desk.run('05 07:10', '05 07:12');
    expect(lastDutyMs(site)).toBe(at('05 07:10:02'));
  });

  it('overtime is still seen with the encoder down', async () => {
    const { desk } = await enrolled();
    talk(desk, '05 05:50', 6, 1);
    for (const window of windowsOf(at('05 06:30'), 6, [0])) {
      desk.speech({ ...window, kind: 'speech' });
      desk.speech({ ...window, kind: 'window', embedding: undefined });
    }
    expect(desk.estimate('05 06:31').operator).toBe('op-17');
  });

  it('a talk group is found with no enrolment, leaves no voice behind, and the fault outlasts a restart', async () => {
    const before = await openSite({}, files);
    expect(talk(before.desk, '05 05:00', 120, 0, 1, 2)).toMatchObject({ quality: 'uncertain', voiceWindows: 0 });
    expect(stored(before.site).filter(({ embedding, markers }) => embedding || markers)).toEqual([]);
    before.close();
    const { desk, site } = await openSite({}, files, before.folder);
    desk.tick('05 05:30');
    expect(desk.on('health').at(-1).faults).toBe('several-voices');
    talk(desk, '05 06:30', 15, 1, 2);
    expect(lastDutyMs(site)).toBeLessThan(at('05 06:00'));
  });

  it('the fault ends once the operator has been heard alone, or nobody for two hours', async () => {
    const { desk } = await enrolled();
    const faults = () => desk.on('health').at(-1).faults;
    talk(desk, '04 22:10', 180, 0, 1, 2);
    expect(faults()).toBe('several-voices');
    talk(desk, '04 22:20', 120, 0);
    expect(faults()).toBe('');
    talk(desk, '04 22:30', 180, 0, 1, 2);
    desk.tick('05 00:40');
    expect(faults()).toBe('');
  });
});

describe('a shared channel', () => {
  const audio = { type: 'device', speakers: 'shared' };
  const shared = { consoles: [{ id: 'desk-1', operator: 'op-17', audio }] };

  /** One part for each speaker. */
  function turn({ state }, time: string, ...speakers: number[]) {
    const parts = speakers.map(() => ({ frames: Array(200) }));
    const embeddings = speakers.map((speaker) => madeUpVoice(speaker, at(time) / 1000)());
    return state.hearing.attribute({ startMs: at(time), endMs: at(time) + 2000, parts }, embeddings)?.kept;
  }

  it("keeps the operator's part of a turn, and counts nobody else's as duty", async () => {
    const { desk, site } = await enrolled(shared);
    desk.tick('05 05:55');
    expect([turn(desk, '05 05:55', 0), turn(desk, '05 05:56', 1, 0, 2)]).toEqual([[true], [false, true, false]]);
    expect(turn(desk, '05 06:30', 1)).toBeUndefined();
    expect(lastDutyMs(site)).toBe(at('05 05:55:02'));
  });

  it('takes two turns to bring someone back on duty', async () => {
    const { desk } = await enrolled(shared);
    const after = (time: string) => {
      turn(desk, time, 0);
      return desk.estimate(at(time) + 10_000).operator;
    };
    expect(['05 06:30', '05 07:00', '05 07:01'].map(after)).toEqual([null, null, 'op-17']);
  });

  it('is a fault after half an hour of talk without the operator, until two turns of theirs, however far apart', async () => {
    const { desk } = await enrolled(shared);
    const faultsAfter = (time: string, speaker: number, talkSeconds: number) => {
      desk.tick(time);
      const talk = { startMs: at(time) - 1000 * talkSeconds, endMs: at(time), parts: [{ frames: Array(200) }] };
      desk.state.hearing.attribute(talk, [madeUpVoice(speaker, at(time) / 1000)()]);
      desk.tick(at(time) + 1000);
      return desk.on('health').at(-1).faults;
    };
    expect([
      faultsAfter('04 23:00', 1, 1790),
      faultsAfter('04 23:10', 1, 10),
      faultsAfter('04 23:20', 0, 2),
      faultsAfter('04 23:50', 0, 2),
      faultsAfter('05 01:00', 1, 3600),
    ]).toEqual(['', 'unrecognised', 'unrecognised', '', '']);
  });

  it('counts nothing without an enrolment, even with a baseline, and says so', async () => {
    const own = await openSite({}, files);
    talk(own.desk, '01 10:00', 240, 0);
    expect(own.site.voices.baselines.before(SEAT, EVER.endMs)).toHaveLength(1);
    own.close();
    const { desk } = await openSite(shared, files, own.folder);
    expect(desk.estimate('05 05:00')).toMatchObject({
      voiceState: 'off',
      reasons: expect.stringContaining('not enrolled'),
    });
    expect(turn(desk, '05 05:01', 0)).toBeUndefined();
  });

  it('needs an encoder that tells voices apart, and may be heard by several consoles', () => {
    const rtp = { type: 'rtp', address: '239.1.1.1', port: 5004, speakers: 'shared' };
    const problems = (settings) =>
      [...crossCheck(makeConfig({ site: { id: 'plant', timezone: 'UTC' }, ...settings }))].map(({ path }) =>
        path.at(-1),
      );
    const consoles = (...speakers: string[]) =>
      speakers.map((kind, i) => ({ id: `d${i}`, audio: { ...rtp, speakers: kind } }));
    expect(problems({ consoles: consoles('shared'), encoder: 'acoustic' })).toEqual(['speakers']);
    expect(problems({ consoles: consoles('shared', 'shared') })).toEqual([]);
    expect(problems({ consoles: consoles('shared', 'own') })).toEqual(['port']);
  });
});

it('learning blocks are the same whether or not anything has read the person', async () => {
  const blocksAfter = async (isRead: boolean) => {
    const { site } = await enrolled();
    const person = site.people.get('op-17');
    for (const window of windowsOf(at('04 23:00'), 240, [0])) {
      if (isRead) person.assess(window.startMs, 'desk-1');
      person.addWindow({ ...window, console: 'desk-1' });
    }
    return site.database.all('SELECT * FROM learning_blocks');
  };
  const unread = await blocksAfter(false);
  expect(unread).toHaveLength(3);
  expect(await blocksAfter(true)).toEqual(unread);
});

it('a replay keeps an enrolment made after its recording, but not what later shifts added', async () => {
  const { desk, site } = await enrolled();
  talk(desk, '12 10:00', 240, 0);
  const kinds = () => site.voices.baselines.before(SEAT, EVER.endMs).map(({ kind }) => kind);
  expect(kinds()).toEqual(['enrolled', 'rested']);
  rewind(site.database, at('04 22:00'));
  expect(kinds()).toEqual(['enrolled']);
});
