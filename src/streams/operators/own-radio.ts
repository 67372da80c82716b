import { defer, filter, type MonoTypeOperatorFunction } from 'rxjs';
import type { AudioEvent } from '../../audio/events.js';
import type { ConsoleState } from '../../site/console/console-state.js';

/** Drops a transmission from an operator's own radio, unless it is that operator alone who should be speaking here. */
export const onlyOwnRadio =
  ({ staffing }: ConsoleState): MonoTypeOperatorFunction<AudioEvent> =>
  (audio$) =>
    defer(() => {
      let isWanted = false;
      return audio$.pipe(
        filter((event) => {
          if (event.kind !== 'audio' || event.operator === undefined) return true;
          if (event.afterGap) {
            const [operator, ...others] = staffing.speakersAt(event.startMs).operators;
            isWanted = operator === event.operator && others.length === 0;
          }
          return isWanted;
        }),
      );
    });
