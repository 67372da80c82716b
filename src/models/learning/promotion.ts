import { sum } from '../statistics.js';
import type { Origin, Prediction } from './folds.js';
import { seededRandom } from './random.js';
import { turnsOf } from './turns.js';

/** The chance, over every test that an agent will ever make of one output, that luck alone passes one. */
const FALSE_PROMOTION_CHANCE = 0.05;
/** The first test gets a fifth of that chance, and the first four together get half. */
const TESTS_TO_HALF = 4;
/** Resampling stops once luck has done as well this often. */
const ENOUGH_LUCK = 30;
/** A model has to keep helping over this many of the latest shifts. */
const RECENT_SHIFTS = 40;
/** A test uses up chance, so the next one waits for this share more examples. */
const GROWTH = 0.25;

/** How a model did on one shift that it had not learned from. */
export interface HeldOutShift {
  readonly timeMs: number;
  /** One figure for each claim. If the voice tells nothing, it is as likely to be negative as positive. */
  readonly evidence: readonly number[];
  /** One figure for each rival: by how much the model beat it. */
  readonly gains: readonly number[];
}

export interface Trial<Model, Example extends Origin = Origin> {
  /** Fitted to every shift. */
  readonly model: Model;
  /** In time order. */
  readonly heldOut: readonly HeldOutShift[];
  /** For each example of the held-out shifts. */
  predictions(): Prediction<Example>[];
  readonly errorWithoutVoice: number | null;
  readonly errorWithVoice: number | null;
}

export interface Progress extends Pick<Trial<unknown>, 'errorWithoutVoice' | 'errorWithVoice'> {
  readonly state: 'collecting' | 'failed' | 'promoted' | 'demoted';
  readonly examples: number;
  readonly shifts: number;
  readonly examplesNeeded: number;
  readonly tests: number;
  readonly testedExamples: number;
  readonly testedUntilMs: number;
  /** Shifts up to the last demotion no longer count in a model's favour. */
  readonly evidenceAfterMs: number;
}

/** What the first test needs. */
export interface Minimum {
  readonly examples: number;
  readonly shifts: number;
}

export const noProgress = (minimum: Minimum): Progress => ({
  state: 'collecting',
  examples: 0,
  shifts: 0,
  examplesNeeded: minimum.examples,
  tests: 0,
  testedExamples: 0,
  testedUntilMs: 0,
  evidenceAfterMs: 0,
  errorWithoutVoice: null,
  errorWithVoice: null,
});

/** Over tests 0, 1, 2 and on without end, these add up to FALSE_PROMOTION_CHANCE. */
export const chanceAllowed = (earlierTests: number): number =>
  (FALSE_PROMOTION_CHANCE * TESTS_TO_HALF) / ((earlierTests + TESTS_TO_HALF) * (earlierTests + TESTS_TO_HALF + 1));

/** How often the total is as high when each shift's sign is drawn by lot. Precise enough to compare with `level`. */
function chanceOfTotal(scores: readonly number[], level: number): number {
  const random = seededRandom(scores.length);
  let [draws, asHigh] = [0, 0];
  for (; draws < ENOUGH_LUCK / level && asHigh < ENOUGH_LUCK; draws++) {
    let turned = 0;
    for (const score of scores) if (random() < 0.5) turned += score;
    if (!(turned > 0)) asHigh++;
  }
  return (asHigh + 1) / (draws + 1);
}

const columnsOf = (rows: readonly (readonly number[])[]): number[][] =>
  (rows[0] ?? [0]).map((_, column) => rows.map((row) => row[column]!));

const helps = (shifts: readonly HeldOutShift[]): boolean =>
  columnsOf(shifts.map(({ gains }) => gains)).every((gains) => sum(gains) > 0);

/** Shifts worked side by side become one. */
export const pooled = (shifts: readonly HeldOutShift[]): HeldOutShift[] =>
  turnsOf(shifts, ({ timeMs }) => timeMs).map((turn) => ({
    timeMs: turn[0]!.timeMs,
    evidence: columnsOf(turn.map(({ evidence }) => evidence)).map(sum),
    gains: columnsOf(turn.map(({ gains }) => gains)).map(sum),
  }));

/** `chance` is that of the weakest claim. */
export function verdictOn(shifts: readonly HeldOutShift[], level: number): { chance: number; passed: boolean } {
  const heldOut = pooled(shifts);
  const claims = columnsOf(heldOut.map(({ evidence }) => evidence));
  const chance = Math.max(...claims.map((scores) => chanceOfTotal(scores, level)));
  return { chance, passed: chance <= level && helps(heldOut) && helps(heldOut.slice(-RECENT_SHIFTS)) };
}

/** An example, dated by the start of its shift. */
export interface Dated {
  readonly shift: string;
  readonly shiftStartMs: number;
}

const shiftCount = (examples: readonly Dated[]): number => turnsOf(examples, ({ shiftStartMs }) => shiftStartMs).length;

function examplesNeeded(progress: Progress, examples: readonly Dated[], minimum: Minimum): number {
  const counting = examples.filter(({ shiftStartMs }) => shiftStartMs > progress.evidenceAfterMs);
  const untested = counting.filter(({ shiftStartMs }) => shiftStartMs > progress.testedUntilMs);
  const perShift = examples.length / shiftCount(examples) || 1;
  return Math.ceil(
    Math.max(
      0,
      minimum.examples - counting.length,
      (minimum.shifts - shiftCount(counting)) * perShift,
      GROWTH * progress.testedExamples - untested.length,
    ),
  );
}

/** Tests, promotes, refits or demotes, whichever is due. Gives a model only when one is to be in force. */
export function review<Model>(
  before: Progress,
  examples: readonly Dated[],
  minimum: Minimum,
  runTrial: () => Trial<Model> | undefined,
): { progress: Progress; model?: Model } {
  const counted = (progress: Progress): Progress => ({
    ...progress,
    examples: examples.length,
    shifts: shiftCount(examples),
    examplesNeeded: progress.state === 'promoted' ? 0 : examplesNeeded(progress, examples, minimum),
  });
  if (counted(before).examplesNeeded > 0) return { progress: counted(before) };

  const { model, heldOut = [], errorWithoutVoice = null, errorWithVoice = null } = runTrial() ?? {};
  const evidence = pooled(heldOut.filter(({ timeMs }) => timeMs > before.evidenceAfterMs));
  const latestMs = Math.max(before.testedUntilMs, ...examples.map(({ shiftStartMs }) => shiftStartMs));
  const tried = { ...before, errorWithoutVoice, errorWithVoice, testedUntilMs: latestMs };
  if (before.state === 'promoted') {
    // An erasure or a long pause can leave too few shifts to tell.
    const isWatched = evidence.length >= minimum.shifts / 2;
    if (isWatched && helps(evidence.slice(-RECENT_SHIFTS))) return { progress: counted(tried), model };
    return { progress: counted({ ...tried, state: 'demoted', evidenceAfterMs: latestMs, testedExamples: 0 }) };
  }
  const tested = { ...tried, tests: before.tests + 1, testedExamples: examples.length };
  return verdictOn(evidence, chanceAllowed(before.tests)).passed
    ? { progress: counted({ ...tested, state: 'promoted' }), model }
    : { progress: counted({ ...tested, state: 'failed' }) };
}
