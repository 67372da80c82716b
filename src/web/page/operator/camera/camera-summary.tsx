import type { VNode } from 'preact';
import type { CameraView } from '../../../camera/views.js';
import type { SiteClock } from '../../shared/clock.js';
import { useAnswer } from '../requests.js';
import { CAVEAT, LOOK_WORDS, SMILE_WORDS } from './wording.js';

/** The latest result, to stand beside the estimate. Nothing once it is hours old. */
export function CameraSummary({ clock }: { clock: SiteClock }): VNode | null {
  const { answer } = useAnswer<CameraView>('camera/latest');
  if (!answer?.latest || !answer.isCurrent) return null;
  const { timeMs, look, smile, suggestsReactionTest } = answer.latest;
  return (
    <section class="panel" aria-label="Latest camera check-in">
      <p>
        <b>Camera, {clock.time(timeMs)}.</b> {LOOK_WORDS[look]} {SMILE_WORDS[smile]}
        {suggestsReactionTest && ' A reaction test would tell you more.'}
      </p>
      <p class="small muted">{CAVEAT} It is no part of your estimate.</p>
    </section>
  );
}
