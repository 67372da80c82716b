import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MS_PER_DAY } from '../../../models/time.js';
import type { ReportView } from '../../board/view.js';
import type { SiteClock } from './clock.js';
import { useFetched } from './hooks.js';
import { useBoard } from './live-room.js';

type Typed = { readonly from: string; readonly to: string };
type Asked = Typed | { readonly shift: 'this' | 'last' };

function presets(clock: SiteClock, nowMs: number): Record<string, Asked> {
  const { year, month, day } = clock.parts(nowMs);
  const midnight = (months: number, dayOfMonth: number): string =>
    new Date(Date.UTC(Number(year), Number(month) - 1 + months) + (dayOfMonth - 1) * MS_PER_DAY)
      .toISOString()
      .slice(0, 16);
  return {
    'This shift': { shift: 'this' },
    'Last shift': { shift: 'last' },
    '7 days': { from: midnight(0, Number(day) - 6), to: midnight(0, Number(day) + 1) },
    'Last month': { from: midnight(-1, 1), to: midnight(0, 1) },
    '12 months': { from: midnight(-11, 1), to: midnight(1, 1) },
  };
}

/** The server writes the report, with the code that the command uses. */
export function Report({ nowMs }: { nowMs: number }): JSX.Element {
  const { clock } = useBoard();
  const [asked, setAsked] = useState<{ period: Asked; attempt: number }>({ period: { shift: 'this' }, attempt: 0 });
  const [edited, setEdited] = useState<Typed>();
  const { result, problem } = useFetched<ReportView>(
    `/api/report?${new URLSearchParams(asked.period)}&attempt=${asked.attempt}`,
  );
  const answered = result
    ? { from: clock.field(result.period.startMs), to: clock.field(result.period.endMs) }
    : { from: '', to: '' };
  const shown = 'from' in asked.period ? asked.period : answered;
  const typed = edited ?? shown;
  const ask = (period: Asked): void => {
    setAsked({ period, attempt: asked.attempt + 1 });
    setEdited(undefined);
  };
  const field = (title: string, name: keyof Typed): JSX.Element => (
    <label>
      {title}{' '}
      <input
        type="datetime-local"
        required
        value={typed[name]}
        onInput={(event) => setEdited({ ...typed, [name]: event.currentTarget.value })}
      />
    </label>
  );
  const isTyped = typed.from !== '' && typed.from < typed.to;
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(typed);
  };
  return (
    <main class="sheet">
      <div class="heading screen-only">
        <h2>Report</h2>
        {Object.entries(presets(clock, nowMs)).map(([title, period]) => (
          <button key={title} type="button" onClick={() => ask(period)}>
            {title}
          </button>
        ))}
      </div>
      <div class="heading screen-only">
        <form class="heading" onSubmit={submit}>
          {field('From', 'from')}
          {field('To', 'to')}
          <button type="submit" class="primary">
            Show
          </button>
        </form>
        <div class="period">
          {/* The page holds the period that was last shown, so it is not printed under another. */}
          <button
            type="button"
            disabled={!result || typed.from !== shown.from || typed.to !== shown.to}
            onClick={() => print()}
          >
            Print
          </button>
          {['html', 'csv', 'json'].map((format) => (
            <a
              key={format}
              class="button"
              aria-disabled={!isTyped}
              href={isTyped ? `/api/report.${format}?${new URLSearchParams(typed)}` : undefined}
              download
            >
              Save as {format.toUpperCase()}
            </a>
          ))}
        </div>
      </div>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      {!result && !problem && <p class="muted">Asking the agents…</p>}
      {result && <article class="panel report" dangerouslySetInnerHTML={{ __html: result.markup }} />}
    </main>
  );
}
