import { describe, expect, it } from 'vitest';
import { hourOfDay } from '../../../src/models/learning/circumstances.js';
import { labelTrial } from '../../../src/models/learning/classifier-trial.js';
import { MINIMUMS } from '../../../src/models/learning/outputs.js';
import { chanceAllowed, noProgress, review, verdictOn } from '../../../src/models/learning/promotion.js';
import { gaussian, seededRandom } from '../../../src/models/learning/random.js';
import { busyShifts, vocalFatigueTrial } from '../../../src/models/learning/vocal-fatigue.js';
import {
  inShiftOrder,
  pointsFromVoice,
  type Rated,
  regressionTrial,
} from '../../../src/models/learning/voice-regression.js';
import { mean } from '../../../src/models/statistics.js';
import { MS_PER_DAY, MS_PER_HOUR } from '../../../src/models/time.js';
import { ratingsOf, soundWith } from '../../support/simulated-voice.js';

const END_MS = Date.UTC(2027, 0, 1);
const shiftsScoring = (scores: number[]) =>
  scores.map((score, day) => ({ timeMs: day * MS_PER_DAY, evidence: [score], gains: [score] }));

type Rating = ReturnType<typeof ratingsOf>[number];

const SEEDS = Array.from({ length: 10 }, (_, index) => index + 1);

function rated(
  seed: number,
  shifts: number,
  tirednessOf: (rating: Rating) => number,
  expectedKss?: (person: string, timeMs: number) => number,
): Rated[] {
  const random = seededRandom(100 + seed);
  // They take the desk in turn.
  const lateMs = ({ person }: Rating) => (person === 'b' ? 12 * MS_PER_HOUR : 0);
  const examples = ratingsOf(['a', 'b'], shifts / 2, END_MS, seed, expectedKss).map((rating) => ({
    ...rating,
    shiftStartMs: rating.shiftStartMs + lateMs(rating),
    timeMs: rating.timeMs + lateMs(rating),
    shift: `${rating.shiftStartMs} ${rating.person}`,
    points: rating.kss - 4,
    circumstances: { hourOfDay: hourOfDay(rating.timeMs, 'UTC') },
    voice: { markers: [gaussian(random)], embedding: soundWith(tirednessOf(rating), random).embedding },
  }));
  return inShiftOrder(examples);
}

/** Both the voice and the ratings follow `byClock`, which runs from 0 to 1. */
const followingClock = (seed: number, byClock: (timeMs: number) => number) =>
  rated(
    seed,
    100,
    ({ timeMs }) => byClock(timeMs),
    (_, timeMs) => 3 + 3 * byClock(timeMs),
  );

const passes = (trial?: { heldOut: Parameters<typeof verdictOn>[0] }) => verdictOn(trial!.heldOut, 0.01).passed;

describe('the test by resampling', () => {
  it('spends 5% over all the tests that there will ever be', () => {
    let total = 0;
    for (let test = 0; test < 100_000; test++) total += chanceAllowed(test);
    expect(total).toBeLessThan(0.05);
    expect(total).toBeGreaterThan(0.0499);
  });

  it('knows that luck wins five shifts out of five one time in 32', () => {
    const { chance, passed } = verdictOn(shiftsScoring([1, 2, 3, 4, 5]), 0.01);
    expect(chance).toBeCloseTo(1 / 32, 1);
    expect(passed).toBe(false);
  });

  it('passes pure luck no more often than its level', () => {
    const random = seededRandom(1);
    const luck = () => verdictOn(shiftsScoring(Array.from({ length: 20 }, () => gaussian(random) ** 3)), 0.05).passed;
    const share = Array.from({ length: 1000 }, luck).filter(Boolean).length / 1000;
    expect(share).toBeGreaterThan(0.025);
    expect(share).toBeLessThan(0.07);
  });

  it('counts shifts that were worked side by side as one', () => {
    const crew = [0, 1, 2, 3].flatMap((hour) =>
      shiftsScoring([1, 2, 3, 4, 5]).map((shift) => ({ ...shift, timeMs: shift.timeMs + hour * MS_PER_HOUR })),
    );
    expect(verdictOn(crew, 0.01)).toEqual({ chance: expect.closeTo(1 / 32, 1), passed: false });
  });

  it('passes nothing with no shifts, with one huge shift, or with numbers that are not', () => {
    for (const scores of [[], [1000, 0, 0, 0, 0, 0, 0, 0, 0, 0], Array(20).fill(Number.NaN)]) {
      expect(verdictOn(shiftsScoring(scores), 0.01).passed).toBe(false);
    }
  });
});

describe('the sleepiness model', () => {
  const linkedBy = (seed: number) => rated(seed, 60, ({ lostSleep }) => +lostSleep);
  const linked = linkedBy(1);
  const passingSeeds = (examplesOf: (seed: number) => Rated[]) =>
    SEEDS.filter((seed) => passes(regressionTrial(examplesOf(seed), true))).length;

  it('mostly passes, and then lowers the error by some percent, when the voice tells of lost sleep', () => {
    const passed = SEEDS.map((seed) => regressionTrial(linkedBy(seed), true)!).filter(passes);
    expect(passed.length).toBeGreaterThanOrEqual(8);
    const ratios = passed.map(({ errorWithVoice, errorWithoutVoice }) => errorWithVoice! / errorWithoutVoice!);
    expect(Math.max(...ratios)).toBeLessThan(1);
    expect(mean(ratios)).toBeLessThan(0.95);
  });

  it.each([1, 2, 3])('scores a shift live as it was scored when held out, with seed %d', (seed) => {
    const linked = linkedBy(seed);
    const last = linked.filter(({ shift }) => shift === linked.at(-1)!.shift).slice(0, 1);
    const earlier = linked.filter(({ shift }) => shift !== last[0]!.shift);
    const evidenceAt = (points: number) =>
      regressionTrial([...earlier, { ...last[0]!, points }], true)!.heldOut.at(-1)!.evidence[0]!;
    // The evidence is the prediction times the error, so its slope is the prediction, which the rating cannot reach.
    const heldOut = evidenceAt(1) - evidenceAt(0);
    expect(evidenceAt(5) - evidenceAt(4)).toBeCloseTo(heldOut, 9);
    const live = pointsFromVoice(regressionTrial(earlier, true)!.model, last[0]!);
    // Live, the wandering offsets stand as they did at the last rating.
    expect(Math.abs(live - heldOut)).toBeLessThan(0.02);
  });

  describe('with the sleepy axis', () => {
    /** Only the axis tells anything. */
    const onAxis = (examples: Rated[], unitsOf: (rating: Rating) => number, seed: number): Rated[] => {
      const random = seededRandom(300 + seed);
      return examples.map((row) => ({
        ...row,
        voice: { ...row.voice, axis: unitsOf(row as never) + 0.2 * gaussian(random) },
      }));
    };
    const telling = (seed: number, shifts: number, sign = 1) =>
      onAxis(
        rated(seed, shifts, () => 0),
        ({ lostSleep }) => sign * +lostSleep,
        seed,
      );

    it('passes on fewer shifts than a model that has to find the direction', () => {
      const unaided = passingSeeds((seed) => rated(seed, 30, ({ lostSleep }) => +lostSleep));
      expect(passingSeeds((seed) => telling(seed, 30))).toBeGreaterThan(unaided);
    });

    it('starts from the axis, and lets the ratings overrule it', () => {
      expect(regressionTrial(telling(1, 30).slice(0, 1), true)!.model.axis).toBeGreaterThan(0.5);
      expect(regressionTrial(telling(1, 100), true)!.model.axis).toBeGreaterThan(1.5);
      expect(regressionTrial(telling(1, 100, -1), true)!.model.axis).toBeLessThan(-0.5);
    });

    it('scores a shift live as it was scored when held out', () => {
      const examples = telling(2, 40);
      const earlier = examples.slice(0, -3);
      const last = { ...examples.at(-3)!, voice: { ...examples.at(-3)!.voice, axis: 1 } };
      const evidenceAt = (points: number) =>
        regressionTrial([...earlier, { ...last, points }], true)!.heldOut.at(-1)!.evidence[0]!;
      const live = pointsFromVoice(regressionTrial(earlier, true)!.model, last);
      expect(live).toBeGreaterThan(0.5);
      expect(live).toBeCloseTo(evidenceAt(1) - evidenceAt(0), 1);
    });

    it('earns nothing for telling the time or who is speaking', () => {
      const lateness = (timeMs: number) => (1 + Math.cos((2 * Math.PI * (hourOfDay(timeMs, 'UTC') - 3)) / 24)) / 2;
      const byClock = (seed: number) => onAxis(followingClock(seed, lateness), ({ timeMs }) => lateness(timeMs), seed);
      const isA = (person: string) => +(person === 'a');
      const byPerson = (seed: number) =>
        onAxis(
          rated(
            seed,
            100,
            () => 0,
            (person) => 2 + 4 * isA(person),
          ),
          ({ person }) => isA(person),
          seed,
        );
      expect([passingSeeds(byClock), passingSeeds(byPerson)]).toEqual([0, 0]);
    });
  });

  it('earns nothing for telling the time, even where the schedule misses a daily wave', () => {
    const lateness = (timeMs: number) => (1 + Math.cos((2 * Math.PI * (hourOfDay(timeMs, 'UTC') - 3)) / 24)) / 2;
    expect(passingSeeds((seed) => followingClock(seed, lateness))).toBe(0);
  });

  // The rival's terms are smooth. Of 30 seeds, 3 pass.
  it('is seldom fooled by a sharp step at one hour', () => {
    const isNight = (timeMs: number) => +(hourOfDay(timeMs, 'UTC') < 6);
    expect(passingSeeds((seed) => followingClock(seed, isNight))).toBeLessThanOrEqual(2);
  });

  it('earns nothing for telling who is speaking', () => {
    const isA = (person: string) => +(person === 'a');
    const twoPeople = (seed: number) =>
      rated(
        seed,
        100,
        ({ person }) => isA(person),
        (person) => 2 + 4 * isA(person),
      );
    expect(passingSeeds(twoPeople)).toBe(0);
  });

  it("predicts no shift from a colleague's ratings of the same night", () => {
    const last = linked.filter(({ shift }) => shift === linked.at(-1)!.shift);
    const evidenceWith = (points: number) => {
      const colleague = last.map((row) => ({
        ...row,
        person: 'c',
        shift: 'c',
        shiftStartMs: row.shiftStartMs - 1,
        points,
      }));
      return regressionTrial([...linked, ...colleague], true)!.heldOut.at(-1)!.evidence[0]!;
    };
    expect(evidenceWith(5)).toBeCloseTo(evidenceWith(-5), 9);
  });

  it('waits for thirty shifts one after another, however many people work each', () => {
    const crew = ['a', 'b', 'c', 'd'].flatMap((person) =>
      linked.slice(0, 30).map((row) => ({ ...row, person, shift: `${row.shift} ${person}` })),
    );
    const { progress } = review(noProgress(MINIMUMS.sleepiness), crew, MINIMUMS.sleepiness, () => undefined);
    expect(progress).toMatchObject({ state: 'collecting', examples: 120, shifts: 10, examplesNeeded: 240 });
  });

  it("earns nothing for telling the date, when the whole site's ratings wander", () => {
    const random = seededRandom(3);
    const examples = Array.from({ length: 240 }, (_, index): Rated => {
      const day = Math.floor(index / 3);
      const timeMs = day * MS_PER_DAY;
      const voice = { markers: [gaussian(random)], embedding: soundWith(day / 80, random).embedding };
      const when = { shift: `${day}`, shiftStartMs: timeMs, timeMs: timeMs + (index % 3) * 3 * MS_PER_HOUR };
      return { ...when, person: `${day % 20}`, points: day / 25 + gaussian(random), circumstances: {}, voice };
    });
    expect(passes(regressionTrial(examples, true))).toBe(false);
  });

  it('counts down to its test, and most promoted models are demoted for good once the link is gone', () => {
    const changeMs = END_MS - 45 * MS_PER_DAY;
    const stories = SEEDS.map((seed) => {
      const lot = seededRandom(200 + seed);
      const all = rated(seed, 130, ({ lostSleep, timeMs }) => +(timeMs < changeMs ? lostSleep : lot() < 0.3));
      let progress = noProgress(MINIMUMS.sleepiness);
      return [10, 20, 50, 110, 130].map((shifts) => {
        const examples = all.slice(0, 3 * shifts);
        const result = review(progress, examples, MINIMUMS.sleepiness, () => regressionTrial(examples, true));
        progress = result.progress;
        expect(result.model !== undefined).toBe(progress.state === 'promoted');
        return [progress.state, progress.examplesNeeded, progress.tests];
      });
    });
    const promoted = stories.filter((story) => story[2]![0] === 'promoted');
    const demoted = promoted.filter((story) => story[3]![0] === 'demoted');
    expect(demoted.length).toBeGreaterThan(promoted.length / 2);
    for (const story of demoted) {
      expect(story).toEqual([
        ['collecting', 60, 0],
        ['collecting', 30, 0],
        ['promoted', 0, 1],
        ['demoted', 90, 1],
        ['demoted', 30, 1],
      ]);
    }
  });

  it('makes no second test on the same shifts', () => {
    const examples = rated(1, 40, () => 0);
    const again = (progress: Parameters<typeof review>[0]) =>
      review(progress, examples, MINIMUMS.sleepiness, () => regressionTrial(examples, true)).progress;
    expect(again(again(noProgress(MINIMUMS.sleepiness)))).toMatchObject({
      state: 'failed',
      tests: 1,
      examplesNeeded: 30,
    });
  });
});

describe('vocalFatigue', () => {
  /** Busy and quiet shifts in turn, of 80 and 12 minutes of speech, each against its own first three. */
  function site(tirednessAt: (talkMinutes: number, hours: number) => number, quietFromHour = 6) {
    const random = seededRandom(2);
    const shifts = Array.from({ length: 40 }, (_, day) => {
      const [minutes, fromHour] = day % 2 ? [12, quietFromHour] : [80, 6];
      const shiftStartMs = day * MS_PER_DAY + fromHour * MS_PER_HOUR;
      const hoursAt = (minute: number) => (8 * minute) / minutes;
      const timeAt = (minute: number) => shiftStartMs + hoursAt(minute) * MS_PER_HOUR;
      const blocks = Array.from({ length: minutes - 3 }, (_, i) => {
        const change = tirednessAt(i + 3.5, hoursAt(i + 3.5)) - tirednessAt(1.5, hoursAt(1.5));
        const { embedding } = soundWith(change, random);
        return { startMs: timeAt(i + 3), endMs: timeAt(i + 4), speechSeconds: 60 * (i + 4), features: () => embedding };
      });
      return { person: 'a', shift: `${day}`, shiftStartMs, blocks };
    });
    return busyShifts(shifts, 3000);
  }

  it('passes when the voice changes with talking', () => {
    expect(passes(vocalFatigueTrial(site((talkMinutes) => talkMinutes / 30)))).toBe(true);
  });

  it.each([
    ['steady', (hours: number) => hours / 3],
    ['early', (hours: number) => 3 * (1 - Math.exp(-hours))],
  ])('fails a %s drift that needs only time, though it tells late from early', (_, driftAt) => {
    const trial = vocalFatigueTrial(site((_, hours) => driftAt(hours)))!;
    expect(trial.heldOut.filter(({ evidence }) => evidence[0]! > 0)).toHaveLength(16);
    expect(passes(trial)).toBe(false);
  });

  it('takes no quiet night as the control of a busy day', () => {
    expect(site(() => 0, 18).filter(({ control }) => control)).toEqual([]);
  });
});

describe("a site's own labels", () => {
  const shifts = (strength: number) => {
    const random = seededRandom(3);
    return Array.from({ length: 24 }, (_, day) => {
      const isTired = day % 3 === 0;
      const own = [soundWith(isTired ? strength : 0, random).embedding];
      return {
        person: 'a',
        shift: `${day}`,
        shiftStartMs: day * MS_PER_DAY,
        fresh: isTired ? [] : own,
        tired: isTired ? own : [],
      };
    });
  };

  it('pass only if the voice carries them', () => {
    expect([2, 0].map((strength) => passes(labelTrial(shifts(strength))))).toEqual([true, false]);
  });

  it('earn nothing for telling a speaker who is always tired from one who never is', () => {
    const twoSpeakers = shifts(2).map((shift) => ({ ...shift, person: shift.tired.length > 0 ? 'a' : 'b' }));
    expect(passes(labelTrial(twoSpeakers))).toBe(false);
  });
});
