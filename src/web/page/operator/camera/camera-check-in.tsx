import type { VNode } from 'preact';
import { useCallback, useState } from 'preact/hooks';
import { messageOf } from '../../../../errors.js';
import type { CameraView, CheckInAnswer } from '../../../camera/views.js';
import type { SiteClock } from '../../shared/clock.js';
import { Problem } from '../parts.js';
import { useAnswer } from '../requests.js';
import { Recorder } from './recorder.js';
import { Details, Verdict } from './result.js';

const GIVE_UP_MS = 170_000;

type Step =
  | { readonly name: 'recording' | 'analysing' }
  | {
      readonly name: 'resting';
      readonly view?: CameraView;
      readonly problem?: string;
      readonly suggestsTest?: boolean;
    };

async function send(form: FormData): Promise<Step> {
  const request = { method: 'POST', body: form, signal: AbortSignal.timeout(GIVE_UP_MS) };
  const answer: CheckInAnswer | { error: string } = await fetch('/operator/api/camera/check-in', request)
    .then((response) => response.json())
    .catch((error) => ({
      error: `The server did not answer (${messageOf(error)}). Check the connection and try again.`,
    }));
  if ('view' in answer) return { name: 'resting', view: answer.view };
  if ('error' in answer) return { name: 'resting', problem: answer.error };
  return { name: 'resting', problem: answer.advice, suggestsTest: answer.suggestsReactionTest };
}

/** For someone who has consented. */
export function CameraCheckIn({ clock, onReactionTest }: { clock: SiteClock; onReactionTest: () => void }): VNode {
  const stored = useAnswer<CameraView>('camera/latest');
  const [step, setStep] = useState<Step>({ name: 'resting' });
  const onProblem = useCallback((problem: string) => setStep({ name: 'resting', problem }), []);
  const onRecorded = async (form: FormData): Promise<void> => {
    setStep({ name: 'analysing' });
    setStep(await send(form));
  };

  if (step.name === 'recording') return <Recorder onRecorded={onRecorded} onProblem={onProblem} />;
  if (step.name !== 'resting') {
    return (
      <p class="panel" role="status">
        The camera is off. Measuring takes a few seconds, and then the pictures are thrown away.
      </p>
    );
  }
  const view = step.view ?? stored.answer;
  if (!view || view.unavailable) return <Problem text={view?.unavailable ?? stored.problem} />;
  // An older result must not pass for that of a try which failed.
  const latest = step.problem === undefined ? view.latest : null;
  return (
    <>
      <Problem text={step.problem} />
      {latest && <Verdict latest={latest} clock={clock} />}
      {!latest && !step.problem && <p>You relax your face for a few seconds, then smile. No picture is kept.</p>}
      <div class="row">
        {(step.suggestsTest || (view.isCurrent && latest?.suggestsReactionTest)) && (
          <button type="button" class="primary large" onClick={onReactionTest}>
            Take a reaction test, which tells you more
          </button>
        )}
        <button type="button" class="large" onClick={() => setStep({ name: 'recording' })}>
          {step.problem ? 'Try again' : 'Turn on the camera'}
        </button>
      </div>
      {latest && <Details latest={latest} clock={clock} />}
    </>
  );
}
