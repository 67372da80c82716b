import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ConsoleAction, ConsoleChoice, ConsoleOutcome, Me } from '../../operator/views.js';
import { consoleName } from './console-name.js';
import { Problem } from './parts.js';
import { ask, useAction, useAnswer } from './requests.js';
import type { Session } from './use-session.js';

interface Props {
  readonly me: Me;
  readonly session: Session;
  /** The console whose screen this is. */
  readonly screen: string | undefined;
  /** Shows the choice of console unasked. */
  readonly isOffering: boolean;
  readonly onSignedIn: () => void;
}

/** Signing in at a console is always a choice, so that a look at the page from the break room relieves nobody. */
export function ConsolePanel({ me, session, screen, isOffering, onSignedIn }: Props): VNode {
  const { isBusy, problem, run } = useAction();
  const [isMoving, setMoving] = useState(false);
  const [foundTaken, setFoundTaken] = useState<string>();
  const consoles = me.estimates.map(({ console }) => console);
  const nameOf = (console: string): string => consoleName(me, console);
  const isChoosing = consoles.length === 0 || isMoving || isOffering;

  const signOut = async (console: string): Promise<void> => {
    await ask('console', { console, action: 'sign-out' });
    if (consoles.length > 1) await session.refresh();
    else session.lock(`You are signed out of ${nameOf(console)}. Get home safely.`);
  };
  const signIn = async (console: string, action: ConsoleAction): Promise<void> => {
    const { isTaken } = await ask<ConsoleOutcome>('console', { console, action });
    setFoundTaken(isTaken ? console : undefined);
    if (isTaken) return;
    setMoving(false);
    onSignedIn();
  };

  return (
    <section class="panel stack" aria-label="Console">
      <h2>{consoles.length > 0 ? `You are at ${consoles.map(nameOf).join(' and ')}` : 'You are not at a console'}</h2>
      {isChoosing && (
        <ConsolePicker
          wanted={screen}
          nameOf={nameOf}
          foundTaken={foundTaken}
          isBusy={isBusy}
          onPick={(console, action) => run(() => signIn(console, action))}
        />
      )}
      {consoles.length > 0 && (
        <>
          <p class="muted">Stay signed in for a break. Sign out when you go off duty.</p>
          <div class="row">
            {consoles.map((console) => (
              <button key={console} type="button" disabled={isBusy} onClick={() => run(() => signOut(console))}>
                Sign out of {nameOf(console)}
              </button>
            ))}
            {!isChoosing && (
              <button type="button" onClick={() => setMoving(true)}>
                Change console
              </button>
            )}
          </div>
        </>
      )}
      <Problem text={problem} />
    </section>
  );
}

function ConsolePicker(props: {
  wanted: string | undefined;
  nameOf: (console: string) => string;
  /** Where the agent has refused a sign-in, because somebody had just arrived. */
  foundTaken: string | undefined;
  isBusy: boolean;
  onPick: (console: string, action: ConsoleAction) => void;
}): VNode {
  const [chosen, setChosen] = useState(props.wanted ?? '');
  const { answer: choices, problem } = useAnswer<ConsoleChoice[]>('consoles', chosen);
  const isTaken = chosen === props.foundTaken || choices?.find(({ id }) => id === chosen)?.isTakenByAnother;
  const button = (action: ConsoleAction, label: string): VNode => (
    <button
      key={action}
      type="button"
      disabled={props.isBusy || chosen === ''}
      onClick={() => props.onPick(chosen, action)}
    >
      {label}
    </button>
  );
  if (choices?.length === 0) return <p class="muted">No console has reported yet.</p>;
  return (
    <>
      <div class="row">
        <select aria-label="Choose a console" value={chosen} onChange={(event) => setChosen(event.currentTarget.value)}>
          <option value="">Choose a console</option>
          {choices?.map(({ id }) => (
            <option key={id} value={id}>
              {props.nameOf(id)}
            </option>
          ))}
        </select>
        {isTaken ? button('take-over', 'Take over') : button('sign-in', 'Sign in there')}
        {isTaken && button('join', 'Join')}
      </div>
      {isTaken && (
        <p class="muted">
          Someone is at {props.nameOf(chosen)}. Take over to relieve them, or join to work beside them.
        </p>
      )}
      <Problem text={problem} />
    </>
  );
}
