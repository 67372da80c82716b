import type { Problem } from '../errors.js';
import type { AbsenceKind } from '../files/tables/shift-codes.js';
import type { Listed, PersonDetails } from '../models/directory.js';
import type { Names } from '../models/names.js';
import type { Interval } from '../models/time.js';

export interface Shift extends Interval {
  readonly operator: string;
  readonly console?: string;
  /** Only where the roster names another zone than the site's for this duty, as for travel. */
  readonly timezone?: string;
}

/** Time in which someone cannot be called in, unlike a day off. */
export interface Absence extends Interval {
  readonly operator: string;
  readonly kind: AbsenceKind;
}

/** A shift that nobody has been given. */
export type OpenShift = Omit<Shift, 'operator'>;

export interface Roster {
  /** Sorted by start. */
  readonly shifts: readonly Shift[];
  /** Sorted by start. Days that follow each other are joined. */
  readonly absences?: readonly Absence[];
  readonly openShifts?: readonly OpenShift[];
  /** Everyone the roster names, also those with only days off. */
  readonly operators: readonly string[];
  /** Those of whom it gives a name, a crew, consoles or a leaving date. */
  readonly people?: readonly Listed<PersonDetails>[];
  /** Those who turn up after the roster has begun. What they worked before their first shift is not known. */
  readonly newcomers?: readonly string[];
  /**
   * The span the roster speaks for: from local midnight of its first listed day to the later of its last shift's end
   * and the end of its last listed day. `endMs` is Infinity for an endless pattern or recurrence. Days off that lie
   * more than a week outside the rest, such as leave booked far ahead, do not count.
   */
  readonly coverage: Interval;
  readonly warnings: readonly Problem[];
  /** Set for a table, which reads the same whatever the span. */
  readonly isWhole?: boolean;
}

export interface RosterContext {
  /** The site's IANA zone, for times without an offset. */
  readonly timezone: string;
  /** Bounds the expansion of endless patterns and recurrences, and nothing else. */
  readonly span: Interval;
  /** Joins aliases, and tells apart the people whose ids look alike. */
  readonly names?: Names;
  /** Is told how each table was read. */
  readonly onRead?: (reading: string) => void;
}
