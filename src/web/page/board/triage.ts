import { needsAcknowledgement } from '../../../models/alarm-state.js';
import { type Level, type LevelThresholds, levelCode, levelOf as levelOfKss } from '../../../models/levels.js';
import { isSamePerson } from '../../../models/names.js';
import { round } from '../../../models/rounding.js';
import { MS_PER_HOUR, MS_PER_MINUTE } from '../../../models/time.js';
import type { Alarm, Person, Tile } from '../../board/view.js';
import type { Staleness } from '../../live/console-watch.js';

/** How far "this shift" reaches when no roster says. */
const LONG_SHIFT_MS = 12 * MS_PER_HOUR;
const TREND_OVER_MS = MS_PER_HOUR;
const NOTABLE_CHANGE_KSS = 0.2;
/** About half of what alarms by default, so that it shows before an alarm is due. */
const NOTABLE_EXCESS_KSS = 0.7;
const NOTABLE_CLOCK_ERROR_MS = 2 * MS_PER_MINUTE;
export const PRIORITIES = ['high', 'medium', 'low'] as const;

const STALENESS_TEXTS: Readonly<Record<Staleness, string>> = {
  waiting: 'Waiting for data',
  expired: 'Estimates have stopped',
  'agent-offline': 'Agent offline',
  'broker-lost': 'No broker',
  unreadable: 'Unreadable data',
};

export interface PlacedAlarm extends Alarm {
  readonly console: string;
}

/** Why nothing that the tile holds can be taken as current. */
export const staleText = ({ staleness }: Tile, isLost: boolean): string | undefined =>
  isLost ? 'No connection' : staleness ? STALENESS_TEXTS[staleness] : undefined;

/** An empty console is as it should be. Speech at one, or an unset clock, is not. */
export const isUnstaffed = ({ estimate }: Tile): boolean =>
  estimate?.operator === null && estimate.reasons === 'nobody on duty';

/** The board cannot tell a slow clock from a delay that has grown little by little. */
export const isMistimed = ({ clockAheadMs }: Tile): boolean => Math.abs(clockAheadMs) > NOTABLE_CLOCK_ERROR_MS;

export const levelOf = ({ estimate }: Tile): Level => estimate?.level ?? 'unknown';
export const isHigh = (level: Level): boolean => levelCode(level) >= levelCode('high');

/** How far someone who is not `normal` is above what their roster predicts, if that is enough to notice. */
export function aboveRoster({ kss, rosterKss, level }: Person): number | undefined {
  const excess = kss === null || rosterKss === null ? 0 : round(kss - rosterKss, 1);
  return excess >= NOTABLE_EXCESS_KSS && levelCode(level) > levelCode('normal') ? excess : undefined;
}

/** True of an ordinary night. Not so of `severe`, or of a level that something other than the number has raised. */
export function isAsRostered(person: Person, levels: LevelThresholds): boolean {
  const { kss, rosterKss, level } = person;
  if (kss === null || rosterKss === null || level === 'severe' || aboveRoster(person)) return false;
  return levelCode(level) <= levelCode(levelOfKss(kss, levels, level));
}

/** An alarm stays at a console when its person is relieved, and a check-in's may come before them. */
export const isAboutAbsent = (tile: Tile, { operator }: Alarm): boolean =>
  operator !== null &&
  tile.estimate !== null &&
  !peopleAt(tile).some((person) => isSamePerson(operator, person.operator));

/** Neither shelved nor a mere notice. */
export const isAnnounced = ({ severity, state }: Alarm): boolean => severity === 'alarm' && state !== 'shelved';

const urgencyOf = (alarm: Alarm): number =>
  PRIORITIES.indexOf(alarm.priority) + (needsAcknowledgement(alarm.state) ? 0 : PRIORITIES.length);

export const byUrgency = (a: Alarm, b: Alarm): number =>
  urgencyOf(a) - urgencyOf(b) || Date.parse(a.since) - Date.parse(b.since);

export const alarmsOf = (tiles: readonly Tile[]): PlacedAlarm[] =>
  tiles.flatMap(({ console, alarms }) => alarms.map((alarm) => ({ ...alarm, console }))).sort(byUrgency);

const shiftEndOf = (tile: Tile, person: Person): number | null =>
  person === tile.estimate ? tile.dutyEndMs : Date.parse(person.shiftEnd ?? '') || null;

const latestEndOf = (tile: Tile, person: Person): number =>
  shiftEndOf(tile, person) ?? Date.parse(tile.estimate?.time ?? '') + LONG_SHIFT_MS;

/** When a person at the console will reach `high`, if they are not there yet. */
export function comingHigh(
  tile: Tile,
  person: Person | null = tile.estimate,
): { atMs: number; minutes: number; inShift: boolean } | null {
  if (!tile.estimate || !person?.minutesToHigh) return null;
  const nowMs = Date.parse(tile.estimate.time);
  const atMs = nowMs + person.minutesToHigh * MS_PER_MINUTE;
  return { atMs, minutes: person.minutesToHigh, inShift: atMs < latestEndOf(tile, person) };
}

/** Where the forecast takes the estimate within the hour. */
export function directionOf({ estimate, ahead }: Tile): 'rising' | 'steady' | 'falling' | undefined {
  if (!estimate?.kss) return undefined;
  const later = ahead.findLast(([timeMs]) => timeMs <= Date.parse(estimate.time) + TREND_OVER_MS);
  if (!later) return undefined;
  const change = Math.round(10 * (later[1] - estimate.kss)) / 10;
  return Math.abs(change) < NOTABLE_CHANGE_KSS ? 'steady' : change > 0 ? 'rising' : 'falling';
}

export const peopleAt = ({ estimate, others }: Tile): Person[] => [...(estimate ? [estimate] : []), ...others];

export interface Seat {
  readonly tile: Tile;
  readonly person: Person;
}

export interface Triage {
  readonly alarms: readonly PlacedAlarm[];
  /** Above `normal`, and not as the roster predicts. Most tired first. A stale console stays: silence lowers nothing. */
  readonly unusual: readonly Seat[];
  /** The rest of those above `normal`. */
  readonly usual: readonly Seat[];
  /** Consoles of which the board cannot say that they are all right, by cause. */
  readonly unseen: ReadonlyMap<string, readonly Tile[]>;
  /** Soonest first. */
  readonly highLater: readonly Seat[];
  readonly notices: readonly PlacedAlarm[];
  readonly shelved: readonly PlacedAlarm[];
}

function doubtAbout(tile: Tile): string | undefined {
  if (isMistimed(tile)) return 'A clock is wrong, or the data is late';
  const isUnknown = levelOf(tile) === 'unknown' && !isUnstaffed(tile);
  return isUnknown ? `Unknown: ${tile.estimate?.reasons.split(';')[0]}` : undefined;
}

export function triage(
  tiles: readonly Tile[],
  { isLost, levels, nowMs }: { isLost: boolean; levels: LevelThresholds; nowMs: number },
): Triage {
  const all = alarmsOf(tiles);
  const seats = tiles.flatMap((tile) => peopleAt(tile).map((person) => ({ tile, person })));
  const unseen = new Map<string, Tile[]>();
  for (const tile of tiles) {
    const cause = staleText(tile, isLost) ?? doubtAbout(tile);
    if (cause && !unseen.get(cause)?.push(tile)) unseen.set(cause, [tile]);
  }
  const raised = seats
    .filter(({ person }) => levelCode(person.level) > levelCode('normal'))
    .sort((a, b) => levelCode(b.person.level) - levelCode(a.person.level) || (b.person.kss ?? 0) - (a.person.kss ?? 0));
  // A notice lingers after its cause, and one of `severe` stands while the person is.
  const isToCome = ({ state, condition, type, operator }: Alarm): boolean =>
    state === 'active' &&
    condition &&
    !(
      type === 'severe-forecast' &&
      raised.some(({ person }) => person.level === 'severe' && person.operator === operator)
    );
  return {
    alarms: all.filter(isAnnounced),
    unusual: raised.filter(({ person }) => !isAsRostered(person, levels)),
    usual: raised.filter(({ person }) => isAsRostered(person, levels)),
    unseen,
    highLater: seats
      .filter(({ tile, person }) => comingHigh(tile, person)?.inShift && nowMs < latestEndOf(tile, person))
      .sort((a, b) => (a.person.minutesToHigh ?? 0) - (b.person.minutesToHigh ?? 0)),
    notices: all.filter(isToCome),
    shelved: all.filter(({ state }) => state === 'shelved'),
  };
}
