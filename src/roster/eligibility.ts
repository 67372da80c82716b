import { formatLocal } from '../files/time-text.js';
import type { PersonDetails } from '../models/directory.js';
import { looseConsoleKey } from '../models/names.js';

/** A night that starts on their last day is still theirs. */
export const hasLeftBy = ({ until }: PersonDetails, timeMs: number, timezone: string): boolean =>
  until !== undefined && formatLocal(timeMs, timezone, 'yyyy-MM-dd') > until;

export const isQualifiedFor = ({ consoles }: PersonDetails, console: string): boolean =>
  consoles?.some((own) => looseConsoleKey(own) === looseConsoleKey(console)) ?? true;
