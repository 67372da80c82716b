import { setImmediate } from 'node:timers/promises';
import { type CheckIn, isMeant } from '../../models/check-in/check-in.js';
import { sleepReports } from '../../models/check-in/reported-sleep.js';
import { LONGEST_BREAK_MS } from '../../models/duty.js';
import { hourOfDay } from '../../models/learning/circumstances.js';
import { type Examples, speedPoints } from '../../models/learning/outputs.js';
import { recentVoice } from '../../models/learning/recent-voice.js';
import { turnsOf } from '../../models/learning/turns.js';
import { busyShifts, type TalkShift } from '../../models/learning/vocal-fatigue.js';
import { inShiftOrder, MOST_RATED, type Rated } from '../../models/learning/voice-regression.js';
import { groupBy } from '../../models/statistics.js';
import { MS_PER_HOUR, MS_PER_SECOND, mergeIntervals } from '../../models/time.js';
import { thinned } from '../../models/vectors.js';
import { type BlockEntry, stretchesOf } from '../../store/learning-blocks.js';
import type { Stores } from '../../store/stores.js';
import { consentsToVoice } from '../duty/consent.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { type Outlook, PersonSchedule } from '../duty/person-schedule.js';
import { HISTORY_MS } from '../duty/roster-history.js';

/** More than this say little that is new, and would let one keen person outweigh the rest. */
const MOST_CHECK_INS_PER_SHIFT = 6;
/** However many consoles there are, the examples in use then span enough shifts for a test. */
const MOST_CHECK_INS_PER_TURN = 24;

export type HistoryParts = DutyParts & Pick<Stores, 'blocks'>;

interface StoredShift {
  readonly person: string;
  readonly shift: string;
  readonly shiftStartMs: number;
  readonly entries: readonly BlockEntry[];
}

/** A check-in, and the speech before it. The features are left in the database until it is known to be needed. */
export interface HeardCheckIn extends Omit<Rated, 'points' | 'voice'> {
  readonly checkIn: CheckIn;
  voice(): Rated['voice'];
}

/** What an agent has kept of the finished shifts of those who consent. */
export interface History {
  readonly checkIns: readonly HeardCheckIn[];
  readonly talk: readonly TalkShift[];
}

function finishedShifts(parts: HistoryParts, person: string, { duties }: Outlook, nowMs: number): StoredShift[] {
  // Off the roster, duty is known only up to the last call, so a shift is over once it can no longer go on.
  const underWay = mergeIntervals(duties, LONGEST_BREAK_MS).find(
    ({ startMs, endMs }) => startMs <= nowMs && nowMs <= endMs + LONGEST_BREAK_MS,
  );
  const { checkIns, duty } = parts.config.retention;
  // Without its duties, the schedule would take an old night shift for sleep. The hour is for retention in mid-read.
  const keptFromMs = nowMs - Math.min(checkIns, duty, HISTORY_MS) + MS_PER_HOUR;
  const entries = parts.blocks
    .entries(person)
    .filter(({ shiftStartMs, endMs }) => shiftStartMs > keptFromMs && endMs < (underWay?.startMs ?? nowMs));
  return [...groupBy(entries, ({ shiftStartMs }) => `${shiftStartMs} ${person}`)].map(([shift, own]) => ({
    person,
    shift,
    shiftStartMs: own[0].shiftStartMs,
    entries: own,
  }));
}

function heardCheckIns(parts: HistoryParts, shifts: readonly StoredShift[], { predictWith }: Outlook): HeardCheckIn[] {
  const [first] = shifts;
  if (!first) return [];
  const { config, records } = parts;
  const expiresMs = config.voice.speechExpiresAfter;
  const checkIns = records.of(first.person).checkIns.filter(isMeant);
  // The voice earns nothing for hearing short sleep that the person reported anyway.
  const schedule = predictWith(
    checkIns.flatMap((checkIn) => sleepReports(checkIn, [])),
    first.shiftStartMs,
  );
  return shifts.flatMap(({ person, shift, shiftStartMs, entries }, index) => {
    const nextStartMs = shifts[index + 1]?.shiftStartMs ?? Infinity;
    const heard = checkIns.filter(
      ({ timeMs }) =>
        timeMs < nextStartMs && entries.some(({ endMs }) => endMs <= timeMs && timeMs - endMs < expiresMs),
    );
    return thinned(heard, MOST_CHECK_INS_PER_SHIFT).map((checkIn): HeardCheckIn => {
      const { timeMs } = checkIn;
      const { kss: scheduleKss, hoursAwake } = schedule.at(timeMs);
      const hoursOnShift = (timeMs - shiftStartMs) / MS_PER_HOUR;
      const circumstances = {
        hourOfDay: hourOfDay(timeMs, config.site.timezone),
        hoursOnShift,
        scheduleKss,
        hoursAwake,
      };
      const voice = (): Rated['voice'] => recentVoice(parts.blocks.latest(person, shiftStartMs, timeMs), expiresMs);
      return { person, shift, shiftStartMs, timeMs, circumstances, checkIn, voice };
    });
  });
}

/** Speech is counted for each console and audio setup, so a shift spent on two has no one measure of talking. */
function talkOf(parts: HistoryParts, { entries, ...shift }: StoredShift): TalkShift[] {
  if (stretchesOf(entries).length > 1) return [];
  const blocks = entries
    .filter(({ hasShiftEmbedding }) => hasShiftEmbedding)
    .map((entry) => ({
      ...entry,
      features: () => parts.blocks.latest(shift.person, entry.endMs, entry.endMs)[0]?.shiftEmbedding ?? [],
    }));
  return blocks.length > 0 ? [{ ...shift, blocks }] : [];
}

/** Gives way to the live path after each person. */
export async function readHistory(parts: HistoryParts, nowMs: number): Promise<History> {
  const checkIns: HeardCheckIn[] = [];
  const talk: TalkShift[] = [];
  for (const person of parts.blocks.operators().filter((id) => consentsToVoice(parts, id))) {
    const outlook = new PersonSchedule(person, parts).outlook(nowMs, { atWork: false });
    const shifts = finishedShifts(parts, person, outlook, nowMs);
    checkIns.push(...heardCheckIns(parts, shifts, outlook));
    talk.push(...shifts.flatMap((shift) => talkOf(parts, shift)));
    await setImmediate();
  }
  return { checkIns: inShiftOrder(checkIns), talk };
}

/** Speeds can be compared only on one device, so each person's most used one counts. */
export function comparableSpeeds(checkIns: readonly HeardCheckIn[]): Map<HeardCheckIn, number> {
  const tests = checkIns.flatMap((heard) => (heard.checkIn.reaction ? { heard, ...heard.checkIn.reaction } : []));
  const byPerson = groupBy(
    tests.filter(({ meanSpeed }) => meanSpeed > 0),
    ({ heard }) => heard.person,
  );
  return new Map(
    [...byPerson.values()].flatMap((own) => {
      const [usual = []] = [...groupBy(own, ({ device }) => device).values()].sort((a, b) => b.length - a.length);
      return usual.map(({ heard, meanSpeed }) => [heard, meanSpeed / (usual[0]?.meanSpeed ?? meanSpeed)] as const);
    }),
  );
}

export async function examplesOf({ checkIns, talk }: History, longTalkMs: number): Promise<Examples> {
  const rated = async (pointsOf: (heard: HeardCheckIn) => number | undefined): Promise<Rated[]> => {
    const examples: Rated[] = [];
    const known = checkIns.filter((each) => pointsOf(each) !== undefined);
    const turns = turnsOf(known, ({ shiftStartMs }) => shiftStartMs);
    for (const heard of turns.flatMap((turn) => thinned(turn, MOST_CHECK_INS_PER_TURN)).slice(-MOST_RATED)) {
      const { checkIn: _, voice, ...rest } = heard;
      examples.push({ ...rest, points: pointsOf(heard) ?? 0, voice: voice() });
      await setImmediate();
    }
    return examples;
  };
  const speeds = comparableSpeeds(checkIns);
  return {
    sleepiness: await rated(({ checkIn: { kss }, circumstances: { scheduleKss = 0 } }) =>
      kss === null ? undefined : kss - scheduleKss,
    ),
    reactionSpeed: await rated((heard) => (speeds.has(heard) ? speedPoints(speeds.get(heard) ?? 1) : undefined)),
    vocalFatigue: busyShifts(talk, longTalkMs / MS_PER_SECOND),
  };
}
