import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import moment from 'moment-timezone';
import { describe, expect, it } from 'vitest';
import { formatLocal, parseTimeMs, parseTimezone } from '../../src/files/time-text.js';
import { hourOfDay } from '../../src/models/learning/circumstances.js';
import { offsetMsAt, partsByOffset } from '../../src/models/zone-rules.js';
import { zoneRules } from '../../src/models/zones.js';
import { SiteClock } from '../../src/web/page/shared/clock.js';
import { pageZone } from '../../src/web/page-zone.js';
import { lines, read } from '../roster/support.js';
import { REPOSITORY } from '../support/folders.js';

const HOUR = 3_600_000;

describe.each([
  ['America/Vancouver', -7, 'Pacific Standard Time'],
  ['America/Edmonton', -6, 'Mountain Standard Time'],
  ['America/Winnipeg', -5, 'Central Standard Time'],
  ['America/Denver', -7, 'Mountain Standard Time'],
])('06:00 in %s in January 2027', (timezone, offsetH, windowsName) => {
  const timeMs = Date.UTC(2027, 0, 12, 6 - offsetH);
  const startIn = async (content: string, zone = timezone) =>
    (await read(content, { timezone: zone })).shifts[0].startMs;
  const calendar = (tzid: string) =>
    lines(
      'BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:1\nSUMMARY:op-17',
      `DTSTART;TZID=${tzid}:20270112T060000\nDURATION:PT8H`,
      'END:VEVENT\nEND:VCALENDAR',
    );

  it('is the same moment in a command, a roster and a calendar', async () => {
    expect(parseTimeMs('2027-01-12 06:00', timezone)).toBe(timeMs);
    expect(await startIn(lines('operator,start,end', 'op-17,2027-01-12 06:00,2027-01-12 14:00'))).toBe(timeMs);
    expect(await startIn(calendar(timezone), 'UTC')).toBe(timeMs);
    expect(await startIn(calendar(windowsName))).toBe(timeMs);
  });

  it('is 06:00 to the models, in text and on both pages', () => {
    const day = { startMs: timeMs, endMs: timeMs + 24 * HOUR };
    expect(partsByOffset(zoneRules(timezone), day)).toEqual([{ ...day, offsetMs: offsetH * HOUR }]);
    expect(hourOfDay(timeMs, timezone)).toBe(6);
    expect(formatLocal(timeMs, timezone, 'ccc d LLL HH:mmZZ')).toBe(`Tue 12 Jan 06:00-0${-offsetH}:00`);
    const sent = JSON.parse(JSON.stringify(pageZone(timezone)));
    expect(new SiteClock(sent).dayAndTime(timeMs)).toBe('Tue 12 Jan 06:00');
  });
});

it('no hour is repeated or skipped where the clocks have stopped changing', () => {
  expect(parseTimeMs('2026-11-01T01:30', 'America/Edmonton')).toBe(Date.parse('2026-11-01T07:30Z'));
  expect(parseTimeMs('2027-03-14T02:30', 'America/Edmonton')).toBe(Date.parse('2027-03-14T08:30Z'));
  expect(() => parseTimeMs('2026-11-01T01:30', 'America/Denver')).toThrow('happens twice');
  const autumn = { startMs: Date.UTC(2026, 9), endMs: Date.UTC(2026, 11) };
  expect(['America/Edmonton', 'America/Denver'].map((zone) => partsByOffset(zoneRules(zone), autumn).length)).toEqual([
    1, 2,
  ]);
});

it("every zone changes at the package's very millisecond, on the pages too", () => {
  const wrong = moment.tz.names().filter((name) => {
    const data = moment.tz.zone(name)!;
    const changesMs = data.untils.filter((timeMs) => timeMs > Date.UTC(2020, 0) && timeMs < Date.UTC(2040, 0));
    const timesMs = [Date.UTC(2027, 0), ...changesMs.flatMap((timeMs) => [timeMs - 1, timeMs])];
    return [zoneRules(name), pageZone(name)].some((rules) =>
      timesMs.some((timeMs) => offsetMsAt(rules, timeMs) !== -data.utcOffset(timeMs) * 60_000),
    );
  });
  expect(wrong).toEqual([]);
});

it('every zone is unpacked as the package unpacks it', () => {
  for (const name of moment.tz.names()) {
    const { untils, offsets } = moment.tz.zone(name)!;
    const { changesMs, offsetsMs } = zoneRules(name.toUpperCase());
    expect(changesMs.join(), name).toBe(untils.slice(0, -1).join());
    expect(offsetsMs.join(), name).toBe(offsets.map((minutes) => Math.round(-minutes * 60_000)).join());
  }
});

it('a name that only Node knows is refused', () => {
  for (const name of ['BST', 'system', 'constructor']) expect(() => parseTimezone(name)).toThrow('not a time zone');
  expect(() => parseTimeMs('2027-01-12T06:00[America/Edmonton]', 'UTC')).toThrow('not a time');
});

it("no source file can reach Node's or a browser's zone rules", () => {
  const waysIn = [
    /^import (?!type )[^;]*'(luxon|moment|moment-timezone)'/m,
    /\btimeZone\b(?!: 'UTC'| \?\?)/,
    /new Intl\.DateTimeFormat\((?![^;]*timeZone: 'UTC')/,
    /\.(setZone|toLocal|toLocale(Date|Time)String|to(Date|Time)String|toJSDate|getTimezoneOffset)\(/,
    /\.[gs]et(FullYear|Month|Date|Day|Hours|Minutes)\(/,
    /new Date\([^()]*(,|\)\.toLocaleString)/,
    /\bTemporal\./,
  ];
  const source = join(REPOSITORY, 'src');
  const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((name) => /\.tsx?$/.test(name));
  const found = files.filter((name) => waysIn.some((way) => way.test(readFileSync(join(source, name), 'utf8'))));
  expect(found, 'Use zonedTime or zonedIso from models/zones.ts').toEqual(['models/zones.ts']);
});
