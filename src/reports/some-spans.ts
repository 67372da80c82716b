import type { Interval } from '../models/time.js';
import type { LocalTime } from './local-time.js';

/** The first `most`, and how many others there are. */
export const someSpans = (spans: readonly Interval[], local: LocalTime, most: number): string =>
  spans
    .slice(0, most)
    .map((span) => local.span(span))
    .join('; ') + (spans.length > most ? `, and ${spans.length - most} more` : '');
