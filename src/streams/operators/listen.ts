import { defer, filter, from, map, mergeMap, type ObservableInput, type OperatorFunction, pipe } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import type { EmbedResult } from '../../inference/embedder.js';
import type { Stream } from '../../inference/messages.js';
import type { SpeechEvent, SpeechWindow } from '../../models/voice/window.js';
import type { ConsoleState } from '../../site/console/console-state.js';
import type { Person } from '../../site/people/person.js';
import type { Cue } from './cues.js';
import { startInOrder } from './start-in-order.js';

export type Embed = (samples: Float32Array, stream: Stream) => ObservableInput<EmbedResult>;

interface OperatorWindow {
  readonly speaker: Person;
  readonly window: SpeechWindow;
}

interface EmbeddedWindow {
  readonly speaker: Person;
  readonly window: Omit<SpeechWindow, 'samples'>;
  readonly result: EmbedResult;
}

/** Measures the feed's level, and gives a cue for each of its faults. */
export const watchFeed = (state: ConsoleState): OperatorFunction<AudioEvent, Cue> =>
  pipe(
    filter((event) => {
      state.noteAudio(event);
      return event.kind === 'fault';
    }),
    map(() => ({ kind: 'fault' })),
  );

/** Notes speech, for duty. A window goes further only if one consenting operator should be speaking. */
export const withConsent = ({ hearing, speechWatch }: ConsoleState): OperatorFunction<SpeechEvent, OperatorWindow> =>
  mergeMap((event) => {
    if (event.kind === 'speech') {
      hearing.noteSpeech(event);
      speechWatch.noteSpeech(event.endMs - event.startMs);
    }
    const speaker = event.kind === 'window' && hearing.presumedSpeaker(event);
    return speaker ? [{ speaker, window: event }] : [];
  });

/** The audio ends here. Speech from before a silence of `expiresMs` does not count as the same speaker's. */
export const embedWindows =
  (embed: Embed, console: string, expiresMs: number): OperatorFunction<OperatorWindow, EmbeddedWindow> =>
  (windows$) =>
    defer(() => {
      let lastWindowMs = -Infinity;
      let longSilences = 0;
      return windows$.pipe(
        startInOrder(({ speaker, window: { samples, ...window } }) => {
          if (Math.abs(window.endMs - lastWindowMs) > expiresMs) longSilences++;
          lastWindowMs = window.endMs;
          const result$ = from(embed(samples, { console, speaker: `${longSilences} ${speaker.id}` }));
          return result$.pipe(map((result) => ({ speaker, window, result })));
        }),
      );
    });

/** Adds each window to the operator's voice, unless the evidence so far says that somebody else is speaking. */
export const checkSpeaker = (state: ConsoleState): OperatorFunction<EmbeddedWindow, Cue> =>
  map(({ speaker, window, result }) => {
    state.hearing.noteWindow(speaker, { ...window, embedding: state.noteEmbedding(result) });
    return { kind: 'window' };
  });
