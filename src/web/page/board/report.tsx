import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { MS_PER_DAY } from '../../../models/time.js';
import type { ReportView } from '../../board/view.js';
import { download } from '../shared/api.js';
import type { SiteClock } from '../shared/clock.js';
import { exact } from './entry-forms.js';
import { linkTo, useFetched, useRoute } from './hooks.js';
import { useBoard } from './live-room.js';
import { TimeInput } from './time-input.js';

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

/** The period is kept in the address, so that Back returns to it. */
function askedIn(route: URLSearchParams): Asked {
  const [from, to] = [route.get('from'), route.get('to')];
  return from && to ? { from, to } : { shift: route.get('shift') === 'last' ? 'last' : 'this' };
}

/** The server writes the report, with the code that the command uses. */
export function Report({ nowMs }: { nowMs: number }): JSX.Element {
  const { clock } = useBoard();
  const form = useRef<HTMLFormElement>(null);
  const asked = askedIn(useRoute());
  const search = `${new URLSearchParams(asked)}`;
  const [attempt, setAttempt] = useState(0);
  const [edited, setEdited] = useState<Typed>();
  const [saving, setSaving] = useState<{ isBusy?: boolean; problem?: string }>({});
  const fetched = useFetched<ReportView>(`/api/report?${search}&attempt=${attempt}`);
  const { result } = fetched;
  const problem = saving.problem ?? fetched.problem;
  useLayoutEffect(() => {
    setEdited(undefined);
    setSaving({});
  }, [search, attempt]);
  const answered = result
    ? { from: exact(result.period.startMs), to: exact(result.period.endMs) }
    : { from: '', to: '' };
  const shown = 'from' in asked ? asked : answered;
  const typed = edited ?? shown;
  const ask = (period: Asked): void => {
    if (`${new URLSearchParams(period)}` === search) setAttempt(attempt + 1);
    else location.hash = linkTo({ view: 'report', ...period });
  };
  const field = (title: string, name: keyof Typed): JSX.Element => (
    // biome-ignore lint/a11y/noLabelWithoutControl: TimeInput gives one
    <label>
      {title}{' '}
      <TimeInput name={name} required value={typed[name]} onTime={(time) => setEdited({ ...typed, [name]: time })} />
    </label>
  );
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(typed);
  };
  const save = (format: string): void => {
    if (saving.isBusy || !form.current?.reportValidity()) return;
    setSaving({ isBusy: true });
    download(`/api/report.${format}?${new URLSearchParams(typed)}`).then(
      () => setSaving({}),
      (error: Error) => setSaving({ problem: `Not saved. ${error.message}` }),
    );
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
        <form ref={form} class="heading" onSubmit={submit}>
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
            <button key={format} type="button" aria-disabled={saving.isBusy} onClick={() => save(format)}>
              Save as {format.toUpperCase()}
            </button>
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
