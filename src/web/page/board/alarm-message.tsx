import { createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { MS_PER_MINUTE } from '../../../models/time.js';
import type { LatestHours } from '../../board/view.js';
import { useEntriesVersion } from './entries.js';
import { useFetched } from './hooks.js';
import { type LiveRoom, liveAgents } from './live-room.js';
import { alarmsOf, type PlacedAlarm } from './triage.js';

/** An alarm keeps the words that it was raised with, and in these they hold a figure that moves. */
const WITH_FIGURES = ['hours', 'fatigue'];

export const HoursContext = createContext<LatestHours>({});

/** One question a minute for all hours alarms, and none without one. */
export function useLatestHours(room: LiveRoom): LatestHours {
  const standing = alarmsOf(room.tiles).flatMap(({ type, condition, alarm }) =>
    type === 'hours' && condition ? alarm : [],
  );
  const version = `${Math.floor(room.nowMs / MS_PER_MINUTE)} ${standing.sort()} ${liveAgents(room)} ${useEntriesVersion()}`;
  return useFetched<LatestHours>(standing.length > 0 ? '/api/latest-hours' : undefined, version).result ?? {};
}

/** What is no longer so is quoted, and asks for no repair. A person may still need a word. */
export function Message({ alarm, hasResponse }: { alarm: PlacedAlarm; hasResponse: boolean }): JSX.Element {
  const { type, condition, message, response, operator } = alarm;
  const latest = useContext(HoursContext)[alarm.alarm] ?? message;
  const standing = WITH_FIGURES.includes(type) && latest === message ? `When raised: ${message}` : latest;
  return (
    <p class="message">
      {condition ? standing : `This has cleared. It said: “${message}”`}{' '}
      {hasResponse && (condition || operator !== null) && <span class="muted">{response}</span>}
    </p>
  );
}
