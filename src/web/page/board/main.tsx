import type { JSX } from 'preact';
import { useCallback, useEffect, useState } from 'preact/hooks';
import type { Setup } from '../../board/view.js';
import { ApiError, api } from '../shared/api.js';
import { SiteClock } from '../shared/clock.js';
import { signOut } from '../shared/sign-out.js';
import { startPage } from '../shared/start-page.js';
import { Entries } from './entries.js';
import { Frame } from './frame.js';
import { type Board, BoardContext, DirectoryContext, useLiveRoom } from './live-room.js';

const RETRY_MS = 2000;

function App(): JSX.Element {
  const [state, setState] = useState<{ board?: Board; refusal?: ApiError }>({});
  const load = useCallback(() => {
    setState({});
    api<Setup>('/api/setup').then(
      (setup) => setState({ board: { ...setup, clock: new SiteClock(setup.zone) } }),
      (refusal: ApiError) => {
        setState({ refusal });
        if (refusal.status !== 401) setTimeout(load, RETRY_MS);
      },
    );
  }, []);
  useEffect(load, [load]);
  const leave = (): void => {
    signOut('supervisor');
    setState({ refusal: new ApiError('You are signed out.', 401) });
  };
  if (state.refusal?.status === 401) return <SignIn reason={state.refusal.message} onSignedIn={load} />;
  if (!state.board) return <main class="empty">{state.refusal?.message ?? 'Connecting…'}</main>;
  return (
    <BoardContext.Provider value={state.board}>
      <Live onSignedOut={load} onSignOut={leave} />
    </BoardContext.Provider>
  );
}

function Live({ onSignedOut, onSignOut }: { onSignedOut: () => void; onSignOut: () => void }): JSX.Element {
  const room = useLiveRoom(onSignedOut);
  if (!room) return <main class="empty">Connecting…</main>;
  return (
    <DirectoryContext.Provider value={room.directory}>
      <Entries room={room}>
        <Frame room={room} onSignOut={onSignOut} />
      </Entries>
    </DirectoryContext.Provider>
  );
}

function SignIn({ reason, onSignedIn }: { reason: string; onSignedIn: () => void }): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const fields = Object.fromEntries(new FormData(event.target as HTMLFormElement) as never);
    api('/api/sign-in', fields).then(onSignedIn, (error: Error) => setProblem(error.message));
  };
  return (
    <main class="empty">
      <form class="panel sign-in" onSubmit={submit}>
        <h1>Midwatch board</h1>
        <p>{reason}</p>
        <label>
          Name <input name="id" autocomplete="username" autocapitalize="none" required />
        </label>
        <label>
          Password <input name="password" type="password" autocomplete="current-password" required />
        </label>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <button type="submit" class="primary">
          Sign in
        </button>
        <a href="/operator">Operators check in here</a>
      </form>
    </main>
  );
}

startPage(<App />);
