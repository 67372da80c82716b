import { fixed, signed } from '../files/text.js';
import type { Totals } from '../roster/planning/assess.js';
import { type Comparison, type Difference, MORE_UNSTAFFED, type PersonDifference } from '../roster/planning/compare.js';
import type { StaffingDifference } from '../roster/planning/compare-staffing.js';
import { type Method, nameAndIdOf } from '../roster/planning/person.js';

export type ComparisonRow = Difference & { readonly label: string };

interface Figure {
  readonly title: string;
  both(row: Difference): string;
  change(row: Difference): string;
}

/** The words of a comparison, which the terminal and the page share. */
export interface ComparisonTables {
  readonly rows: {
    readonly people: readonly ComparisonRow[];
    readonly crews: readonly ComparisonRow[];
    readonly everyone: ComparisonRow;
  };
  readonly figures: readonly Figure[];
  /** What holds for every row. */
  readonly cautions: readonly string[];
  noteOn(row: Difference): string;
}

const figure = (title: string, key: keyof Totals, decimals: number): Figure => ({
  title,
  both: ({ before, after }) => `${fixed(before[key], decimals)} → ${fixed(after[key], decimals)}`,
  change: ({ change }) => (change[key] ? `(${signed(change[key], decimals)})` : ''),
});

export const labelOf = ({ operator, name }: PersonDifference): string => nameAndIdOf({ operator, details: { name } });

export const unstaffedText = ({ unstaffedHours: { before, after } }: StaffingDifference): string =>
  `${fixed(before)} → ${fixed(after)}`;

export function comparisonTables(
  { people, crews, overall, isLikeForLike }: Comparison,
  { hours }: Method,
): ComparisonTables {
  const common = overall.doubts.filter((doubt) => people.every(({ doubts }) => doubts.includes(doubt)));
  return {
    rows: {
      people: people.map((person) => ({ ...person, label: labelOf(person) })),
      crews: crews.map((crew) => ({ ...crew, label: crew.crew ?? 'No crew' })),
      everyone: { ...overall, label: 'Everyone' },
    },
    figures: [
      figure('Duty h', 'dutyHours', 0),
      figure('High h', 'hoursHigh', 1),
      figure('High shifts', 'shiftsHigh', 0),
      figure('Peak KSS', 'peakKss', 1),
      ...(hours ? [figure('Over a limit', 'limitsExceeded', 0)] : []),
    ],
    cautions: [
      ...(isLikeForLike
        ? []
        : ['Not like for like: the second roster leaves more time unstaffed, so lower figures are no improvement.']),
      ...(common.length > 0 ? [`Uncertain for part of the period: ${common.join('; ')}.`] : []),
    ],
    noteOn: ({ doubts }) =>
      doubts
        .filter((doubt) => !common.includes(doubt))
        .map((doubt) => (doubt === MORE_UNSTAFFED ? 'not like for like' : doubt))
        .join('; '),
  };
}
