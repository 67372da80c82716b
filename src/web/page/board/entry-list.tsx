import type { JSX } from 'preact';
import type { PersonEntry } from '../../../messages/entries.js';
import { entryTitle } from '../../../messages/entry-kinds.js';
import type { Interval } from '../../../models/time.js';
import { ENTRY_DAYS_BACK } from '../../board/view.js';
import type { SiteClock } from '../shared/clock.js';
import { EntryButton, useEntries } from './entries.js';
import { useBoard, useDirectory } from './live-room.js';
import { type Column, ConsoleName, OperatorLink, Table } from './marks.js';

const MOST_ROWS = 200;

export const periodText = (clock: SiteClock, period: Interval): string =>
  period.endMs > period.startMs ? clock.span(period) : clock.dayAndTime(period.startMs);

function Particulars({ entry }: { entry: PersonEntry }): JSX.Element {
  return (
    <>
      {'console' in entry && entry.console !== null && <ConsoleName id={entry.console} />}
      {entry.kind === 'deviation' && (
        <>
          <p>{entry.reason}</p>
          <p>Countermeasures: {entry.countermeasures}</p>
          <p class="muted">
            Approved by <bdi>{entry.approver}</bdi>, for {entry.rules?.join(', ') ?? 'all limits'}
          </p>
        </>
      )}
      {entry.note && <p>{entry.note}</p>}
    </>
  );
}

/** The buttons for whatever a supervisor can record, about one person or anyone. */
export function EntryButtons({ operator }: { operator?: string }): JSX.Element | null {
  if (useBoard().isReadOnly) return null;
  const buttons = {
    mitigation: 'Mitigation',
    absence: 'Absence',
    holdover: 'Holdover',
    swap: 'Swap',
    deviation: 'Deviation',
  } as const;
  return (
    <fieldset class="record last" aria-label="Record">
      <span class="muted">Record</span>
      {Object.entries(buttons).map(([action, text]) => (
        <EntryButton key={action} action={action as keyof typeof buttons} values={operator ? { operator } : {}}>
          {text}
        </EntryButton>
      ))}
    </fieldset>
  );
}

/** Newest first. What is undone stays, so no row moves when it is. */
export function EntryList({ operator }: { operator?: string }): JSX.Element {
  const { clock } = useBoard();
  const { person } = useDirectory();
  const { result, problem } = useEntries(operator);
  const entries = result?.toReversed() ?? [];
  const stamp = ({ by, atMs }: { by: string; atMs: number }): JSX.Element => (
    <>
      <bdi>{by}</bdi>, <time>{clock.dayAndTime(atMs)}</time>
    </>
  );
  const columns: Column<PersonEntry>[] = [
    { title: 'Person', cell: (entry) => <OperatorLink operator={entry.operator} /> },
    { title: 'What', cell: (entry) => (entry.undone ? <s>{entryTitle(entry)}</s> : <b>{entryTitle(entry)}</b>) },
    { title: 'When', cell: (entry) => <time>{periodText(clock, entry)}</time> },
    { title: 'Details', cell: (entry) => <Particulars entry={entry} /> },
    { title: 'Recorded by', cell: stamp },
    {
      title: 'Undone',
      cell(entry) {
        const subject = `${person(entry.operator).name}: ${entryTitle(entry)}, ${periodText(clock, entry)}`;
        const whole = entry.kind.startsWith('swap') ? `${subject}, and the rest of that swap` : subject;
        return entry.undone ? (
          <>
            {stamp(entry.undone)}
            {entry.undone.note && <p>{entry.undone.note}</p>}
          </>
        ) : (
          <EntryButton
            action="undo"
            values={{ operator: entry.operator, entry: entry.id }}
            subject={whole}
            label={`Undo ${subject}`}
          >
            Undo
          </EntryButton>
        );
      },
    },
  ];
  return (
    <section class="panel entries" aria-label="Recorded">
      <h2>
        Recorded by supervisors <span class="muted">for the last {ENTRY_DAYS_BACK} days and ahead</span>
      </h2>
      {problem && <p class="problem">{problem}</p>}
      {result && (
        <Table
          columns={columns}
          rows={entries.slice(0, MOST_ROWS)}
          keyOf={({ id, kind, operator, startMs }) => `${id} ${kind} ${operator} ${startMs}`}
          empty="Nothing."
        />
      )}
      {entries.length > MOST_ROWS && <p class="muted">Earlier ones are on each person's page, and in the report.</p>}
    </section>
  );
}
