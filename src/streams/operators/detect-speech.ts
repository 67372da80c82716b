import { concatWith, defer, filter, map, mergeAll, type OperatorFunction, pipe } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import { type Cutter, SpeechFinder } from '../../models/voice/speech-finder.js';
import { type Turn, TurnCutter } from '../../models/voice/turn-cutter.js';
import type { SpeechActivity, SpeechEvent } from '../../models/voice/window.js';
import { WindowBuilder } from '../../models/voice/window-builder.js';

/** A feed fault or the end of the audio closes the open turn. Errors pass through. */
const findSpeech =
  <Piece>(newCutter: () => Cutter<Piece>): OperatorFunction<AudioEvent, Piece | SpeechActivity> =>
  (audio$) =>
    defer(() => {
      // Made when needed, as its buffers would be wasted on a console with no audio.
      let finder: SpeechFinder<Piece> | undefined;
      return audio$.pipe(
        map((event) => {
          finder ??= new SpeechFinder(newCutter());
          return event.kind === 'audio' ? finder.push(event) : finder.flush();
        }),
        // Most chunks give nothing, and an empty list would still cost a subscription.
        filter((found) => found.length > 0),
        mergeAll(),
        concatWith(defer(() => finder?.flush() ?? [])),
      );
    });

/** Finds one person's speech and cuts it into windows. */
export const detectSpeech = (): OperatorFunction<AudioEvent, SpeechEvent> => findSpeech(() => new WindowBuilder());

/** Finds many people's speech and cuts it into turns. */
export const detectTurns = (): OperatorFunction<AudioEvent, Turn> =>
  pipe(
    findSpeech(() => new TurnCutter()),
    filter((event) => event.kind === 'turn'),
  );
