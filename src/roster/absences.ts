import { groupBy } from '../models/statistics.js';
import { mergeIntervals } from '../models/time.js';
import type { Absence } from './roster.js';

/** Sorted, with each person's absences of one kind joined where they touch. */
export function joinAbsences(absences: readonly Absence[]): Absence[] {
  return [...groupBy(absences, ({ kind, operator }) => `${kind} ${operator}`).values()]
    .flatMap((group) => mergeIntervals(group).map((time) => ({ ...group[0], ...time })))
    .sort((a, b) => a.startMs - b.startMs);
}
