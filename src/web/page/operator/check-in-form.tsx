import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ALARMING_KSS, RATING_STANDS_MS, SLEEPY_KSS } from '../../../models/check-in/check-in.js';
import { ALARMING_SLEEP_HOURS, SHORT_SLEEP_HOURS } from '../../../models/schedule/short-sleep.js';
import type { SiteClock } from '../shared/clock.js';
import { Choices, Form, Problem } from './parts.js';
import { useAction, useCheckIn } from './requests.js';
import { lengthText } from './sleep-length.js';
import { type SleepAnswer, SleepQuestion } from './sleep-question.js';

/** Åkerstedt and Gillberg (1990). The labels are the instrument, so they are not reworded. */
const KAROLINSKA = [
  'Extremely alert',
  'Very alert',
  'Alert',
  'Rather alert',
  'Neither alert nor sleepy',
  'Some signs of sleepiness',
  'Sleepy, but no effort to keep awake',
  'Sleepy, some effort to keep awake',
  'Very sleepy, great effort to keep awake, fighting sleep',
];
const RATINGS = KAROLINSKA.map(
  (label, index) =>
    [
      index + 1,
      <>
        <b>{index + 1}</b> <span>{label}</span>
      </>,
    ] as const,
);
const DOSES_MG = [
  [0, 'None'],
  [50, 'Tea or cola'],
  [100, 'One coffee'],
  [200, 'Two or more'],
] as const;
const HOURS_AGO = [
  [0, 'Now'],
  [1, '1 h'],
  [2, '2 h'],
  [4, '4 h ago'],
] as const;

interface Props {
  readonly nowMs: number;
  readonly clock: SiteClock;
  readonly onSent: (message: string) => void;
}

export function CheckInForm({ nowMs, clock, onSent }: Props): VNode {
  const [kss, setKss] = useState<number>();
  const [sleeps, setSleeps] = useState<readonly SleepAnswer[]>();
  const [doseMg, setDoseMg] = useState<number>();
  const [hoursAgo, setHoursAgo] = useState(0);
  const { isBusy, problem, run } = useAction();
  const caffeine = doseMg === undefined ? undefined : { doseMg, hoursAgo: doseMg > 0 ? hoursAgo : 0 };
  const checkIn = useCheckIn({ kss, sleeps, caffeine });

  const send = async (): Promise<void> => {
    const { sleptMs } = await checkIn();
    const slept = sleptMs === null ? '' : `, with ${lengthText(sleptMs)} of sleep in the last 24 h`;
    const advice = (kss ?? 0) >= ALARMING_KSS ? ' Please do not wait for your supervisor: ask for a break now.' : '';
    onSent(`Thank you. Your check-in is saved${slept}.${advice}`);
  };

  return (
    <Form class="questions" onSubmit={() => run(send)}>
      <div class="note stack">
        <p>
          <b>Your answers can raise the estimate that your supervisor sees, and can set off an alarm.</b> A rating of{' '}
          {ALARMING_KSS} or 9, or {ALARMING_SLEEP_HOURS} h of sleep or less, alarms at once. A rating of {SLEEPY_KSS} or
          more keeps your level above normal for {lengthText(RATING_STANDS_MS)}. Under {SHORT_SLEEP_HOURS} h of sleep
          does so until you next sleep, and may alarm.
        </p>
        <p>
          Your supervisor never sees the answers. But from the alarm, the level and the size of the rise, they can tell
          that you were sleepy or that your sleep was short, and can often guess which and how much. Every question is
          optional.
        </p>
      </div>
      <section class="sleepiness panel stack">
        <h2>How sleepy have you felt in the last five minutes?</h2>
        <Choices name="Sleepiness" class="ratings" options={RATINGS} chosen={kss} onChoose={setKss} />
      </section>
      <div class="extras stack">
        <SleepQuestion nowMs={nowMs} clock={clock} onAnswer={setSleeps} />
        <section class="panel stack">
          <h2>Any caffeine lately?</h2>
          <Choices name="Caffeine" class="pairs" options={DOSES_MG} chosen={doseMg} onChoose={setDoseMg} />
          {Boolean(doseMg) && <Choices name="When" options={HOURS_AGO} chosen={hoursAgo} onChoose={setHoursAgo} />}
          <p class="muted small">For your own record: it does not change the estimate.</p>
        </section>
      </div>
      <div class="send stack">
        <Problem text={problem} />
        <button type="submit" class="primary large" disabled={isBusy || (kss ?? sleeps ?? doseMg) === undefined}>
          Send check-in
        </button>
      </div>
    </Form>
  );
}
