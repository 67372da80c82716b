import type { VNode } from 'preact';
import type { OwnEstimate } from '../../operator/views.js';
import type { SiteClock } from '../shared/clock.js';

const MOST_HOURS = 12;
/** More than this fit only as the bare hour. */
const MOST_IN_FULL = 7;

interface Props {
  readonly points: OwnEstimate['forecast'];
  readonly shiftEnd: string | null;
  readonly clock: SiteClock;
}

/** The forecast on each hour until the next sleep, so that it covers the journey home. */
export function HoursAhead({ points, shiftEnd, clock }: Props): VNode | null {
  const asleepAt = points.findIndex(({ kss }) => kss === null);
  const hours = points
    .slice(1, asleepAt < 0 ? undefined : asleepAt)
    // In Nepal's zone the half-hourly points fall at :15 and :45.
    .filter(({ timeMs }) => clock.time(timeMs).slice(-2) < '30')
    .slice(0, MOST_HOURS);
  if (hours.length === 0) return null;
  return (
    <div class="stack part">
      <h2>The hours ahead</h2>
      {shiftEnd && <p>Your shift ends at {clock.time(Date.parse(shiftEnd))}.</p>}
      <ol class="hours">
        {hours.map(({ timeMs, kss, level, onDuty }) => (
          <li key={timeMs} data-level={level} class={onDuty ? '' : 'off-duty'}>
            <b>{kss?.toFixed(1)}</b>
            <span class="bar" style={{ height: `${(kss ?? 1) * 0.45}rem` }} />
            <span class="muted">{clock.time(timeMs).slice(0, hours.length > MOST_IN_FULL ? 2 : undefined)}</span>
          </li>
        ))}
      </ol>
      {hours.some(({ onDuty }) => !onDuty) && <p class="muted small">Hollow bars are off duty, if you stay awake.</p>}
    </div>
  );
}
