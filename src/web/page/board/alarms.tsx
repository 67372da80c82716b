import { createContext, type JSX } from 'preact';
import { useContext, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { minutesText } from '../../../files/text.js';
import { alarmTitle } from '../../../messages/alarm-titles.js';
import { needsAcknowledgement } from '../../../models/alarm-state.js';
import { api } from '../shared/api.js';
import type { SiteClock } from '../shared/clock.js';
import { AlarmEntryButtons } from './entries.js';
import { linkTo } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { AlarmMark, ConsoleName, PersonName } from './marks.js';
import { alarmsOf, isAnnounced, type PlacedAlarm } from './triage.js';

const SHELVE_MINUTES = [15, 30, 60, 120, 240, 480];
const MOST_CARDS = 200;

/** Opens the dialog, which belongs to the page, so that a half-written note outlives its alarm's card. */
export const RespondContext = createContext<(alarm: PlacedAlarm) => void>(() => {});

/** Notes that have not been sent. They outlast the dialog, and a sign-in that ends while one is being written. */
const drafts = new Map<string, string>();
const useDraftKey = ({ console, alarm }: PlacedAlarm): string =>
  JSON.stringify([useBoard().supervisor, console, alarm]);

interface Answer {
  /** Why the agent took the note alone. */
  readonly onlyNoted?: string;
}

function useAlarmCommand(placed: PlacedAlarm, onDone?: (answer: Answer) => void) {
  const { console, alarm, state, isStale, notes } = placed;
  // A problem is about the alarm as it stood. Once that has changed, the alarm itself says what was done.
  const standing = JSON.stringify([state, isStale, notes]);
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; problem?: string; standing?: string }>({});
  const isOutdated = outcome.problem !== undefined && outcome.standing !== standing;
  useEffect(() => void (isOutdated && setOutcome({})), [isOutdated]);
  const send = (action: string, details: object = {}): void => {
    setOutcome({ isBusy: true });
    api<Answer>('/api/alarm', { console, alarm, action, ...details }).then(
      (answer) => {
        setOutcome({});
        onDone?.(answer);
      },
      (error: Error) => setOutcome({ problem: error.message, standing }),
    );
  };
  const problem = outcome.problem && !isOutdated && (
    <p class="problem" role="alert">
      {outcome.problem}
    </p>
  );
  return { send, isBusy: outcome.isBusy, problem };
}

function stateText({ state, since, shelvedUntil, acknowledgedBy }: PlacedAlarm, clock: SiteClock): string {
  return {
    unacknowledged: 'Not acknowledged',
    'returned-unacknowledged': 'Cleared, not acknowledged',
    acknowledged: acknowledgedBy ? `Acknowledged by ${acknowledgedBy}` : 'Acknowledged',
    shelved: `Shelved until ${clock.time(Date.parse(shelvedUntil ?? since))}`,
    suppressed: 'Held during the upset',
    active: '',
    normal: 'Ended',
  }[state];
}

/** What is no longer so is quoted, and asks for no repair. A person may still need a word. */
function Message({ alarm, hasResponse }: { alarm: PlacedAlarm; hasResponse: boolean }): JSX.Element {
  const { type, condition, message, response, operator } = alarm;
  const standing = type === 'fatigue' ? `When raised: ${message}` : message;
  return (
    <p class="message">
      {condition ? standing : `This has cleared. It said: “${message}”`}{' '}
      {hasResponse && (condition || operator !== null) && <span class="muted">{response}</span>}
    </p>
  );
}

/** An alarm that was saved by an older agent has only its last event's note. */
const Notes = ({ alarm: { by, note, notes = note ? [{ by, note }] : [] } }: { alarm: PlacedAlarm }): JSX.Element => (
  <>
    {notes.map((each, index) => (
      <p key={index} class="note">
        {each.by && `${each.by}: `}“{each.note}”
      </p>
    ))}
  </>
);

export function AlarmCard({ alarm, isBrief }: { alarm: PlacedAlarm; isBrief?: boolean }): JSX.Element {
  const { clock, isReadOnly } = useBoard();
  const respond = useContext(RespondContext);
  const { send, isBusy, problem } = useAlarmCommand(alarm);
  const draft = drafts.get(useDraftKey(alarm))?.trim();
  const { type, operator, console, state, since, isStale } = alarm;
  const isWaiting = needsAcknowledgement(state);
  const said = isBrief && !isReadOnly && state === 'unacknowledged' ? '' : stateText(alarm, clock);
  return (
    <li class={`alarm ${isAnnounced(alarm) ? `priority-${alarm.priority}` : ''}`} data-alarm={alarm.alarm}>
      <h3>
        {isAnnounced(alarm) && <AlarmMark alarm={alarm} />}
        <a href={linkTo({ console })}>
          <b>
            <PersonName id={operator} />
          </b>{' '}
          <ConsoleName id={console} />
        </a>
        <span class="title">{alarmTitle(type)}</span>
      </h3>
      <Message alarm={alarm} hasResponse={isWaiting || !isBrief} />
      <Notes alarm={alarm} />
      {draft && <p class="note">Not sent yet: “{draft}”</p>}
      <div class="actions">
        <span class="state">
          {isBrief ? clock.time(Date.parse(since)) : clock.dayAndTime(Date.parse(since))}
          {said && ` · ${said}`}
          {isStale && <b class="last-heard"> · Stale</b>}
        </span>
        {isWaiting && !isReadOnly && (
          <button type="button" class="primary" disabled={isBusy} onClick={() => send('acknowledge')}>
            Acknowledge
          </button>
        )}
        {state === 'shelved' && !isReadOnly && (
          <button type="button" disabled={isBusy} onClick={() => send('unshelve')}>
            Unshelve
          </button>
        )}
        {!isReadOnly && (
          <button type="button" onClick={() => respond(alarm)}>
            Note or shelve
          </button>
        )}
      </div>
      <AlarmEntryButtons alarm={alarm} isBrief={isBrief} />
      {problem}
    </li>
  );
}

export function RespondDialog({ alarm, onClose }: { alarm: PlacedAlarm; onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  const { clock } = useBoard();
  const draftKey = useDraftKey(alarm);
  const [text, setText] = useState(drafts.get(draftKey) ?? '');
  const [onlyNoted, setOnlyNoted] = useState<string>();
  const write = (draft: string): void => {
    drafts.set(draftKey, draft);
    setText(draft);
  };
  const [minutes, setMinutes] = useState(60);
  const { send, isBusy, problem } = useAlarmCommand(alarm, (answer) => {
    write('');
    setOnlyNoted(answer.onlyNoted);
    if (!answer.onlyNoted) close();
  });
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const note = text.replace(/\s+/g, ' ').trim() || undefined;
  const isWaiting = needsAcknowledgement(alarm.state);
  return (
    <dialog ref={dialog} class="panel" aria-labelledby="respond-title" onClose={onClose}>
      <h2 id="respond-title">
        {alarmTitle(alarm.type)}: <PersonName id={alarm.operator} /> <ConsoleName id={alarm.console} />
      </h2>
      <Message alarm={alarm} hasResponse />
      <p role="status">{stateText(alarm, clock)}</p>
      <Notes alarm={alarm} />
      <label>
        Action taken, or the reason to shelve
        <textarea rows={3} maxLength={1000} value={text} onInput={(event) => write(event.currentTarget.value)} />
      </label>
      <p class="muted">It goes in the log and the shift report. Leave out health details.</p>
      {problem}
      {onlyNoted && (
        <p class="problem" role="alert">
          {onlyNoted}
        </p>
      )}
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={isBusy || !(note || isWaiting)}
          onClick={() => send(isWaiting ? 'acknowledge' : 'note', { note })}
        >
          {isWaiting ? 'Acknowledge' : 'Save note'}
        </button>
        {alarm.state === 'shelved' && (
          <button type="button" disabled={isBusy} onClick={() => send('unshelve', { note })}>
            Unshelve
          </button>
        )}
        <button type="button" disabled={isBusy || !note} onClick={() => send('shelve', { note, minutes })}>
          Shelve for
        </button>
        <select aria-label="Shelve for" value={minutes} onChange={(e) => setMinutes(Number(e.currentTarget.value))}>
          {SHELVE_MINUTES.map((choice) => (
            <option key={choice} value={choice}>
              {minutesText(choice)}
            </option>
          ))}
        </select>
        <button type="button" class="last" onClick={close}>
          Close
        </button>
      </div>
    </dialog>
  );
}

export function AlarmList({ title, alarms }: { title: string; alarms: readonly PlacedAlarm[] }): JSX.Element {
  return (
    <section class="alarm-list" aria-label={title}>
      <h2>
        {title} <span class="muted">{alarms.length}</span>
      </h2>
      <ul>
        {alarms.slice(0, MOST_CARDS).map((alarm) => (
          <AlarmCard key={`${alarm.console}/${alarm.alarm}`} alarm={alarm} />
        ))}
        {alarms.length > MOST_CARDS && <li class="muted">and {alarms.length - MOST_CARDS} more, less urgent</li>}
      </ul>
    </section>
  );
}

export function Alarms({ room }: { room: LiveRoom }): JSX.Element {
  const all = alarmsOf(room.tiles);
  const unheard = room.lostSinceMs === null ? room.tiles.filter(({ staleness }) => staleness) : room.tiles;
  return (
    <main class="sheet">
      {unheard.length > 0 && (
        <p class="problem">
          <strong>Incomplete.</strong> Stale consoles: {unheard.length} of {room.tiles.length}. Their alarms are as last
          heard, and new ones would not show.
        </p>
      )}
      <AlarmList title="Alarms" alarms={all.filter(isAnnounced)} />
      <AlarmList title="Shelved" alarms={all.filter(({ state }) => state === 'shelved')} />
      <AlarmList
        title="Notices"
        alarms={all.filter(({ severity, state }) => severity === 'notice' && state !== 'shelved')}
      />
    </main>
  );
}
