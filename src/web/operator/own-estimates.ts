import { isSamePerson } from '../../models/names.js';
import type { ConsoleWatch } from '../live/console-watch.js';
import type { Payloads } from '../live/payloads.js';
import type { Room } from '../live/room.js';
import type { ConsoleChoice, OwnEstimate } from './views.js';

type Person = Payloads['crew']['people'][number];

const peopleAt = ({ people }: ConsoleWatch): Person[] => people.filter(({ operator }) => operator !== null);

/** Where the person is, with their id as that console's agent spells it. */
export const placesOf = (room: Room, operator: string): { watch: ConsoleWatch; person: Person }[] =>
  [...room.consoles.values()].flatMap((watch) =>
    peopleAt(watch)
      .filter((person) => isSamePerson(operator, person.operator))
      .map((person) => ({ watch, person })),
  );

/** Picks out what is this person's, and nothing of anyone who shares their console. */
export function ownEstimates(room: Room, operator: string): OwnEstimate[] {
  const estimates = placesOf(room, operator).map(({ watch, person }): OwnEstimate => {
    const { level, kss, kssLow, kssHigh, reasons } = person;
    const own = (isSamePerson(operator, watch.estimate?.operator) && watch.estimate) || null;
    const forecast = isSamePerson(operator, watch.forecast?.operator) ? watch.forecast : undefined;
    const points = forecast?.points ?? [];
    // One that is shelved or held is out of the supervisor's sight, and nobody must count on it to bring help.
    const alarms = (watch.alarms?.alarms ?? []).filter(
      (alarm) => isSamePerson(operator, alarm.operator) && alarm.state !== 'shelved' && alarm.state !== 'suppressed',
    );
    return {
      console: watch.id,
      isStale: watch.staleness !== undefined,
      level,
      kss,
      kssLow,
      kssHigh,
      reasons,
      detail: own && {
        scheduleKss: own.scheduleKss,
        checkInAdjustment: own.checkInAdjustment,
        voiceAdjustment: own.voiceAdjustment,
        voiceState: own.voiceState,
      },
      forecast: points.map(({ time, onDuty, kss, level }) => ({ timeMs: Date.parse(time), onDuty, kss, level })),
      shiftEnd: forecast?.shiftEnd ?? null,
      alarms: alarms.map(({ message }) => message),
    };
  });
  return estimates.sort((a, b) => Number(a.isStale) - Number(b.isStale) || (b.kss ?? 0) - (a.kss ?? 0));
}

export const consoleChoices = (room: Room, operator: string): ConsoleChoice[] =>
  [...room.consoles.values()]
    .map((watch) => ({
      id: watch.id,
      isTakenByAnother: peopleAt(watch).some((at) => !isSamePerson(operator, at.operator)),
    }))
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
