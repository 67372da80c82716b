import { SCHEDULE_MODELS, type ScheduleModelName } from '../../models/schedule/catalogue.js';
import { atOne, type Run } from '../../models/schedule/model.js';
import { TimeIndex } from '../../models/schedule/spans.js';
import { type Protocol, timelineOf } from './protocol.js';

/** A prediction at any time, or NaN where there is none. */
export type Curve = (timeH: number) => number;

/** Anything that predicts a laboratory protocol: one output of a model, or another tool's file. */
export interface Candidate {
  readonly name: string;
  predict(protocol: Protocol): Curve;
}

/** The two models that speak on both scales are scored on both. */
const SECOND_OUTPUTS: Partial<Record<ScheduleModelName, keyof Run>> = { combined: 'lapses', mccauley: 'kss' };

export function modelOutput(model: ScheduleModelName, output: keyof Run): Candidate {
  return {
    name: output === 'score' ? model : `${model} ${output}`,
    predict(protocol) {
      const { kss, score = kss, lapses } = SCHEDULE_MODELS[model].run(timelineOf(protocol));
      return atOne(output === 'lapses' ? (timesH) => lapses?.(timesH).lapses ?? [Number.NaN] : { kss, score }[output]);
    },
  };
}

export function candidatesOf(model: ScheduleModelName): Candidate[] {
  const second = SECOND_OUTPUTS[model];
  return [modelOutput(model, 'score'), ...(second ? [modelOutput(model, second)] : [])];
}

/** Rows further apart than this say nothing of the time between them. */
export const LONGEST_GAP_H = 2;

/** Straight lines between another tool's predictions. */
export function curveThrough(points: readonly { readonly timeH: number; readonly value: number }[]): Curve {
  const sorted = points.toSorted((a, b) => a.timeH - b.timeH);
  const times = new TimeIndex(sorted.map((point) => point.timeH));
  return (timeH) => {
    const index = times.at(timeH);
    const [before, after] = [sorted[index], sorted[index + 1]];
    if (before?.timeH === timeH) return before.value;
    if (!before || !after || after.timeH - before.timeH > LONGEST_GAP_H + 1e-6) return Number.NaN;
    return before.value + ((after.value - before.value) * (timeH - before.timeH)) / (after.timeH - before.timeH);
  };
}
