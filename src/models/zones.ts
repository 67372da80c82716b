// The only source of time zone rules. Node's own are as old as its release, so luxon is never given a zone's name.
import { DateTime, FixedOffsetZone, Zone, type ZoneOffsetFormat } from 'luxon';
import { MS_PER_MINUTE } from './time.js';
import { readZoneRules } from './zone-data.js';
import { offsetMsAt, type ZoneRules } from './zone-rules.js';

export { isTimezone, ZONE_DATA_VERSION } from './zone-data.js';

/** Rules as luxon takes them. */
class RuledZone extends Zone {
  constructor(readonly rules: ZoneRules) {
    super();
  }

  override get type(): string {
    return 'rules';
  }

  override get isUniversal(): boolean {
    return false;
  }

  override get isValid(): true {
    return true;
  }

  override offset(timeMs: number): number {
    return offsetMsAt(this.rules, timeMs) / MS_PER_MINUTE;
  }

  override formatOffset(timeMs: number, format: ZoneOffsetFormat): string {
    return FixedOffsetZone.instance(this.offset(timeMs)).formatOffset(timeMs, format);
  }

  override offsetName(timeMs: number): string {
    return FixedOffsetZone.instance(this.offset(timeMs)).name;
  }

  override equals(other: Zone): boolean {
    return other === this;
  }
}

/** Luxon has this one's names built in, and need not load Node's locales. */
const LOCALE = 'en';

const zones = new Map<string, RuledZone>();

function zoneNamed(timezone: string): RuledZone {
  if (!zones.has(timezone)) zones.set(timezone, new RuledZone(readZoneRules(timezone)));
  return zones.get(timezone)!;
}

export const zoneRules = (timezone: string): ZoneRules => zoneNamed(timezone).rules;

/** A moment on a zone's calendar. */
export const zonedTime = (timeMs: number, timezone: string): DateTime =>
  DateTime.fromMillis(timeMs, { zone: zoneNamed(timezone), locale: LOCALE });

/** An ISO 8601 time, at its own offset or else in `timezone`. The result may be invalid. */
export const zonedIso = (iso: string, timezone: string): DateTime =>
  // Luxon would look up a name in brackets in Node's rules.
  iso.includes('[')
    ? DateTime.invalid('a zone in brackets')
    : DateTime.fromISO(iso, { zone: zoneNamed(timezone), setZone: true, locale: LOCALE });

/** What people call a zone in winter and in summer, such as CST and CDT. Only these names come from Node, and no offset. */
export const abbreviationsOf = (timeZone: string): string[] =>
  ['en-US', 'en-GB', 'en-AU', 'en-IN', 'de'].flatMap((language) => {
    const format = new Intl.DateTimeFormat(language, { timeZone, timeZoneName: 'short' });
    return [0, 6].flatMap((month) => format.formatToParts(Date.UTC(2025, month)).at(-1)?.value ?? []);
  });

/** Whether a zone is named after this place. */
export const isCity = (name: string): boolean =>
  Intl.supportedValuesOf('timeZone').some((zone) => zone.endsWith(`/${name.replaceAll(' ', '_')}`));
