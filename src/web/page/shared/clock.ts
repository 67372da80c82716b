import { minutesText } from '../../../files/text.js';
import { MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND } from '../../../models/time.js';
import { offsetMsAt, wallMsAt, type ZoneRules } from '../../../models/zone-rules.js';

/** Writes times as the site's clocks show them, since a browser's own zone is often wrong. */
export class SiteClock {
  private readonly format: Intl.DateTimeFormat;

  constructor(private readonly zone: ZoneRules) {
    this.format = new Intl.DateTimeFormat('en-GB', {
      timeZone: 'UTC',
      hourCycle: 'h23',
      weekday: 'short',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
    });
  }

  parts(timeMs: number): Partial<Record<Intl.DateTimeFormatPartTypes, string>> {
    return Object.fromEntries(
      this.format.formatToParts(wallMsAt(this.zone, timeMs)).map(({ type, value }) => [type, value]),
    );
  }

  time(timeMs: number): string {
    const { hour, minute } = this.parts(timeMs);
    return `${hour}:${minute}`;
  }

  day(timeMs: number): string {
    const { weekday, day, month } = this.parts(timeMs);
    return `${weekday} ${Number(day)} ${MONTHS[Number(month) - 1]}`;
  }

  dayAndTime(timeMs: number): string {
    return `${this.day(timeMs)} ${this.time(timeMs)}`;
  }

  /** Leaves out the day when it is that of `nearMs`. */
  near(timeMs: number, nearMs: number): string {
    return this.day(timeMs) === this.day(nearMs) ? this.time(timeMs) : this.dayAndTime(timeMs);
  }

  span({ startMs, endMs }: { startMs: number; endMs: number }): string {
    return `${this.dayAndTime(startMs)} to ${endMs - startMs < 23 * MS_PER_HOUR ? this.time(endMs) : this.dayAndTime(endMs)}`;
  }

  /** As a datetime-local field takes it. */
  field(timeMs: number): string {
    const { year, month, day, hour, minute } = this.parts(timeMs);
    return `${year}-${month}-${day}T${hour}:${minute}`;
  }

  /** The same for a time that is either exact and in UTC, or as it was typed. */
  fieldOf(time: string): string {
    return time.endsWith('Z') && Date.parse(time) ? this.field(Date.parse(time)) : time;
  }

  /** The moments, in order, at which the clocks show what is in such a field: two when they go back. */
  readingsOf(field: string): number[] {
    const wallMs = Date.parse(`${field}Z`);
    const offsetsMs = new Set([-MS_PER_DAY, MS_PER_DAY].map((byMs) => offsetMsAt(this.zone, wallMs + byMs)));
    return [...offsetsMs]
      .map((offsetMs) => wallMs - offsetMs)
      .filter((timeMs) => wallMsAt(this.zone, timeMs) === wallMs);
  }
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

export function ageText(ageMs: number): string {
  if (ageMs < 100 * MS_PER_SECOND) return `${Math.max(0, Math.floor(ageMs / MS_PER_SECOND))} s`;
  if (ageMs < 48 * MS_PER_HOUR) return minutesText(Math.round(ageMs / MS_PER_MINUTE));
  return `${Math.floor(ageMs / MS_PER_DAY)} days`;
}
