import { merge, type Observable, type OperatorFunction, pipe, type Timestamp } from 'rxjs';
import type { AudioEvent } from '../audio/events.js';
import type { EmbedderStatus } from '../inference/embedder.js';
import type { CommandDelivery } from '../messages/command.js';
import type { ConsoleMessage, DeliveryCounts } from '../messages/console.js';
import type { SpeechEvent } from '../models/voice/window.js';
import type { Desk } from '../site/parts.js';
import type { Tick } from '../site/tick.js';
import { countHeartbeats, raiseAlarms, remember, whoIsOnDuty } from './operators/assess.js';
import { cadence } from './operators/cadence.js';
import { contain } from './operators/contain.js';
import { keepTime, obey, watchEncoder } from './operators/cues.js';
import { detectSpeech, detectTurns } from './operators/detect-speech.js';
import { alongWith, fanOut } from './operators/fan-out.js';
import { joinWithSchedule } from './operators/join-with-schedule.js';
import { checkSpeaker, type Embed, embedWindows, watchFeed, withConsent } from './operators/listen.js';
import { normalise } from './operators/normalise.js';
import { onlyOwnRadio } from './operators/own-radio.js';
import {
  alarmChanges,
  commandedAlarmChanges,
  crews,
  estimates,
  forecasts,
  health,
  publishEach,
  replies,
} from './operators/reports.js';
import { attributeTurns, joinOperatorsTurns } from './operators/share-channel.js';
import { smooth } from './operators/smooth.js';

export interface ConsoleInputs {
  readonly audio$: Observable<AudioEvent>;
  readonly ticks$: Observable<Tick>;
}

/** What a console takes from the rest of the agent. */
export interface AgentLinks {
  readonly commands$: Observable<Timestamp<CommandDelivery>>;
  readonly encoder$: Observable<EmbedderStatus>;
  readonly embed: Embed;
  readonly deliveryCounts: () => DeliveryCounts;
  /** In place of the speech detector, for speech that has been measured already. */
  readonly findSpeech?: OperatorFunction<AudioEvent, SpeechEvent>;
}

/**
 * One console, from audio and time to its messages. It never errors: a part that fails shows as a fault and starts
 * again while the rest carries on. When the audio and the ticks have ended, it gives a last estimate and completes.
 */
export function consolePipeline(
  { audio$, ticks$ }: ConsoleInputs,
  { state, alarms, gate, speechExpiresMs }: Desk,
  { commands$, encoder$, embed, deliveryCounts, findSpeech }: AgentLinks,
): Observable<ConsoleMessage> {
  const windows: OperatorFunction<AudioEvent, SpeechEvent> = state.hearing.isShared
    ? pipe(detectTurns(), attributeTurns(state, embed), joinOperatorsTurns())
    : detectSpeech();
  const voice = pipe(
    findSpeech ?? windows,
    withConsent(state),
    embedWindows(embed, state.settings.id, speechExpiresMs),
    checkSpeaker(state),
  );

  // Whatever may call for a message: time, speech, a fault or a command.
  const time$ = ticks$.pipe(keepTime(state), contain(state));
  const heard$ = audio$.pipe(onlyOwnRadio(state), fanOut(watchFeed(state), voice), contain(state));
  const encoderFault$ = encoder$.pipe(watchEncoder(state), contain(state));
  const obeyed$ = commands$.pipe(obey(state, gate), contain(state));
  const cues$ = merge(time$, heard$).pipe(alongWith(encoderFault$, obeyed$));

  const fatigue = pipe(
    cadence(),
    whoIsOnDuty(state),
    smooth(),
    normalise(),
    joinWithSchedule(),
    remember(),
    raiseAlarms(alarms),
    contain(state),
    countHeartbeats(),
  );
  const reportFatigue = pipe(fatigue, publishEach(state, estimates(), alarmChanges(), crews(), forecasts(state)));

  return cues$.pipe(
    publishEach(
      state,
      commandedAlarmChanges(state.settings.id),
      reportFatigue,
      health(state, deliveryCounts),
      replies(),
    ),
  );
}
