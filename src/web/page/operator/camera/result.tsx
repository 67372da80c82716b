import type { VNode } from 'preact';
import { CUE_NAMES, cueWords } from '../../../../models/face/appearance.js';
import type { LatestView } from '../../../camera/views.js';
import type { SiteClock } from '../../shared/clock.js';
import { CAVEAT, LOOK_WORDS, SMILE_WORDS } from './wording.js';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
/** The chart spans at least this many points either side of usual, so that noise looks small. */
const LEAST_REACH = 2;

interface Props {
  readonly latest: LatestView;
  readonly clock: SiteClock;
}

const afterMore = (count: number, where = ''): string =>
  count > 0 ? ` It takes ${count} more ${count === 1 ? 'check-in' : 'check-ins'}${where}.` : '';

export const Verdict = ({ latest: { timeMs, look, smile, stillNeeded }, clock }: Props): VNode => (
  <section class="panel stack" aria-label="Result">
    <h2>{clock.dayAndTime(timeMs)}</h2>
    <div role="status">
      <p>
        <b>{LOOK_WORDS[look]}</b>
        {look === 'learning' && afterMore(stillNeeded.look, ' in this light, with the camera here')}
      </p>
      <p>
        <b>{SMILE_WORDS[smile]}</b>
        {smile === 'learning' && afterMore(stillNeeded.smile)}
      </p>
    </div>
    <p class="small muted">{CAVEAT} This never changes your estimate or an alarm.</p>
  </section>
);

function Trend({ latest: { recent, score, usual }, clock }: Props): VNode {
  const middle = usual?.usualScore ?? score;
  const reach = Math.max(LEAST_REACH, ...recent.map((each) => Math.abs(each.score - middle)));
  return (
    <svg
      class="camera-trend"
      role="img"
      aria-label={`Your last ${recent.length} scores. The table by weekday sums them up.`}
    >
      {usual && <line x1="0" x2="100%" y1="50%" y2="50%" />}
      {recent.map((each, index) => (
        <circle
          key={each.timeMs}
          cx={`${(100 * (index + 0.5)) / recent.length}%`}
          cy={`${50 - (40 * (each.score - middle)) / reach}%`}
          r={index === recent.length - 1 ? 7 : 4}
        >
          <title>{`${clock.dayAndTime(each.timeMs)}: ${each.score.toFixed(1)}`}</title>
        </circle>
      ))}
    </svg>
  );
}

export function Details({ latest, clock }: Props): VNode {
  const { score, usual, cues, recent, weekdays } = latest;
  return (
    <section class="panel stack" aria-label="Appearance">
      <h2>
        Appearance {score.toFixed(1)}
        {usual && <span class="muted">, usually {usual.usualScore.toFixed(1)}</span>}
      </h2>
      <p class="small muted">
        Higher looks more tired. It is set only against your own check-ins in like light; the large dot is this one.
      </p>
      {recent.length > 1 && <Trend latest={latest} clock={clock} />}
      <div class="camera-tables">
        <table aria-label="Cues">
          <tr>
            <th>Cue, 0 to 100</th>
            <th class="count">This time</th>
            <th class="count">Usual</th>
          </tr>
          {CUE_NAMES.map((cue) => (
            <tr key={cue}>
              <td>{cueWords(cue)}</td>
              <td class="count">{cues[cue].toFixed(0)}</td>
              <td class="count">{usual?.usualCues[cue].toFixed(0) ?? '–'}</td>
            </tr>
          ))}
        </table>
        <table aria-label="By weekday">
          <tr>
            <th>Weekday</th>
            <th class="count">Mean</th>
            <th class="count">Check-ins</th>
          </tr>
          {weekdays.map((day, index) => (
            <tr key={WEEKDAYS[index]}>
              <td>{WEEKDAYS[index]}</td>
              <td class="count">{day.score?.toFixed(1) ?? '–'}</td>
              <td class="count">{day.count}</td>
            </tr>
          ))}
        </table>
      </div>
    </section>
  );
}
