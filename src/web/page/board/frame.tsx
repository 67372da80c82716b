import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { needsAcknowledgement } from '../../../models/alarm-state.js';
import { DEMO_ENDED, useDemoEnded } from '../shared/demo-end.js';
import { Alarms, RespondContext, RespondDialog } from './alarms.js';
import { CoverRanking } from './cover.js';
import { Detail } from './detail.js';
import { linkTo, useChoice, useRoute } from './hooks.js';
import { type LiveRoom, useBoard } from './live-room.js';
import { AlarmMark, capitalised } from './marks.js';
import { Overview } from './overview.js';
import { Report } from './report.js';
import { useSound } from './sound.js';
import { alarmsOf, isAnnounced, type PlacedAlarm } from './triage.js';
import { hasLearned, useLearning, Voice } from './voice.js';

const WATCHDOG_FED_EVERY_MS = 3000;
const THEMES = ['auto', 'light', 'dark'] as const;
/** The keys 1, 2 and so on open them. */
const VIEWS: readonly { view: string; title: string; show(room: LiveRoom): JSX.Element }[] = [
  { view: 'overview', title: 'Overview', show: (room) => <Overview room={room} /> },
  { view: 'alarms', title: 'Alarms', show: (room) => <Alarms room={room} /> },
  { view: 'cover', title: 'Cover', show: (room) => <CoverRanking room={room} /> },
  { view: 'report', title: 'Report', show: ({ nowMs }) => <Report nowMs={nowMs} /> },
  { view: 'voice', title: 'Voice', show: (room) => <Voice room={room} /> },
];

function onShortcut(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest('input, textarea, select, dialog');
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const view = VIEWS[event.key === 'Escape' ? 0 : Number(event.key) - 1]?.view;
  const target = { '/': 'input[type=search]', t: '.tile', a: '.alarm button' }[event.key];
  if (view) location.hash = linkTo({ view });
  else if (target) document.querySelector<HTMLElement>(target)?.focus();
  else return;
  event.preventDefault();
}

/** What surrounds every view, so that a new alarm or a lost connection shows on all of them. */
export function Frame({ room, onSignOut }: { room: LiveRoom; onSignOut: () => void }): JSX.Element {
  const { site, clock, banner, supervisor, isReadOnly } = useBoard();
  const route = useRoute();
  const [theme, setTheme] = useChoice('theme', THEMES);
  const [responding, setResponding] = useState<PlacedAlarm>();
  const alarms = alarmsOf(room.tiles);
  const announced = alarms.filter(isAnnounced);
  const unacknowledged = announced.filter(({ state }) => needsAcknowledgement(state));
  const waiting = unacknowledged.length;
  const sound = useSound(unacknowledged);
  const hasVoice = hasLearned(useLearning(room));
  const isDetail = route.has('console') || route.has('operator');
  const shown = isDetail ? undefined : (VIEWS.find(({ view }) => view === route.get('view')) ?? VIEWS[0]);
  const listed = VIEWS.filter(({ view }) => view !== 'voice' || hasVoice || view === shown?.view);
  const trouble = useDemoEnded(banner) ? DEMO_ENDED : troubleOf(room, clock.time(room.lostSinceMs ?? 0));
  const title = `${trouble ? '(!) ' : waiting > 0 ? `(${waiting}) ` : ''}${site.id} · Midwatch`;
  useEffect(() => {
    document.title = title;
    document.documentElement.dataset.theme = theme;
  }, [title, theme]);
  useEffect(() => {
    addEventListener('keydown', onShortcut);
    return () => removeEventListener('keydown', onShortcut);
  }, []);
  const isResponded = ({ console, alarm }: PlacedAlarm): boolean =>
    console === responding?.console && alarm === responding.alarm;
  return (
    <RespondContext.Provider value={setResponding}>
      {banner && <p class="banner">{banner}</p>}
      <header class="top">
        <h1>
          Midwatch <span>{site.id}</span>
        </h1>
        <nav aria-label="Views">
          {listed.map(({ view, title: name }, index) => (
            <a
              key={view}
              href={linkTo({ view })}
              aria-current={view === shown?.view ? 'page' : undefined}
              aria-keyshortcuts={`${index + 1}`}
              title={`Key ${index + 1}`}
            >
              {view === 'alarms' && announced[0] && <AlarmMark alarm={announced[0]} />}
              {name}
              {view === 'alarms' && announced[0] && ` (${announced.length})`}
            </a>
          ))}
        </nav>
        <div class="tools">
          {sound.controls}
          {isReadOnly ? <span>Read-only</span> : <a href="/operator">Check-in</a>}
          <select aria-label="Theme" value={theme} onChange={(event) => setTheme(event.currentTarget.value)}>
            {THEMES.map((name) => (
              <option key={name} value={name}>
                {capitalised(name)}
              </option>
            ))}
          </select>
          {supervisor !== null && (
            <button type="button" onClick={onSignOut}>
              Sign out {supervisor}
            </button>
          )}
        </div>
        <time title={site.timezone}>
          <span>{clock.day(room.nowMs)}</span> {clock.time(room.nowMs)}
        </time>
      </header>
      <p class="trouble" role="alert">
        {trouble}
      </p>
      {sound.isBlocked && (
        <p class="problem" role="alert">
          <strong>The browser is blocking the alarm sound.</strong> Click the page, or let this site play sound.
        </p>
      )}
      <p class="spoken" role="status">
        {waiting > 0 && `Alarms not acknowledged: ${waiting}`}
      </p>
      {shown ? shown.show(room) : <Detail room={room} route={route} />}
      {responding && (
        <RespondDialog
          alarm={alarms.find(isResponded) ?? { ...responding, state: 'normal', condition: false }}
          onClose={() => setResponding(undefined)}
        />
      )}
      {/* Updates keep restarting its delay, so it appears if this script hangs or dies. */}
      <p class="watchdog" key={Math.floor(room.uptimeMs / WATCHDOG_FED_EVERY_MS)} aria-hidden="true" />
    </RespondContext.Provider>
  );
}

function troubleOf({ lostSinceMs, brokerProblem, isOverfull }: LiveRoom, lostAt: string): string | undefined {
  if (lostSinceMs !== null) return `No connection to the board's server since ${lostAt}. Nothing here is current.`;
  if (brokerProblem !== null) return `No connection to the broker. Nothing here is current. ${brokerProblem}`;
  return isOverfull ? 'The site has more than 5000 consoles, and some are left out.' : undefined;
}
