import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useChoice } from './hooks.js';
import type { PlacedAlarm } from './triage.js';

const REPEAT_EVERY_SECONDS = 4;
const BEEP_SECONDS = 0.16;
const PITCH_HZ = 880;
const BEEPS = { high: 3, medium: 2, low: 1 };

export const alarmKey = ({ console, alarm, since }: PlacedAlarm): string => `${console} ${alarm} ${since}`;

/** One round of beeps and the silence after it. It is looped, because a hidden tab's timers run late. */
function beeping(audio: AudioContext, beeps: number): AudioBufferSourceNode {
  const { sampleRate } = audio;
  const buffer = audio.createBuffer(1, REPEAT_EVERY_SECONDS * sampleRate, sampleRate);
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < 2 * beeps * BEEP_SECONDS * sampleRate; index++) {
    const seconds = index / sampleRate;
    const swell = Math.max(0, Math.sin((Math.PI * seconds) / BEEP_SECONDS));
    samples[index] = 0.4 * swell * Math.sin(2 * Math.PI * PITCH_HZ * seconds);
  }
  return new AudioBufferSourceNode(audio, { buffer, loop: true });
}

/** Sounds while any of `waiting`, the most urgent first, has not been silenced in this browser. */
export function useSound(waiting: readonly PlacedAlarm[]): { controls: JSX.Element; isBlocked: boolean } {
  const [choice, choose] = useChoice('sound', ['off', 'on']);
  const [audio, setAudio] = useState<AudioContext>();
  const [isRunning, setRunning] = useState(true);
  const [silenced, setSilenced] = useState<readonly string[]>([]);
  const isOn = choice === 'on';
  const due = isOn ? waiting.find((alarm) => !silenced.includes(alarmKey(alarm))) : undefined;
  const beeps = due ? BEEPS[due.priority] : 0;

  // One that waits again, as after shelving, sounds again.
  const stillSilenced = silenced.filter((key) => waiting.some((alarm) => alarmKey(alarm) === key));
  useEffect(() => setSilenced(stillSilenced), [stillSilenced.length]);

  useEffect(() => {
    if (!isOn) return;
    const context = new AudioContext();
    const listening = new AbortController();
    const follow = (): void => setRunning(context.state === 'running');
    // It takes a moment to start even where it may.
    const timer = setTimeout(follow, 500);
    context.addEventListener('statechange', follow, listening);
    for (const type of ['click', 'keydown']) addEventListener(type, () => void context.resume(), listening);
    setAudio(context);
    return () => {
      clearTimeout(timer);
      listening.abort();
      setAudio(undefined);
      setRunning(true);
      void context.close();
    };
  }, [isOn]);

  useEffect(() => {
    if (!audio || beeps === 0) return;
    const source = beeping(audio, beeps);
    source.connect(audio.destination);
    source.start();
    return () => source.stop();
  }, [audio, beeps]);

  const controls = (
    <>
      {due && isRunning && (
        <button type="button" onClick={() => setSilenced(waiting.map(alarmKey))}>
          Silence
        </button>
      )}
      <label class="sound">
        <input type="checkbox" checked={isOn} onChange={() => choose(isOn ? 'off' : 'on')} /> Sound
      </label>
    </>
  );
  return { controls, isBlocked: isOn && !isRunning };
}
