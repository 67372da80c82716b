import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { PVT_B, scoreReactionTest } from '../../../models/check-in/reaction-test.js';
import type { ReactionComparison } from '../../operator/views.js';
import { Problem } from './parts.js';
import { useAction, useCheckIn } from './requests.js';
import { type FinishedTest, runReactionTest } from './run-reaction-test.js';

const VERDICTS = {
  slower: 'Slower than usual for you. Consider a break.',
  usual: 'About usual for you.',
  faster: 'Faster than usual for you.',
};

const ENDINGS = {
  stopped: 'The test was stopped, and nothing was saved.',
  'too busy':
    'This device was too busy to time you, so nothing was saved. Close other programs, or use another device.',
};
type Ending = keyof typeof ENDINGS | FinishedTest;

/** The time that goes with a mean response speed. */
export const typicalTime = (speed: number): string => `${Math.round(1000 / speed)} ms`;

interface Props {
  readonly onRunning: (isRunning: boolean) => void;
  readonly onDone: () => void;
}

export function ReactionTest({ onRunning, onDone }: Props): VNode {
  const [state, setState] = useState<'ready' | 'running' | Ending>('ready');
  if (state === 'running') return <Stage onRunning={onRunning} onEnd={setState} />;
  if (typeof state === 'object') return <Result test={state} onDone={onDone} />;
  return (
    <section class="panel stack">
      {state !== 'ready' && <Problem text={ENDINGS[state]} />}
      <h2>Only on a break, never while you are controlling</h2>
      <ol class="steps">
        <li>Watch the box for three minutes.</li>
        <li>When a yellow counter appears in it, tap the screen or press the space bar as fast as you can.</li>
        <li>Do not guess: a press before the counter counts against you.</li>
      </ol>
      <p class="note">
        <b>A slow result can raise the estimate that your supervisor sees, and can set off an alarm.</b> The result
        itself is not shown to them. It is compared only with your own tests on this device, so press the same way each
        time.
      </p>
      <button type="button" class="primary large" onClick={() => setState('running')}>
        Start the test
      </button>
    </section>
  );
}

function Stage({ onRunning, onEnd }: Pick<Props, 'onRunning'> & { onEnd: (ending: Ending) => void }): VNode {
  const counter = useRef<HTMLDivElement>(null);
  const stop = (): void => onEnd('stopped');
  useLayoutEffect(() => {
    const running = new AbortController();
    const { signal } = running;
    // A page that is hidden or behind another would score the person's absence as lapses.
    addEventListener('blur', stop, { signal });
    document.addEventListener('visibilitychange', stop, { signal });
    addEventListener('keydown', ({ key }) => key === 'Escape' && stop(), { signal });
    if (counter.current) runReactionTest(counter.current, signal, onEnd);
    onRunning(true);
    return () => {
      running.abort();
      onRunning(false);
    };
  }, []);
  return (
    <div class="stage">
      <div class="counter" ref={counter} />
      <button type="button" onClick={stop}>
        Stop the test (Esc)
      </button>
    </div>
  );
}

function Result({ test, onDone }: { test: FinishedTest; onDone: () => void }): VNode {
  const score = scoreReactionTest(test.responsesMs);
  const [comparison, setComparison] = useState<ReactionComparison | null>(null);
  const send = useCheckIn({ reaction: test });
  const { isBusy, problem, run } = useAction();
  if (!score) return <Problem text="Most presses came before the counter, so this test cannot be scored." />;
  const save = async (): Promise<void> => setComparison((await send()).comparison);
  return (
    <section class="panel stack">
      <h2>Your result</h2>
      <dl class="figures">
        <div>
          <dt>Typical time</dt>
          <dd>{typicalTime(score.meanSpeed)}</dd>
        </div>
        <div>
          <dt>Lapses</dt>
          <dd>
            {score.lapses} of {score.validStimuli}
          </dd>
        </div>
        <div>
          <dt>Too soon</dt>
          <dd>{score.falseStarts}</dd>
        </div>
      </dl>
      <p class="muted small">A lapse is {PVT_B.lapseFromMs} ms or more. Touch screens add to every time.</p>
      <Problem text={problem} />
      {comparison ? (
        <>
          <p class="done" role="status">
            Saved. {comparisonText(comparison)}
          </p>
          <button type="button" class="primary large" onClick={onDone}>
            Done
          </button>
        </>
      ) : (
        <>
          <button type="button" class="primary large" disabled={isBusy} onClick={() => run(save)}>
            Save the result
          </button>
          <button type="button" onClick={onDone}>
            I was interrupted: discard it
          </button>
        </>
      )}
    </section>
  );
}

function comparisonText({ verdict, usualSpeed, testsNeeded }: ReactionComparison): string {
  if (verdict && usualSpeed)
    return `${VERDICTS[verdict]} Your usual time on this device is ${typicalTime(usualSpeed)}.`;
  const when = testsNeeded > 1 ? `after ${testsNeeded - 1} more` : 'from the next one';
  return `Your tests on this device will be compared with each other ${when}.`;
}
