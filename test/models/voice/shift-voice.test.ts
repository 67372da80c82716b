import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { knownSetups } from '../../../src/models/voice/baseline.js';
import { type BaselineEntry, summariseVoice } from '../../../src/models/voice/baseline-entry.js';
import { ShiftVoice } from '../../../src/models/voice/shift-voice.js';
import { speakerCheckFor } from '../../../src/models/voice/speaker-check.js';
import { isOperators, weigh } from '../../../src/models/voice/speaker-evidence.js';
import { POPULATION_SDS } from '../../../src/models/voice/voice-index.js';
import { measuresOfBaseline } from '../../../src/models/voice/voice-tracker.js';
import { MADE_UP_AXIS, madeUpWindows, type Speech } from '../../support/made-up-windows.js';

const DAY_MS = 86_400_000;
const checkFor = (name: string) => speakerCheckFor({ name, graphId: name, isSpeakerEncoder: false });
const COARSE = checkFor('wav2vec2');
const TIRED = 0.1;

/** One operator at one console, shift after shift. */
class Career {
  readonly entries: BaselineEntry[] = [];
  private day = 0;

  constructor(
    private readonly speakerCheck = COARSE,
    private readonly axis?: typeof MADE_UP_AXIS,
  ) {}

  enrol() {
    const summary = summariseVoice(madeUpWindows(0, { seconds: 180 }));
    this.entries.push({ kind: 'enrolled', setupId: 0, timeMs: 0, summary });
    return this;
  }

  shift(...stretches: Speech[]) {
    const voice = new ShiftVoice({
      speechExpiresMs: 7_200_000,
      speakerCheck: this.speakerCheck,
      axis: this.axis,
      setups: this.setups,
    });
    const blocks = [];
    const all = madeUpWindows(++this.day * DAY_MS, ...stretches).map((window, i, windows) => {
      const evidence = weigh(voice.evidence, voice.known.oddness(window.embedding));
      blocks.push(voice.add({ ...window, evidence, unscored: isOperators(evidence) ? undefined : 'rejected' }) ?? []);
      return i % 4 === 0 || i === windows.length - 1 ? voice.read(window.endMs) : [];
    });
    const entry = voice.entry().make();
    if (entry) this.entries.push(entry);
    const readings = all.flat();
    const highest = Math.max(...readings.map(({ adjustment }) => adjustment));
    return { readings, last: readings.at(-1)!, highest, entry, blocks: blocks.flat() };
  }

  /** Shifts of rested hours, without the cost of reading them. */
  work(shifts: number, speech: (shift: number) => Partial<Speech> = () => ({})) {
    for (let shift = 0; shift < shifts; shift++) {
      const setups = this.setups.map((setup) => ({ ...setup, examples: [] }));
      const voice = new ShiftVoice({
        speechExpiresMs: 7_200_000,
        speakerCheck: this.speakerCheck,
        axis: this.axis,
        setups,
      });
      const stretch = { seconds: 150, embedded: false, ...speech(shift) };
      for (const window of madeUpWindows(++this.day * DAY_MS, stretch)) voice.add(window);
      this.entries.push(voice.entry().make()!);
    }
    return this;
  }

  get setups() {
    return knownSetups(this.entries);
  }

  /** How far the baseline has moved the sleepy way, in natural logs. */
  get slowing() {
    return this.setups[0].baseline!.markers.syllableInterval! - Math.log(200);
  }
}

describe('a baseline', () => {
  it('sees someone who arrives tired, which the shift reference cannot', () => {
    const tired = { seconds: 240, tired: TIRED };
    expect(new Career().shift(tired).last).toMatchObject({ reference: 'shift', adjustment: 0 });
    const { last } = new Career().enrol().shift(tired);
    expect(last).toMatchObject({ state: 'scoring', reference: 'baseline', rejectedWindows: 0, speakerCheck: 'coarse' });
    expect(last.adjustment).toBeGreaterThan(0.3);
  });

  it('is learnt from two minutes of rested speech, and never from other hours', () => {
    const career = new Career();
    career.shift({ seconds: 120 }, { seconds: 600, rested: false });
    expect(career.shift({ seconds: 600, rested: false }, { seconds: 60 }).last.reference).toBe('baseline');
    expect(career.entries).toHaveLength(1);
  });

  it.each([1, 20])('does not absorb a tired week that follows %i rested shifts', (shifts) => {
    const career = new Career().work(shifts).work(7, () => ({ tired: TIRED }));
    expect(career.slowing).toBeCloseTo(0);
    expect(career.work(3).slowing).toBeCloseTo(0);
    expect(career.work(17).slowing).toBeCloseTo(0);
  });

  it.each([1, 20])('does not absorb a week that only the axis hears as tired, after %i rested shifts', (shifts) => {
    const career = new Career(COARSE, MADE_UP_AXIS).work(shifts, () => ({ embedded: true }));
    const place = () => measuresOfBaseline(career.setups[0].baseline!, MADE_UP_AXIS).axis!.units;
    const rested = place();
    career.work(7, () => ({ embedded: true, alongAxis: 1 }));
    expect(career.entries.slice(shifts).map(({ kind }) => kind)).toEqual(Array(7).fill('suspect'));
    expect(place()).toBe(rested);
    career.work(17, () => ({ embedded: true }));
    // One day has an SD of 0.03, and a mean would move by a quarter.
    expect(Math.abs(place() - rested)).toBeLessThan(0.12);
  });

  it('is not made from a first shift once its voice has tired', () => {
    const career = new Career(COARSE, MADE_UP_AXIS);
    const { entry, highest } = career.shift({ seconds: 180 }, { seconds: 450, alongAxis: 1 });
    expect(highest).toBeGreaterThan(0.3);
    expect(entry!.summary!.blocks.length).toBeLessThanOrEqual(4);
    expect(career.shift({ seconds: 60, alongAxis: 1 }).last.adjustment).toBeGreaterThan(0.3);
  });

  it('follows a slow change over months with no false alarm', () => {
    const career = new Career().enrol().work(100, (shift) => ({ tired: (TIRED * shift) / 100 }));
    expect(career.slowing).toBeGreaterThan(0.8 * TIRED);
    expect(career.shift({ seconds: 150, tired: TIRED }).highest).toBe(0);
  });

  it('accepts a lasting step in the end', () => {
    const career = new Career().work(30).work(25, () => ({ tired: TIRED }));
    expect(career.slowing).toBeCloseTo(0);
    expect(career.work(7, () => ({ tired: TIRED })).slowing).toBeCloseTo(TIRED);
  });

  it("shrinks the person's own spread between days to the population's", () => {
    const sdAfter = (shifts: number, swing: number) =>
      new Career().work(shifts, (shift) => ({ tired: swing * Math.sin(2.4 * shift) })).setups[0].baseline!.sds!.markers
        .pitchRange;
    expect(sdAfter(1, 0)).toBe(POPULATION_SDS.markers.pitchRange);
    expect(sdAfter(9, 0)).toBeCloseTo(POPULATION_SDS.markers.pitchRange * Math.SQRT1_2, 6);
    expect(sdAfter(9, 0.03)).toBeGreaterThan(sdAfter(9, 0));
  });
});

describe('somebody else', () => {
  it('is dropped, adds nothing and raises the doubt until the operator is back', () => {
    const { readings, last, highest, blocks } = new Career()
      .enrol()
      .shift({ seconds: 90 }, { seconds: 180, speaker: 1, tired: 0.3 }, { seconds: 90 });
    expect(readings[40]).toMatchObject({ speakerInDoubt: true, state: 'insufficient', index: null });
    expect(last).toMatchObject({ speakerInDoubt: false, state: 'scoring', windows: 116, rejectedWindows: 124 });
    expect(highest).toBe(0);
    expect(blocks.map(({ index }) => index)).not.toContainEqual(expect.toSatisfy((index: number) => index > 0.01));
  });

  it('raises no doubt with a few words', () => {
    const { readings, last } = new Career().enrol().shift({ seconds: 60 }, { seconds: 9, speaker: 1 }, { seconds: 60 });
    expect(readings.some(({ speakerInDoubt }) => speakerInDoubt)).toBe(false);
    expect(last.rejectedWindows).toBe(6);
  });

  it('stays in doubt when the encoder stops, and lowers no adjustment', () => {
    const { last } = new Career()
      .enrol()
      .shift({ seconds: 180, tired: TIRED }, { seconds: 60, speaker: 1 }, { seconds: 90, speaker: 1, embedded: false });
    expect(last).toMatchObject({ speakerInDoubt: true, windows: expect.closeTo(120, -1) });
    expect(last.adjustment).toBeGreaterThan(0.3);
  });

  it('leaves nothing of their voice behind, however many shifts they work under a wrong sign-in', () => {
    const career = new Career().enrol();
    const before = career.setups;
    for (let shift = 0; shift < 5; shift++) {
      expect(career.shift({ seconds: 180, speaker: 1 }).entry).toEqual({
        kind: 'disputed',
        setupId: 0,
        timeMs: expect.any(Number),
      });
    }
    expect(career.setups).toEqual(before);
  });

  it('does not lock the operator out by having worked the very first shift', () => {
    const career = new Career();
    career.shift({ seconds: 180, speaker: 1 });
    const shifts = [1, 2, 3, 4].map(() => career.shift({ seconds: 210 }).last);
    expect(shifts.map(({ speakerInDoubt }) => speakerInDoubt)).toEqual([true, true, false, false]);
    expect(shifts[3]).toMatchObject({ reference: 'baseline', rejectedWindows: 0 });
  });

  it('does not lock out for long an operator whose voice or headset has changed', () => {
    const career = new Career();
    for (let shift = 0; shift < 6; shift++) career.shift({ seconds: 180 });
    const doubts = [1, 2, 3, 4, 5].map(() => career.shift({ seconds: 150, setup: 'distorted' }).last.speakerInDoubt);
    expect(doubts).toEqual([true, true, true, true, false]);
  });

  it("is dropped on day one too, going by the shift's first voice, and does not update the baseline", () => {
    const career = new Career();
    const { last, highest } = career.shift({ seconds: 300 }, { seconds: 180, speaker: 1, tired: 0.3 });
    expect(last).toMatchObject({ rejectedWindows: 120, speakerInDoubt: true, provisional: false });
    expect([highest, career.slowing]).toEqual([0, expect.closeTo(0)]);
  });

  it.each(['headset', 'wideband', 'noisy'] as const)('never becomes a new setup by way of a %s line', (setup) => {
    const { last, readings } = new Career().enrol().shift({ seconds: 420, speaker: 1, setup, tired: 0.3 });
    expect(last).toMatchObject({ speakerInDoubt: true, windows: 0, provisional: false });
    expect(new Set(readings.map(({ index }) => index))).toEqual(new Set([null]));
  });

  it('is not looked for in block statistics', () => {
    const { last } = new Career(checkFor('acoustic')).enrol().shift({ seconds: 90, speaker: 1 });
    expect(last).toMatchObject({ rejectedWindows: 0, speakerCheck: 'off' });
  });
});

describe.each(['headset', 'wideband', 'noisy'] as const)('a change to a %s setup', (setup) => {
  it('is neither fatigue nor a stranger, and the baseline returns with the old setup', () => {
    const { readings, last, highest } = new Career()
      .enrol()
      .shift({ seconds: 120 }, { seconds: 270, setup, tired: 0.3 }, { seconds: 120 });
    expect(readings[30]).toMatchObject({ state: 'path-changed', index: null, provisional: true });
    expect(readings[62]).toMatchObject({ state: 'scoring', reference: 'shift', provisional: true });
    expect(readings.some(({ speakerInDoubt }) => speakerInDoubt)).toBe(false);
    expect(last).toMatchObject({ reference: 'baseline', provisional: false, rejectedWindows: 0, windows: 340 });
    expect(highest).toBe(0);
  });

  it('keeps the adjustment that stood, and learns nothing from that voice', () => {
    const { last, entry } = new Career().enrol().shift({ seconds: 150, tired: TIRED }, { seconds: 300, setup });
    expect([last.adjustment > 0.3, entry]).toEqual([true, undefined]);
  });

  it('stays provisional until two rested shifts confirm it', () => {
    const career = new Career().enrol();
    const references = [false, true, true, true].map(
      (rested) => career.shift({ seconds: 210, setup, rested }).last.reference,
    );
    expect(references).toEqual(['shift', 'shift', 'shift', 'baseline']);
    expect(career.shift({ seconds: 60 }).last).toMatchObject({ reference: 'baseline', provisional: false });
  });
});

it('counts every window once and gives finite readings, whatever follows what', () => {
  const stretch = fc.record({
    seconds: fc.integer({ min: 1, max: 50 }).map((windows) => 1.5 * windows),
    speaker: fc.constantFrom(0, 0, 1, 2),
    setup: fc.constantFrom('radio', 'radio', 'headset', 'wideband', 'noisy', 'distorted'),
    tired: fc.constantFrom(0, TIRED, Number.NaN),
    embedded: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.boolean(), fc.array(stretch, { minLength: 1, maxLength: 10 }), (enrolled, stretches) => {
      const { last, readings } = (enrolled ? new Career().enrol() : new Career()).shift(...(stretches as Speech[]));
      expect(1.5 * (last.windows + last.rejectedWindows)).toBe(
        stretches.reduce((sum, { seconds }) => sum + seconds, 0),
      );
      expect(
        readings.flatMap(({ index, drift, adjustment }) => [index, drift, adjustment]).filter(Number.isNaN),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 25 },
  );
});
