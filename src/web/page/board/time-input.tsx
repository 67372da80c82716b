import type { JSX } from 'preact';
import { useBoard } from './live-room.js';

const READINGS = ['The first, before the clocks go back', 'The second, after the clocks go back'];

interface Props {
  /** Exact and in UTC, or as it was typed. */
  readonly value: string;
  readonly name: string;
  readonly required?: boolean;
  readonly onTime: (value: string) => void;
}

/** A time on the site's clocks. If they show it twice, the form waits to be told which is meant. */
export function TimeInput({ value, onTime, ...field }: Props): JSX.Element {
  const { clock } = useBoard();
  const shown = clock.fieldOf(value);
  const readings = clock.readingsOf(shown).map((timeMs) => new Date(timeMs).toISOString());
  return (
    <>
      <input type="datetime-local" {...field} value={shown} onInput={(event) => onTime(event.currentTarget.value)} />
      {readings.length > 1 && (
        <select
          required
          aria-label="This time comes twice"
          value={readings.includes(value) ? value : ''}
          onInput={(event) => onTime(event.currentTarget.value || shown)}
        >
          <option value="">It comes twice. Which?</option>
          {readings.map((time, index) => (
            <option key={time} value={time}>
              {READINGS[index]}
            </option>
          ))}
        </select>
      )}
    </>
  );
}
