import { defer, forkJoin, from, map, mergeMap, type Observable, type OperatorFunction, of } from 'rxjs';
import { FRAME_SAMPLES } from '../../models/voice/frame-analyser.js';
import { asWindow, type Turn, type TurnPart } from '../../models/voice/turn-cutter.js';
import type { SpeechWindow } from '../../models/voice/window.js';
import { WindowBuilder } from '../../models/voice/window-builder.js';
import type { ConsoleState } from '../../site/console/console-state.js';
import type { Attribution } from '../../site/console/hearing.js';
import type { Embed } from './listen.js';
import { startInOrder } from './start-in-order.js';

interface AttributedTurn {
  readonly turn: Turn;
  /** Undefined if none of it is an enrolled operator's. */
  readonly attribution?: Attribution;
}

/** Says whose each turn is. While no enrolled operator should be there, no turn goes to the encoder. */
export function attributeTurns(state: ConsoleState, embed: Embed): OperatorFunction<Turn, AttributedTurn> {
  const { hearing, settings } = state;
  const embedPart = (part: TurnPart): Observable<Float32Array | null> => {
    const samples = asWindow(part);
    if (!samples) return of(null);
    return from(embed(samples, { console: settings.id, speaker: '' })).pipe(
      map((result) => state.noteEmbedding(result)),
    );
  };
  return startInOrder((turn): Observable<AttributedTurn> => {
    state.speechWatch.noteSpeech(turn.endMs - turn.startMs);
    if (hearing.enrolledAt(turn.startMs).length === 0) return of({ turn });
    return forkJoin(turn.parts.map(embedPart)).pipe(
      map((embeddings) => ({ turn, attribution: hearing.attribute(turn, embeddings) })),
    );
  });
}

/** Joins an operator's turns into windows, and drops everybody else's. */
export const joinOperatorsTurns = (): OperatorFunction<AttributedTurn, SpeechWindow> => (turns$) =>
  defer(() => {
    let joining: { operator: string; builder: WindowBuilder } | undefined;
    // Where a part was dropped is a join, not a pause in the operator's speech.
    let dropped = 0;
    const join = ({ frames, samples }: TurnPart, operator: string | undefined): SpeechWindow[] => {
      if (operator === undefined) {
        dropped++;
        return [];
      }
      if (joining?.operator !== operator) joining = { operator, builder: new WindowBuilder() };
      const { builder } = joining;
      return frames.flatMap((frame, i) => {
        const block = samples.subarray(i * FRAME_SAMPLES, (i + 1) * FRAME_SAMPLES);
        return builder.add({ ...frame, turn: frame.turn + dropped }, block) ?? [];
      });
    };
    return turns$.pipe(
      mergeMap(({ turn, attribution }) =>
        turn.parts.flatMap((part, i) => join(part, attribution?.kept[i] ? attribution.person.id : undefined)),
      ),
    );
  });
