import type { VNode } from 'preact';
import type { Level } from '../../../models/levels.js';
import type { Me, OwnEstimate } from '../../operator/views.js';
import type { SiteClock } from '../shared/clock.js';
import { consoleName } from './console-name.js';
import { HoursAhead } from './hours-ahead.js';

const ADVICE: Readonly<Record<Level, string>> = {
  unknown: 'Too little is known to call it normal. Go by how you feel.',
  normal: 'It cannot see sleep loss that nobody has reported. Go by how you feel.',
  elevated: 'A good time to move about, find bright light and plan your next break.',
  high: 'Ask for a break or a nap soon, and have critical steps checked.',
  severe: 'Tell your supervisor now, and think about how you will get home.',
};

const percent = (kss: number): string => `${(kss - 1) * 12.5}%`;

export function EstimatePanel({ me, isCutOff, clock }: { me: Me; isCutOff: boolean; clock: SiteClock }): VNode {
  const [estimate] = me.estimates;
  if (isCutOff || estimate?.isStale) {
    return (
      <NoEstimate title="No current estimate" isStale>
        {isCutOff
          ? 'This page has lost its connection, and keeps trying.'
          : `${consoleName(me, estimate?.console ?? '')} has stopped reporting, so a check-in raises no alarm until it is back. If you are sleepy, tell your supervisor.`}
      </NoEstimate>
    );
  }
  if (!estimate || estimate.kss === null) {
    return (
      <NoEstimate title="No estimate yet">
        It appears while you are at a console. A check-in made beforehand counts from then on, but may reach nobody
        sooner. If you are sleepy, tell your supervisor.
      </NoEstimate>
    );
  }
  const { kss, kssLow, kssHigh, level, alarms } = estimate;
  const [low, high] = [kssLow ?? kss, kssHigh ?? kss];
  return (
    <section class="panel stack estimate" aria-label="Your estimate" data-level={level}>
      <h1>Your estimated sleepiness</h1>
      <div class="reading">
        <p>
          <b class="number">{kss.toFixed(1)}</b> <span class="muted">of 9</span>
        </p>
        <p class="level-name">{level}</p>
      </div>
      <div>
        <div class="scale" aria-hidden="true">
          <span class="range" style={{ left: percent(low), width: percent(high - low + 1) }} />
          <span class="mark" style={{ left: percent(kss) }} />
        </div>
        <p class="scale-ends muted small">
          <span>1 alert</span>
          <span>
            likely {low.toFixed(1)} to {high.toFixed(1)}
          </span>
          <span>very sleepy 9</span>
        </p>
      </div>
      <p class="advice">{ADVICE[level]}</p>
      {alarms.length > 0 && (
        <div class="alarms" role="status">
          <b>Flagged on the supervisor's board</b>
          {alarms.map((message) => (
            <p key={message}>{message}</p>
          ))}
        </div>
      )}
      <Why estimate={estimate} />
      <HoursAhead points={estimate.forecast} shiftEnd={estimate.shiftEnd} clock={clock} />
      <p class="muted small">Your supervisor sees the same estimate and reasons.</p>
    </section>
  );
}

function NoEstimate(props: { title: string; isStale?: boolean; children: string }): VNode {
  return (
    <section class={`panel no-estimate ${props.isStale ? 'stale' : ''}`} aria-label="Your estimate">
      <h1>{props.title}</h1>
      <p>{props.children}</p>
    </section>
  );
}

function Why({ estimate: { detail, reasons } }: { estimate: OwnEstimate }): VNode {
  const added = (amount: number | null): string => `+${(amount ?? 0).toFixed(1)}`;
  return (
    <div class="stack part">
      <h2>Why</h2>
      <p class="reasons">{reasons}</p>
      {detail && (
        <dl class="figures">
          <div>
            <dt>Schedule</dt>
            <dd>{detail.scheduleKss?.toFixed(1)}</dd>
          </div>
          <div>
            <dt>Check-ins</dt>
            <dd>{added(detail.checkInAdjustment)}</dd>
          </div>
          <div>
            <dt>Voice</dt>
            <dd>{detail.voiceState === 'off' ? 'off' : added(detail.voiceAdjustment)}</dd>
          </div>
        </dl>
      )}
    </div>
  );
}
