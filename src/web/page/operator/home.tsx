import type { VNode } from 'preact';
import type { Me } from '../../operator/views.js';
import type { SiteClock } from '../shared/clock.js';
import { CameraSummary } from './camera/camera-summary.js';
import { ConsolePanel } from './console-panel.js';
import { EstimatePanel } from './estimate-panel.js';
import { Problem } from './parts.js';
import { RecentCheckIns } from './recent-check-ins.js';
import type { Session } from './use-session.js';

export type View = 'home' | 'check-in' | 'reaction' | 'camera' | 'data';

/** What the last step has to say on the way home. */
export interface Notice {
  readonly done?: string;
}

interface Props {
  readonly me: Me;
  readonly session: Session;
  readonly clock: SiteClock;
  readonly notice: Notice;
  readonly onOpen: (view: View) => void;
}

export function Home({ me, session, clock, notice, onOpen }: Props): VNode {
  const last = me.lastCheckInMs === null ? '' : `The last was on ${clock.dayAndTime(me.lastCheckInMs)}.`;
  const tasks: [View, string, string][] = [
    ['check-in', 'Check in', last || 'How sleepy you feel, in half a minute.'],
    ['reaction', 'Reaction test', 'Three minutes, on a break only.'],
    ['camera', 'Camera check-in', 'A few seconds, for your eyes only.'],
    ['data', 'Your data', 'Consent, and what is kept.'],
  ];
  // A console's own screen offers that console first, until the person has signed in somewhere.
  const screen = new URLSearchParams(location.search).get('console') ?? undefined;
  const isOffering = screen !== undefined && me.signedInAt.length === 0;
  const consolePanel = (
    <ConsolePanel me={me} session={session} screen={screen} isOffering={isOffering} onSignedIn={() => onOpen('home')} />
  );
  return (
    <main class="home">
      <div class="notices stack">
        {notice.done && (
          <p class="done" role="status">
            {notice.done}
          </p>
        )}
        {!me.isShared && !session.isCutOff && (
          <Problem text="The other machines cannot be reached. What you enter is saved here, and sent when they can. If you are sleepy, tell your supervisor." />
        )}
      </div>
      <div class="stack">
        {isOffering && consolePanel}
        <EstimatePanel me={me} isCutOff={session.isCutOff} clock={clock} />
        {me.offersCamera && me.consent.camera && <CameraSummary clock={clock} />}
      </div>
      <div class="stack">
        <nav class="stack" aria-label="Tasks">
          {tasks
            .filter(([view]) => view !== 'camera' || me.offersCamera)
            .map(([view, title, hint]) => (
              <button
                key={view}
                type="button"
                class={view === 'check-in' ? 'entry primary' : 'entry'}
                onClick={() => onOpen(view)}
              >
                <b>{title}</b>
                <span>{hint}</span>
              </button>
            ))}
        </nav>
        <RecentCheckIns me={me} clock={clock} />
        {!isOffering && consolePanel}
      </div>
    </main>
  );
}
