import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type CheckIn, isMeant, sleepsOf } from '../../../models/check-in/check-in.js';
import type { KeptView, Me } from '../../operator/views.js';
import type { SiteClock } from '../shared/clock.js';
import { CameraConsent } from './camera-task.js';
import { ConsentPanel } from './consent-panel.js';
import { Problem } from './parts.js';
import { PinPanel } from './pin-panel.js';
import { typicalTime } from './reaction-test.js';
import { useAnswer } from './requests.js';
import { lengthText } from './sleep-length.js';

const FIRST_SHOWN = 8;

function voiceStatus(consent: boolean | null, isListed: boolean | null | undefined): string {
  if (consent === false) return 'Off. You have withdrawn, and no setting can override that.';
  if (isListed === false)
    return consent ? 'You have agreed, but it is off until the site switches it on for you.' : 'Off.';
  if (consent) return isListed ? 'On. You have agreed.' : 'You have agreed.';
  return isListed ? 'On. The site has recorded that you agreed.' : 'You have made no choice on this page.';
}

export function YourData({ me, clock, onChange }: { me: Me; clock: SiteClock; onChange: () => Promise<void> }): VNode {
  const { voice, camera } = me.consent;
  const { answer: kept, problem } = useAnswer<KeptView>('kept', `${voice} ${me.isShared}`);
  return (
    <>
      {!me.isShared && (
        <Problem text="The other machines cannot be reached. They will obey your choice as soon as they can." />
      )}
      <div class="questions">
        <div class="stack">
          <ConsentPanel
            kind="voice"
            title="Voice analysis"
            status={voiceStatus(voice, kept?.listedForVoice)}
            mayAgree={voice === false || (voice === null && !kept?.listedForVoice)}
            mayWithdraw={voice !== false}
            onChange={onChange}
          >
            <p>
              Midwatch can measure the pace, pauses and pitch of your speech at the console, and compare them with your
              own rested voice. It keeps those numbers, and a summary of the sound of your voice that could identify
              you.
            </p>
            <p>
              It records no audio, understands no words and infers no mood. If you withdraw, the estimate goes on from
              your schedule, and the times at which you spoke still count as time on duty. Your supervisor can see that
              voice is off.
            </p>
          </ConsentPanel>
          {(me.offersCamera || camera) && <CameraConsent isGiven={camera === true} onChange={onChange} />}
        </div>
        <div class="stack">
          <section class="panel stack" aria-label="What is kept">
            <h2>What is kept about you</h2>
            <Problem text={problem} />
            {kept ? <KeptTable kept={kept} /> : !problem && <p class="muted">Asking each machine…</p>}
            <p class="muted small">
              For a full copy, or to have it all erased, ask whoever looks after Midwatch here. Other systems may keep
              the estimates that they were sent.
            </p>
          </section>
          <PinPanel />
        </div>
      </div>
      {kept && kept.checkIns.length > 0 && <PastCheckIns checkIns={kept.checkIns} clock={clock} />}
    </>
  );
}

function KeptTable({ kept }: { kept: KeptView }): VNode {
  const own = { holds: 'Check-ins and reaction tests', rows: kept.checkIns.length, keptDays: kept.checkInsKeptDays };
  return (
    <>
      <table>
        <thead>
          <tr>
            <th>What</th>
            <th class="count">Entries</th>
            <th class="count">Kept for</th>
          </tr>
        </thead>
        <tbody>
          {[own, ...kept.kinds].map(({ holds, rows, keptDays }) => (
            <tr key={holds}>
              <td>{holds}</td>
              <td class="count">{rows.toLocaleString('en-GB')}</td>
              <td class="count">{Math.round(keptDays)} days</td>
            </tr>
          ))}
        </tbody>
      </table>
      {kept.isHeld && (
        <p>
          <b>Your records are under a legal hold.</b> Until it is lifted they are kept past these times, and cannot be
          erased. Voice and camera data are not held: withdrawing still deletes them at once.
        </p>
      )}
      {!kept.isComplete && <Problem text="Not every machine answered, so more may be kept than is counted here." />}
    </>
  );
}

const sleepText = (checkIn: CheckIn, clock: SiteClock): string =>
  sleepsOf(checkIn)
    .map(({ startMs, endMs }) => `${lengthText(endMs - startMs)}, to ${clock.time(endMs)}`)
    .join('; ') || 'none';

function PastCheckIns({ checkIns, clock }: { checkIns: readonly CheckIn[]; clock: SiteClock }): VNode {
  const [showsAll, setShowsAll] = useState(checkIns.length <= FIRST_SHOWN);
  return (
    <section class="panel stack" aria-label="Your check-ins">
      <h2>Your check-ins</h2>
      <table>
        <thead>
          <tr>
            <th>When</th>
            <th>Rating</th>
            <th>Sleep</th>
            <th>Caffeine</th>
            <th>Reaction</th>
          </tr>
        </thead>
        <tbody>
          {checkIns
            .toReversed()
            .slice(0, showsAll ? undefined : FIRST_SHOWN)
            .map((checkIn) => (
              <PastCheckIn key={checkIn.id} checkIn={checkIn} clock={clock} />
            ))}
        </tbody>
      </table>
      {!showsAll && (
        <button type="button" onClick={() => setShowsAll(true)}>
          Show all {checkIns.length}
        </button>
      )}
    </section>
  );
}

function PastCheckIn({ checkIn, clock }: { checkIn: CheckIn; clock: SiteClock }): VNode {
  const { timeMs, kss, sleep, caffeine, reaction } = checkIn;
  return (
    <tr>
      <td>
        {clock.dayAndTime(timeMs)}
        {!isMeant(checkIn) && ', marked as a mistake'}
      </td>
      <td>{kss}</td>
      <td>{sleep && sleepText(checkIn, clock)}</td>
      <td>{caffeine && (caffeine.doseMg > 0 ? `${caffeine.doseMg} mg, ${clock.time(caffeine.timeMs)}` : 'none')}</td>
      <td>{reaction && `${typicalTime(reaction.meanSpeed)}, lapses ${reaction.lapses}`}</td>
    </tr>
  );
}
