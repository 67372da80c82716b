import { labelTrial } from '../../models/learning/classifier-trial.js';
import { POINTS_PER_HOUR_AWAKE, speedPercent } from '../../models/learning/outputs.js';
import { pooled, type Trial, verdictOn } from '../../models/learning/promotion.js';
import { vocalFatigueTrial } from '../../models/learning/vocal-fatigue.js';
import type { Rated } from '../../models/learning/voice-regression.js';
import type { Target } from '../../site/learning/model-file.js';
import { plainError } from '../../site/learning/status.js';
import type { Section } from '../section.js';
import { USUAL } from './causal-examples.js';
import { fileTrial } from './file-trial.js';
import type { Study } from './study.js';

/** Stricter than an agent's allowance for all its tests, since nothing counts how often a study is run. */
const FALSE_PASS_CHANCE = 0.01;
/** The fewest held-out shifts on which luck can be less likely than 1%. */
const FEWEST_HELD_OUT = Math.ceil(-Math.log2(FALSE_PASS_CHANCE));

interface Form {
  /** What a model that passes does in a live agent. */
  readonly effect: string;
  /** What the data must have. */
  readonly needs: string;
  trial(examples: Study['examples']): Trial<object> | undefined;
  inUnits?(points: number): number | null;
}

export const FORMS: Readonly<Record<Target, Form>> = {
  kss: {
    effect: 'It raises kss by up to 2 points, as learnedAdjustment.',
    needs: 'KSS ratings',
    trial: ({ kss }) =>
      fileTrial(kss, true, (points, { circumstances }) => points + (circumstances.scheduleKss ?? USUAL.kss)),
  },
  'reaction-speed': {
    effect: 'It gives reactionSpeedPercent, and never moves kss.',
    needs: 'reaction speeds or times',
    trial: (examples) => fileTrial(examples['reaction-speed'], false, speedPercent),
    inUnits: (points) => plainError('reactionSpeed', points),
  },
  'hours-awake': {
    effect: 'Its score is the hours awake beyond what is usual at that time. It never moves kss.',
    needs: 'measured hours awake',
    trial: (examples) =>
      fileTrial(examples['hours-awake'], false, (points) => USUAL.hoursAwake + points / POINTS_PER_HOUR_AWAKE),
    inUnits: (points) => points / POINTS_PER_HOUR_AWAKE,
  },
  label: {
    effect: 'It gives vocalFatigue, and never moves kss.',
    needs: 'both fresh and tired labels',
    trial: ({ label }) => labelTrial(label),
  },
  'early-late': {
    effect: 'It gives vocalFatigue, and never moves kss.',
    needs: 'a sitting with more speech than --long-talk',
    trial: (examples) => vocalFatigueTrial(examples['early-late']),
  },
};

export interface Tried extends Trial<object> {
  readonly target: Target;
  readonly examples: number;
  readonly chance: number;
  readonly passed: boolean;
  /** False when nothing stood in for the schedule, to which a live `kss` model is added. */
  readonly hadRival: boolean;
}

const knowsSchedule = ({ circumstances }: Rated): boolean =>
  circumstances.hourOfDay !== undefined && circumstances.hoursAwake !== undefined;

/** Undefined when the study has nothing to fit that target to. */
export function tryTarget(target: Target, { examples }: Study): Tried | undefined {
  const trial = FORMS[target].trial(examples);
  if (!trial) return undefined;
  const heldOut = pooled(trial.heldOut);
  const { chance, passed } = verdictOn(heldOut, FALSE_PASS_CHANCE);
  const hadRival = target !== 'kss' || examples.kss.every(knowsSchedule);
  return { ...trial, heldOut, chance, passed: passed && hadRival, hadRival, target, examples: examples[target].length };
}

export function verdictText({ passed, heldOut, target, chance, hadRival }: Tried): string {
  if (passed) return 'passed';
  if (!hadRival) return 'needs a time and hours awake with each rating';
  if (heldOut.length < FEWEST_HELD_OUT)
    return `too few held-out shifts${target === 'early-late' ? ' with a control' : ''}`;
  return chance > FALSE_PASS_CHANCE ? 'not beyond chance' : 'does not lower the error';
}

export const liveSection = (tried: readonly Tried[]): Section => ({
  id: 'live',
  title: 'The live forms, on held-out shifts',
  note:
    'Speech is normalised by the past alone, and each shift is predicted from earlier ones. A regression is judged as its file is used, with ' +
    "nobody's offset, and must beat each " +
    "person's offset and the clock; its errors are root mean squares, in KSS points, percent of speed or hours. Early " +
    'against late must also beat a quiet shift over the same hours. Chance is how often luck does as well, with whole ' +
    'shifts resampled and those side by side as one, and must be at most 1%. That holds for one run: trying again and again raises it.',
  columns: [
    { key: 'target', label: 'Target' },
    { key: 'examples', label: 'Examples', digits: 0 },
    { key: 'heldOutShifts', label: 'Held-out shifts', digits: 0 },
    { key: 'errorWithoutVoice', label: 'Error', digits: 2 },
    { key: 'errorWithVoice', label: 'With voice', digits: 2 },
    { key: 'chancePercent', label: 'Chance %', digits: 2 },
    { key: 'verdict', label: 'Verdict' },
  ],
  heldOut: tried.map(({ target, predictions }) => ({
    target,
    features: 'live',
    model: 'model file',
    predictions,
  })),
  rows: tried.map((each) => {
    const inUnits = (points: number | null): number | null => points && (FORMS[each.target].inUnits ?? Number)(points);
    return {
      target: each.target,
      examples: each.examples,
      heldOutShifts: each.heldOut.length,
      errorWithoutVoice: inUnits(each.errorWithoutVoice),
      errorWithVoice: inUnits(each.errorWithVoice),
      chancePercent: each.heldOut.length > 0 ? 100 * each.chance : null,
      verdict: verdictText(each),
    };
  }),
});
