import type { AlarmTags } from '../../messages/alarm.js';
import { type Crew, type Estimate, header } from '../../messages/console.js';
import { type LevelThresholds, levelCode, publishedLevel, type Quality, worstKss } from '../../models/levels.js';
import { levelReasons, scheduleReasons } from '../../models/reasons.js';
import { round } from '../../models/rounding.js';
import { chanceOfKss7 } from '../../models/schedule/uncertainty.js';
import { contains, MS_PER_MINUTE } from '../../models/time.js';
import { FORECAST_MS } from '../duty/person-schedule.js';
import type { Assessment } from '../people/person.js';
import { shiftEndOf } from './forecast.js';
import type { PersonPresent, Situation } from './moment.js';

const NOTABLE_KSS = 0.3;
const SEARCH_STEP_MS = 5 * MS_PER_MINUTE;

type Verdict = Omit<Crew['people'][number], 'reasons' | 'minutesToHigh' | 'shiftEnd'>;

function verdictOf(person: PersonPresent | undefined): Verdict {
  const assessment = person?.assessment;
  const quality: Quality = person ? (person.doubts.length > 0 ? 'uncertain' : 'good') : 'bad';
  const level = publishedLevel(assessment?.level ?? 'unknown', quality);
  return {
    operator: assessment?.operator ?? null,
    quality,
    level,
    levelCode: levelCode(level),
    kss: assessment?.kss ?? null,
    kssLow: assessment?.kssLow ?? null,
    kssHigh: assessment?.kssHigh ?? null,
    rosterKss: assessment?.rosterKss ?? null,
    scheduleKss: assessment?.scheduleKss ?? null,
    checkInAdjustment: assessment?.checkInAdjustment ?? 0,
  };
}

export const buildCrew = ({ console, timeMs, people, levels }: Situation): Crew => ({
  ...header(console, timeMs),
  people: people.map((person) => ({
    ...verdictOf(person),
    minutesToHigh: minutesToHigh(person.assessment, levels),
    reasons: reasonsOf(person, levels, false),
    shiftEnd: shiftEndOf(person.assessment),
  })),
});

export function buildEstimate(situation: Situation, heartbeat: number, alarmTags: AlarmTags): Estimate {
  const { console, timeMs, people, lastSpeechMs } = situation;
  const [person] = people;
  const assessment = person?.assessment;
  const { point, voice, learned } = assessment ?? {};
  const voiceState = voice ? (situation.voiceHindrance ?? voice.state) : 'off';
  const heard = voiceState === 'off' || voiceState === 'no-data' ? undefined : voice;
  const start = header(console, timeMs);
  return {
    ...start,
    id: `${console}/${start.time}/${heartbeat}`,
    heartbeat,
    ...verdictOf(person),
    sleepBasis: point?.sleepBasis ?? null,
    hoursAwake: round(point?.hoursAwake, 1),
    lapses: round(point?.lapses, 1),
    sleepDebtHours: round(point?.sleepDebtHours, 1),
    chanceKss7: round(assessment && chanceOfKss7(assessment.kss, assessment.point.kssSd), 2),
    inertia: round(point?.inertia, 1),
    minutesToHigh: assessment ? minutesToHigh(assessment, situation.levels) : null,
    minutesToHoursLimit: assessment ? minutesToHoursLimit(assessment) : null,
    minutesSinceSpeech:
      lastSpeechMs === undefined ? null : Math.max(0, Math.floor((timeMs - lastSpeechMs) / MS_PER_MINUTE)),
    voiceState,
    voiceReference: heard?.reference ?? null,
    voiceWindows: voice?.windows ?? 0,
    voiceRejectedWindows: voice?.rejectedWindows ?? 0,
    voiceSpeakerCheck: (voiceState !== 'failed' && heard?.speakerCheck) || 'off',
    voiceIndex: round(heard?.index, 2),
    voiceDrift: round(heard?.drift, 4),
    voiceAdjustment: round(assessment?.heldVoice?.adjustment ?? 0, 2),
    learnedAdjustment: round(learned?.adjustment ?? 0, 2),
    reactionSpeedPercent: round(heard && learned?.reactionSpeedPercent, 0),
    vocalFatigue: round(heard && learned?.vocalFatigue, 2),
    voiceModelScore: round(heard && learned?.namedScore, 2),
    people: people.length,
    upset: situation.upset,
    ...alarmTags,
    reasons: person
      ? reasonsOf(person, situation.levels, heard !== undefined, situation.whyNoVoice)
      : (situation.whyNobody ?? ''),
  };
}

function minutesToHoursLimit({ hours, timeMs }: Assessment): number | null {
  if (hours?.exceeded.length) return 0;
  return hours?.ifStaying ? Math.max(0, Math.ceil((hours.ifStaying.atMs - timeMs) / MS_PER_MINUTE)) : null;
}

/** Looks ahead until the next predicted sleep. */
function minutesToHigh({ level, timeMs, project }: Assessment, { high }: LevelThresholds): number | null {
  if (levelCode(level) >= levelCode('high')) return 0;
  const firstMs = (Math.floor(timeMs / SEARCH_STEP_MS) + 1) * SEARCH_STEP_MS;
  for (let laterMs = firstMs; laterMs <= timeMs + FORECAST_MS; laterMs += SEARCH_STEP_MS) {
    const projection = project(laterMs);
    if (!projection.point.awake) break;
    if (worstKss(projection) >= high) return Math.ceil((laterMs - timeMs) / MS_PER_MINUTE);
  }
  return null;
}

/** The words are the same for a rating as for sleep, so that they do not say which was given. */
function raisedBy(assessment: Assessment, levels: LevelThresholds): string[] {
  const { floor, checkInAdjustment, checkIns, timeMs } = assessment;
  const heldBy = worstKss(assessment) < levels.elevated ? floor : undefined;
  const isMistaken = checkIns.concerns.some((concern) => concern.kind === 'mistake' && contains(concern, timeMs));
  return [
    ...(heldBy ? [] : levelReasons(assessment, levels, assessment.level)),
    ...(checkInAdjustment >= NOTABLE_KSS ? ['raised by a check-in'] : []),
    ...(heldBy === 'sleep-log' ? ['held at elevated by short sleep'] : []),
    ...(heldBy === 'check-in' ? ['held at elevated by a check-in'] : []),
    ...(isMistaken ? ['a check-in is marked as a mistake'] : []),
  ];
}

function reasonsOf(
  { assessment, doubts }: PersonPresent,
  levels: LevelThresholds,
  voiceIsHeard: boolean,
  whyNoVoice?: string,
): string {
  const { point, outlook, voice, hours } = assessment;
  const learnedSigns = (assessment.learned?.adjustment ?? 0) >= NOTABLE_KSS ? ['voice sleepy by a learned model'] : [];
  const signs = [...(assessment.heldVoice?.signs ?? []), ...learnedSigns];
  const usesCheckIn = assessment.checkInAdjustment > 0 || assessment.floor === 'check-in';
  const reasons = [
    ...doubts,
    ...(outlook.beyondRoster ? ['on duty outside the roster'] : []),
    ...(hours?.exceeded.length ? ['exceeds the configured limit on hours'] : []),
    ...scheduleReasons(point),
    ...raisedBy(assessment, levels),
    ...(voiceIsHeard
      ? [...signs, ...(voice?.provisional ? ['audio has changed, so the voice reference is provisional'] : [])]
      : [usesCheckIn ? 'no voice' : 'schedule only', ...signs.map((sign) => `earlier ${sign}`)]),
    ...(whyNoVoice ? [whyNoVoice] : []),
  ];
  return reasons.join('; ') || 'nothing unusual in the schedule';
}
