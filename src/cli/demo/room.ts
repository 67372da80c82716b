import type { Recording } from '../../audio/recording.js';
import { makeConfig } from '../../config/load-config.js';
import type { Config } from '../../config/schema.js';
import { parseTimeMs } from '../../files/time-text.js';
import { ACTIONS } from '../../models/actions.js';
import { demoFile, nightShift } from './night-shift.js';

export const TIMEZONE = 'America/Chicago';
export const START_MS = parseTimeMs('2027-01-04T18:00', TIMEZONE);
/** The one console with audio, and who sits at it. */
export const HEARD = { console: 'desk-1', operator: 'op-17' };
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri'];
const UNHEARD_CONSOLES = [
  { id: 'desk-2', staffed: [{ from: '14:00', to: '06:00', days: WEEKDAYS }] },
  { id: 'desk-3' },
  { id: 'desk-4', staffed: [{ from: '16:00', to: '08:00', days: WEEKDAYS }] },
];

export interface RoomSetting {
  readonly stateDir: string;
  readonly brokerPort: number;
  readonly webPort: number;
}

export const roomConfig = ({ stateDir, brokerPort, webPort }: RoomSetting): Config =>
  makeConfig({
    site: { id: 'synthetic-demo', timezone: TIMEZONE },
    stateDir,
    // Inside, so that the demo leaves nothing behind.
    withdrawalsDir: `${stateDir}/withdrawals`,
    embeddedBroker: { port: brokerPort },
    web: { port: webPort },
    commands: { allow: [...ACTIONS] },
    roster: { file: demoFile('roster.csv') },
    sleepLog: { file: demoFile('sleep-log.csv') },
    hours: { rules: 'us-pipeline' },
    operators: [
      { id: HEARD.operator, voice: true },
      { id: 'op-22', chronotype: 'evening', napsBeforeFirstNight: true },
    ],
    consoles: [{ id: HEARD.console, audio: { type: 'file', path: demoFile('night-shift.opus') } }, ...UNHEARD_CONSOLES],
  });

/** A console without audio needs only the recording's clock. */
export function roomRecordings(): Recording[] {
  const heard = nightShift(HEARD.console, START_MS);
  return [heard, ...UNHEARD_CONSOLES.map(({ id }) => ({ ...heard, console: id, async *chunks() {} }))];
}
