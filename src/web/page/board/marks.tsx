import type { ComponentChildren, JSX } from 'preact';
import { capitalised } from '../../../files/text.js';
import { needsAcknowledgement } from '../../../models/alarm-state.js';
import type { Level } from '../../../models/levels.js';
import type { Merged } from '../../../mqtt/queries/query-client.js';
import type { Alarm } from '../../board/view.js';
import { type Fetched, linkTo } from './hooks.js';
import { useDirectory } from './live-room.js';
import { PRIORITIES } from './triage.js';

export { capitalised };

/** Keeps each figure on one line with its unit. */
export const reasonsText = (reasons: string): string => capitalised(reasons).replace(/(?<=\d) (?=h\b)/g, '\u00a0');
export const kssText = (kss: number | null | undefined): string => kss?.toFixed(1) ?? '–';

/** Each level has its own shape and word, so that colour never stands alone. A calm one has no coloured ground. */
export const LevelMark = ({ level, isCalm }: { level: Level; isCalm?: boolean }): JSX.Element => (
  <span class={`level ${level} ${isCalm ? 'calm' : ''}`}>{capitalised(level)}</span>
);

/** The digit is the priority. It blinks until it is acknowledged. It is grey on the tile of someone whose alarm it is not. */
export const AlarmMark = ({ alarm, isAbsent }: { alarm: Alarm; isAbsent?: boolean }): JSX.Element => (
  <span
    class={`alarm-mark ${isAbsent ? 'absent' : `priority-${alarm.priority}`} ${needsAcknowledgement(alarm.state) ? 'blinking' : ''}`}
    role="img"
    aria-label={`Alarm${isAbsent ? ' for someone not here' : ''}, ${alarm.priority} priority, ${alarm.state}`}
  >
    {PRIORITIES.indexOf(alarm.priority) + 1}
  </span>
);

export function PersonName({ id }: { id: string | null }): JSX.Element {
  const { person } = useDirectory();
  return <>{id !== null && <bdi title={id}>{person(id).name}</bdi>}</>;
}

export const ConsoleName = ({ id }: { id: string }): JSX.Element => (
  <bdi title={id}>{useDirectory().console(id).name}</bdi>
);

export const OperatorLink = ({ operator }: { operator: string | null }): JSX.Element =>
  operator === null ? (
    <span class="muted">–</span>
  ) : (
    <a href={linkTo({ operator })}>
      <PersonName id={operator} />
    </a>
  );

export interface Column<Row> {
  readonly title: string;
  readonly numeric?: boolean;
  cell(row: Row): ComponentChildren;
}

interface TableProps<Row> {
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  /** For rows with controls, so that the focus stays with its row when the order changes. */
  readonly keyOf?: (row: Row) => string;
  /** Said in place of a table with no rows. */
  readonly empty: string;
}

export function Table<Row>({ columns, rows, keyOf, empty }: TableProps<Row>): JSX.Element {
  if (rows.length === 0) return <p class="muted">{empty}</p>;
  const line = (
    Cell: 'th' | 'td',
    contentOf: (column: Column<Row>) => ComponentChildren,
    key?: string,
  ): JSX.Element => (
    <tr key={key}>
      {columns.map((column) => (
        <Cell key={column.title} class={column.numeric ? 'numeric' : undefined}>
          {contentOf(column)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <div class="table">
      <table>
        <thead>{line('th', ({ title }) => title)}</thead>
        <tbody>{rows.map((row) => line('td', ({ cell }) => cell(row), keyOf?.(row)))}</tbody>
      </table>
    </div>
  );
}

const MOST_MISSING_NAMED = 5;

/** Says that an answer is on its way, has failed, or lacks some agents. Nothing once it is whole. */
export function Gaps({ fetched: { result, problem } }: { fetched: Fetched<Merged<unknown>> }): JSX.Element | null {
  if (!result && !problem) return <p class="muted">Asking the agents…</p>;
  if (result?.complete) return null;
  const missing = result?.missing ?? [];
  return (
    <div class="problem" role="alert">
      <strong>{problem ?? (missing.length > 0 ? 'Incomplete.' : 'There is no agent to ask.')}</strong>
      {missing.slice(0, MOST_MISSING_NAMED).map(({ agent, reason }) => ` Agent ${agent}: ${reason}`)}
      {missing.length > MOST_MISSING_NAMED && ` ${missing.length - MOST_MISSING_NAMED} more gave no answer.`}
    </div>
  );
}
