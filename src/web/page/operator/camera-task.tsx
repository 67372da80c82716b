import type { VNode } from 'preact';
import type { SiteClock } from '../shared/clock.js';
import { CameraCheckIn } from './camera/camera-check-in.js';
import { ConsentPanel } from './consent-panel.js';

interface ConsentProps {
  readonly isGiven: boolean;
  readonly onChange: () => Promise<void>;
}

export const CameraConsent = ({ isGiven, onChange }: ConsentProps): VNode => (
  <ConsentPanel
    kind="camera"
    title="Use of the camera"
    status={isGiven ? 'On. You have agreed.' : 'Off until you agree.'}
    mayAgree={!isGiven}
    mayWithdraw={isGiven}
    onChange={onChange}
  >
    <p>
      A camera check-in records a few seconds of your face, and only when you start one. The pictures are measured and
      thrown away; only numbers are kept.
    </p>
    <p>
      Only you see the result on these pages, and it never changes your estimate or an alarm. Nothing is inferred about
      identity, age, sex, race or emotion.
    </p>
  </ConsentPanel>
);

export const CameraTask = ({
  clock,
  onReactionTest,
  ...consent
}: ConsentProps & { clock: SiteClock; onReactionTest: () => void }): VNode =>
  consent.isGiven ? <CameraCheckIn clock={clock} onReactionTest={onReactionTest} /> : <CameraConsent {...consent} />;
