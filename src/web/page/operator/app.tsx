import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SiteView } from '../../operator/views.js';
import { SiteClock } from '../shared/clock.js';
import { DEMO_ENDED, useDemoEnded } from '../shared/demo-end.js';
import { CameraTask } from './camera-task.js';
import { CheckInForm } from './check-in-form.js';
import { Home, type Notice, type View } from './home.js';
import { Problem, Task } from './parts.js';
import { ReactionTest } from './reaction-test.js';
import { useAnswer } from './requests.js';
import { SignIn } from './sign-in.js';
import { useSession } from './use-session.js';
import { YourData } from './your-data.js';

export function App(): VNode {
  const { answer: site, problem } = useAnswer<SiteView>('site');
  if (useDemoEnded(site?.banner ?? null)) return <Problem text={DEMO_ENDED} />;
  return site ? <SitePage site={site} /> : <Problem text={problem} />;
}

function SitePage({ site }: { site: SiteView }): VNode {
  const clock = useMemo(() => new SiteClock(site.zone), [site]);
  const [view, setView] = useState<View>('home');
  const [isTesting, setTesting] = useState(false);
  const [notice, setNotice] = useState<Notice>({});
  const session = useSession(isTesting);
  const { me } = session;
  useEffect(() => scrollTo(0, 0), [view]);

  const open = (next: View, said: Notice = {}): void => {
    setView(next);
    setNotice(said);
    void session.refresh();
  };
  const goHome = (): void => open('home');

  return (
    <>
      {site.banner && <p class="banner">{site.banner}</p>}
      <header class="top">
        <img src="/assets/icon.svg" alt="" />
        <p>
          <b>Midwatch</b> <span class="muted">{site.id}</span>
        </p>
        {me && (
          <>
            <p class="who">
              <b>{me.name}</b> <span class="muted">{clock.time(me.nowMs)}</span>
            </p>
            <button type="button" onClick={() => session.lock('The page is locked. A sign-in at a console stands.')}>
              Lock page
            </button>
          </>
        )}
      </header>
      {!me && !session.isResuming && (
        <SignIn
          farewell={session.farewell}
          onSignedIn={(signedIn) => {
            session.begin(signedIn);
            open('home');
          }}
        />
      )}
      {me && view === 'home' && <Home me={me} session={session} clock={clock} notice={notice} onOpen={open} />}
      {me && view === 'check-in' && (
        <Task title="Check in" onBack={goHome}>
          <CheckInForm nowMs={me.nowMs} clock={clock} onSent={(done) => open('home', { done })} />
        </Task>
      )}
      {me && view === 'reaction' && (
        <Task title="Reaction test" isNarrow onBack={goHome}>
          <ReactionTest onRunning={setTesting} onDone={goHome} />
        </Task>
      )}
      {me && view === 'camera' && (
        <Task title="Camera check-in" isNarrow onBack={goHome}>
          <CameraTask
            clock={clock}
            isGiven={me.consent.camera === true}
            onChange={session.refresh}
            onReactionTest={() => open('reaction')}
          />
        </Task>
      )}
      {me && view === 'data' && (
        <Task title="Your data" onBack={goHome}>
          <YourData me={me} clock={clock} onChange={session.refresh} />
        </Task>
      )}
    </>
  );
}
