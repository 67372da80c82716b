import type { RosterSettings, STATUS_MEANINGS } from '../config/roster-schema.js';
import { InputError } from '../errors.js';
import { remembering } from '../files/remembering.js';
import { titleKey } from '../files/tables/match-columns.js';
import { quoted } from '../files/tables/problem-list.js';
import { absenceNamed } from '../files/tables/shift-codes.js';
import { isBlank } from '../files/tables/table.js';

export type Status = (typeof STATUS_MEANINGS)[number];

/** A shift that is not yet settled counts as worked, which errs towards tired. */
const WORDS = {
  works:
    'published, unpublished, draft, scheduled, planned, rostered, assigned, filled, confirmed, unconfirmed, accepted, ' +
    'acknowledged, approved, pending, requested, tentative, active, ok, worked, working, present, on duty, started, ' +
    'in progress, complete, completed, done, closed, final, locked, shared, not shared, regular, normal, overtime, ot, ' +
    'training, late, on time, swap requested, swap pending, bestätigt, geplant',
  dropped:
    'cancelled, canceled, deleted, void, voided, declined, rejected, denied, removed, withdrawn, no show, ' +
    'not worked, off, day off, storniert, abgesagt',
  swapped: 'swapped, swap, traded, trade, covered, reassigned, replaced, given away, getauscht',
  open: 'open, unassigned, unfilled, vacant',
} satisfies Partial<Record<Status, string>>;

/** Gives the meaning of each word in a status column, and throws an InputError for one that it does not know. */
export function statusReader({ statuses = {} }: RosterSettings): (text: string) => Status {
  const usual = Object.entries(WORDS).flatMap(([status, words]) =>
    words.split(', ').map((word) => [word, status as Status] as const),
  );
  const meanings = new Map([...usual, ...Object.entries(statuses)].map(([word, status]) => [titleKey(word), status]));
  return remembering((text) => {
    const status = isBlank(text) ? 'works' : (meanings.get(titleKey(text)) ?? absenceNamed(text));
    if (status) return status;
    throw new InputError(
      `It is not clear whether a shift with the status ${quoted(text)} is worked. Set roster.statuses in the config, as in { ${quoted(text)}: works }; the others are dropped, leave and sick.`,
    );
  });
}
