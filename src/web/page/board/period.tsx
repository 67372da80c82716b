import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ForPeriod } from '../../board/view.js';
import { type Fetched, useFetched } from './hooks.js';
import { useBoard } from './live-room.js';

export interface PeriodQuestion {
  readonly path: string;
  readonly startMs: number;
  readonly hours: number;
  readonly longestHours: number;
  readonly button: string;
}

/** A form for a period in the site's time, and the agents' answer for it. */
export function usePeriod<Data>({ path, startMs, hours, longestHours, button }: PeriodQuestion): {
  form: JSX.Element;
  fetched: Fetched<ForPeriod<Data>>;
} {
  const { clock } = useBoard();
  const [typed, setTyped] = useState(() => ({ start: clock.field(startMs), hours: `${hours}` }));
  const [asked, setAsked] = useState({ ...typed, attempt: 0 });
  const search = `${new URLSearchParams({ start: asked.start, hours: asked.hours })}`;
  const fetched = useFetched<ForPeriod<Data>>(`${path}?${search}&attempt=${asked.attempt}`);
  const field = (name: keyof typeof typed) => ({
    required: true,
    value: typed[name],
    onInput: (event: { currentTarget: HTMLInputElement }) => setTyped({ ...typed, [name]: event.currentTarget.value }),
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    setAsked({ ...typed, attempt: asked.attempt + 1 });
  };
  const form = (
    <form class="period" onSubmit={submit}>
      <label>
        Start <input type="datetime-local" {...field('start')} />
      </label>
      <label>
        Hours <input type="number" min={0.25} max={longestHours} step={0.25} {...field('hours')} />
      </label>
      <button type="submit" class="primary">
        {button}
      </button>
    </form>
  );
  return { form, fetched };
}
