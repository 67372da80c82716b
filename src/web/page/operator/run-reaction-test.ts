import { PVT_B } from '../../../models/check-in/reaction-test.js';
import { clamp } from '../../../models/clamp.js';

const DEVICE_KEY = 'midwatch-device';
/** Three frames at 60 Hz. A screen that saves power at 30 Hz still passes. */
const LATE_FRAME_MS = 50;
/** A frame is on the screen by then, or those behind it have been held up. */
const PAINTED_WITHIN_MS = 100;
/** About a fifth of a test's trials. */
const MOST_SPOILED_TRIALS = 12;

export interface FinishedTest {
  readonly device: string;
  readonly responsesMs: readonly number[];
}

/** Browsers and inputs differ by tens of milliseconds, so each pair has its own record. */
function deviceName(inputs: readonly string[]): string {
  const browser = localStorage.getItem(DEVICE_KEY) ?? crypto.randomUUID().slice(0, 8);
  localStorage.setItem(DEVICE_KEY, browser);
  const uses = (input: string): number => inputs.filter((used) => used === input).length;
  const [mostUsed = 'none'] = inputs.toSorted((a, b) => uses(b) - uses(a));
  return `${browser}:${mostUsed}`;
}

/**
 * Runs the test in `counter` until it is over or `signal` aborts. It writes to the element directly, so that nothing
 * comes between a frame and its stimulus, and times each press by the event's own stamp.
 * A trial is dropped if a frame was late as it began or ended. Late frames in between change no time, and counting them
 * would drop more lapses than quick answers.
 */
export function runReactionTest(
  counter: HTMLElement,
  signal: AbortSignal,
  onEnd: (test: FinishedTest | 'too busy') => void,
): void {
  const responsesMs: number[] = [];
  const inputs: string[] = [];
  const endMs = performance.now() + PVT_B.lengthMs;
  let [dueMs, feedbackEndMs] = [0, 0];
  let onsetMs: number | undefined;
  let [lastFrameMs, lastStallEndMs, spoiledTrials] = [performance.now(), -Infinity, 0];
  let isOnsetLate = false;

  const show = (phase: string, text: string): void => {
    counter.dataset.phase = phase;
    counter.textContent = text;
  };
  const wait = (fromMs: number, feedback: string): void => {
    onsetMs = undefined;
    feedbackEndMs = fromMs + PVT_B.feedbackMs;
    dueMs = fromMs + PVT_B.shortestWaitMs + Math.random() * (PVT_B.longestWaitMs - PVT_B.shortestWaitMs);
    show('feedback', feedback);
  };
  /** Goes by the clock, since a frame's own stamp hides a callback that ran late. */
  const noteStall = (): void => {
    if (performance.now() - lastFrameMs <= LATE_FRAME_MS) return;
    lastStallEndMs = performance.now();
    if (onsetMs !== undefined && lastFrameMs - onsetMs < PAINTED_WITHIN_MS) isOnsetLate = true;
  };
  const endTrial = (atMs: number, responseMs: number, feedback: string): void => {
    const isSpoiled = onsetMs !== undefined && (isOnsetLate || atMs - lastStallEndMs < LATE_FRAME_MS);
    if (isSpoiled) spoiledTrials++;
    else responsesMs.push(responseMs);
    isOnsetLate = false;
    wait(atMs, isSpoiled ? 'Skipped' : feedback);
  };
  const press = ({ timeStamp }: Event, input: string): void => {
    const responseMs = clamp(Math.round(timeStamp - (onsetMs ?? timeStamp)), 0, PVT_B.timeoutMs);
    // A second finger, or a switch that bounces.
    if (onsetMs === undefined && timeStamp < feedbackEndMs - PVT_B.feedbackMs + PVT_B.falseStartBelowMs) return;
    noteStall();
    inputs.push(input);
    endTrial(timeStamp, responseMs, responseMs < PVT_B.falseStartBelowMs ? 'Too soon' : String(responseMs));
  };
  const frame = (nowMs: number): void => {
    if (signal.aborted) return;
    noteStall();
    lastFrameMs = nowMs;
    if (spoiledTrials > MOST_SPOILED_TRIALS || (onsetMs === undefined && nowMs >= endMs)) {
      const isTooBusy = spoiledTrials > Math.min(MOST_SPOILED_TRIALS, responsesMs.length / 4);
      onEnd(isTooBusy ? 'too busy' : { device: deviceName(inputs), responsesMs });
      return;
    }
    if (onsetMs !== undefined && nowMs - onsetMs >= PVT_B.timeoutMs) endTrial(nowMs, PVT_B.timeoutMs, 'Missed');
    else if (nowMs >= dueMs) {
      onsetMs ??= nowMs;
      show('stimulus', String(Math.round(nowMs - onsetMs)));
    } else if (nowMs >= feedbackEndMs && counter.dataset.phase !== 'waiting') show('waiting', '');
    requestAnimationFrame(frame);
  };

  addEventListener(
    'keydown',
    (event) => {
      if (event.code !== 'Space') return;
      event.preventDefault();
      if (!event.repeat) press(event, 'key');
    },
    { signal },
  );
  addEventListener('pointerdown', (event) => press(event, event.pointerType || 'pointer'), { signal });
  wait(performance.now(), 'Ready');
  requestAnimationFrame(frame);
}
