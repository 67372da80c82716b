import { laterThan } from '../../messages/record.js';
import { CLOCK_SKEW_MS, type Held } from '../../messages/shared-duty.js';
import { type Level, levelCode } from '../../models/levels.js';
import { round } from '../../models/rounding.js';
import { MS_PER_MINUTE } from '../../models/time.js';
import type { HeldAdjustment } from '../../models/voice/normalisation.js';
import type { HeldLevel } from '../../store/level-store.js';
import type { Stores } from '../../store/stores.js';
import type { DutyParts } from '../duty/duty-parts.js';
import { shareObservedDuty } from '../duty/duty-sharing.js';
import { hasConsole } from '../duty/placement.js';

/** A level stored for a later time than this is from another run of the clock. */
const CLOCK_SLACK_MS = 10_000;
/** A rise is sent at once. A fall waits, so that a voice on the edge of a tenth does not fill the broker. */
const SEND_FALL_AFTER_MS = 5 * MS_PER_MINUTE;
const SHARE_DUTY_EVERY_MS = MS_PER_MINUTE;
const NO_VOICE: HeldAdjustment = { adjustment: 0, signs: [] };

export type SharingParts = DutyParts & Pick<Stores, 'levels'>;

/** One moment of a person's shift. */
export interface InShift {
  readonly shiftStartMs: number;
  readonly timeMs: number;
}

/** What stays with a person through a shift, across restarts and from agent to agent: their level and their voice. */
export class PersonSharing {
  private own: HeldLevel | undefined;
  private dutyPeriod: number | undefined;

  constructor(
    private readonly operator: string,
    private readonly parts: SharingParts,
  ) {
    this.own = parts.levels.read(operator);
  }

  /** The last that any agent gave them in this shift. */
  level(moment: InShift): Level | undefined {
    const { own } = this;
    const isOwnCurrent = own?.shiftStartMs === moment.shiftStartMs && own.timeMs <= moment.timeMs + CLOCK_SLACK_MS;
    return [...(isOwnCurrent ? [own] : []), ...this.elsewhere(moment)].sort(
      (a, b) => b.timeMs - a.timeMs || levelCode(b.level) - levelCode(a.level),
    )[0]?.level;
  }

  /** The highest at any console, because a new one's reference may be made from an already tired voice. */
  voice(moment: InShift, here: HeldAdjustment = NO_VOICE): HeldAdjustment {
    return this.elsewhere(moment)
      .map(({ console, voiceAdjustment }) => ({ adjustment: voiceAdjustment, signs: [`voice change at ${console}`] }))
      .reduce((highest, next) => (next.adjustment > highest.adjustment ? next : highest), here);
  }

  /** Another agent's sleep log has them short of sleep in this shift. This agent may have no log. */
  isShortOfSleep(moment: InShift): boolean {
    return this.elsewhere(moment).some(({ shortSleep }) => shortSleep);
  }

  /** The voice and the sleep are what this console found for itself, so that no agent's figure comes back to it. */
  remember(moment: InShift, { console, level, voiceAdjustment, shortSleep }: Omit<Held, 'stampMs' | 'timeMs'>): void {
    const { operator, parts } = this;
    const { timeMs } = moment;
    const before = this.level(moment);
    if (level !== before) {
      this.own = { ...moment, level };
      parts.levels.save(operator, this.own);
    }

    const { held, erasedAtMs } = parts.records.of(operator);
    const written = held.find((entry) => entry.console === console);
    const sent = written && isIn(written, moment) ? written : undefined;
    const voice = round(voiceAdjustment, 1);
    const voiceRise = voice - (sent?.voiceAdjustment ?? 0);
    const isLevelNews =
      level !== (before ?? 'normal') || (level !== 'normal' && !held.some((entry) => isIn(entry, moment)));
    const isSleepNews = shortSleep !== (sent?.shortSleep ?? false);
    if (
      isLevelNews ||
      isSleepNews ||
      voiceRise > 0 ||
      (voiceRise < 0 && timeMs - (sent?.timeMs ?? 0) >= SEND_FALL_AFTER_MS)
    ) {
      const stampMs = laterThan([written?.stampMs, erasedAtMs], timeMs);
      parts.records.add(operator, { held: [{ console, stampMs, timeMs, level, voiceAdjustment: voice, shortSleep }] });
    }

    const period = Math.floor(timeMs / SHARE_DUTY_EVERY_MS);
    if (period !== this.dutyPeriod) shareObservedDuty(parts, operator, timeMs);
    this.dutyPeriod = period;
  }

  private elsewhere(moment: InShift): Held[] {
    const { records, config } = this.parts;
    return records.of(this.operator).held.filter((entry) => isIn(entry, moment) && !hasConsole(config, entry.console));
  }
}

const isIn = ({ timeMs }: Held, moment: InShift): boolean =>
  moment.shiftStartMs <= timeMs && timeMs <= moment.timeMs + CLOCK_SKEW_MS;
