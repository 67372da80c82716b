import { describe, expect, it } from 'vitest';
import { readSleepLog } from '../../src/roster/read-sleep-log.js';
import { lines, read, readFile, refusal, saved, shiftsOf, ZONE } from './support.js';

const DAY = '2027-01-05 06:00,2027-01-05 18:00';
const WORKED = ['op-17 2027-01-05 06:00 12h'];
const list = (title: string, cell: string, options = {}) =>
  read(lines(`operator,start,end,${title}`, `op-17,${DAY},${cell}`), options);

describe('a list', () => {
  it.each([
    ['Relief', 'op-18'],
    ['Filled By', 'op-18'],
    ['Covering Employee', 'op-18'],
    ['Employee Swapped With', 'op-18'],
    ['Operator 2', 'op-18'],
    ['Hours Worked', '16'],
    ['Extended To', '22:00'],
    ['Left At', '22:00'],
    ['Zone', 'America/New_York'],
    ['Offset', '-05:00'],
    ['Response', 'Declined'],
    ['Worked', 'No'],
    ['Notes', 'she swapped with op-18'],
    ['Repeat', 'Weekly'],
    ['Total Overtime', '4'],
    ['OT Total', '4:00'],
    ['Total Hours', '16'],
  ])('with %s of %s is refused, until the column is ignored', async (title, cell) => {
    expect(await refusal(list(title, cell))).toMatch(new RegExp(`"${title}".*roster.ignoreColumns`));
    expect(shiftsOf(await list(title, cell, { ignoreColumns: [title] }))).toEqual(WORKED);
  });

  it.each([
    ['Hours', '12.5'],
    ['Hours', '11'],
    ['Zone', 'North'],
    ['Employee Time Zone', ZONE],
    ['Employment Status', 'Full time'],
    ['Approved By', 'op-18'],
    ['Covering For', 'op-18'],
    ['Extension', '2201'],
    ['Total Overtime', '0'],
    ['Total Hours', '48'],
    ['Total Leave', '16'],
  ])('with %s of %s is read', async (title, cell) => {
    expect(shiftsOf(await list(title, cell))).toEqual(WORKED);
  });

  it.each(['Zone: UTC', 'UTC', '# tz=UTC'])('under "%s" is in that zone', async (notice) => {
    const roster = await read(lines(notice, 'operator,start,end', `op-17,${DAY}`));
    expect(shiftsOf(roster)).toEqual(['op-17 2027-01-05 00:00 12h']);
  });

  it('reads full-width characters as plain ones', async () => {
    const roster = await read(lines('operator,start,end', 'ｏｐ－１７,2027-01-05 ０６：００,2027-01-05 18:00'));
    expect(shiftsOf(roster)).toEqual(WORKED);
  });

  it.each(['Ann (sick)', 'Ann (till 22:00)', 'CANCELLED op-17', 'op-17 covering for op-2'])(
    'refuses "%s" as a person',
    async (id) => {
      expect(await refusal(read(lines('operator,start,end', `${id},${DAY}`)))).toContain('a name with a remark');
    },
  );
});

describe('a grid', () => {
  const DAYS = '2027-01-04,2027-01-05,2027-01-06,2027-01-07';
  const grid = (title: string, cell: string, code = 'D', above = '', days = DAYS) =>
    read(
      lines(
        above,
        `Operator,${days},${title}`,
        `ann,${code},${days.split(',').slice(1).fill('-')},${cell}`,
        'bo,N,-,-,-',
      ),
      {
        codes: { D: '06:00-18:00', N: '18:00-06:00' },
      },
    );

  it.each([
    ['', DAYS],
    ['Week commencing 4 January 2027', 'Mon,Tue,Wed,Thu,Fri,Sat,Sun'],
  ])("keeps the row of someone whom another's row names: %s %s", async (above, days) => {
    const roster = await grid('Mentor', 'bo', 'D', above, days);
    expect(shiftsOf(roster)).toEqual(['ann 2027-01-04 06:00 12h', 'bo 2027-01-04 18:00 12h']);
  });

  it.each([
    ['Zone', 'UTC'],
    ['OT hours', '4'],
    ['Total Overtime', '4'],
    ['Relief', 'bo'],
    ['Notes', 'Monday swapped with bo'],
  ])('with %s of %s is refused', async (title, cell) => {
    expect(await refusal(grid(title, cell))).toContain(`cannot use the column "${title}"`);
  });

  it.each(['D (declined)', 'D (no show)'])('does not take %s for D', async (code) => {
    expect(await refusal(grid('Notes', '', code))).toContain('is not a known shift code');
  });

  it.each(['D (covered by bo)', 'D (swap bo)', 'D (traded w/ op-2)', 'D (bo covers)', 'D (switching with bo)'])(
    'asks who works %s',
    async (code) => {
      expect(await refusal(grid('Notes', '', code))).toContain('unclear who works the shift');
    },
  );

  it.each([
    'D (swap)',
    'D (shift swap approved)',
    'D (covering for bo)',
    'D (switching ops)',
    'D (Switchyard B)',
    'D (trade desk)',
  ])('takes %s for D', async (code) => {
    expect(shiftsOf(await grid('Notes', '', code))).toContain('ann 2027-01-04 06:00 12h');
  });
});

describe('a calendar', () => {
  const event = (day: string, ...properties: string[]) =>
    lines('BEGIN:VEVENT', `DTSTART:202701${day}T120000Z`, 'DURATION:PT12H', ...properties, 'END:VEVENT');
  const calendar = (...parts: string[]) => `BEGIN:VCALENDAR\n${parts.join('')}END:VCALENDAR\n`;
  const beside = (other: string) => readFile(saved(calendar(event('05', 'SUMMARY:op-17')) + other, 'roster.ics'));

  it.each([
    calendar(event('07', 'SUMMARY:op-17', 'STATUS:CANCELED')),
    calendar(event('07', 'SUMMARY:op-17 - cancelled')),
    calendar('METHOD:CANCEL\n', event('07', 'SUMMARY:op-17')),
    calendar(event('07', 'SUMMARY:op-17 out of office')),
  ])('has no duty in %j', async (other) => {
    expect(shiftsOf(await beside(other))).toEqual(WORKED);
  });

  it.each([
    ['', 'Early Turn', 'whom the event'],
    ['X-WR-CALNAME:Ann Reed\n', 'D1', 'a person or a kind of shift'],
  ])('%s makes no person of %s', async (name, title, cause) => {
    const file = saved(calendar(name, event('05', `SUMMARY:${title}`)), 'roster.ics');
    expect(await refusal(readFile(file))).toContain(cause);
  });

  it("asks what a longer title with a word for leave means, in one person's calendar", async () => {
    const file = saved(calendar(event('05', 'SUMMARY:Work'), event('07', 'SUMMARY:Vacation in Spain')), 'roster.ics');
    const calendarOperator = 'op-17';
    expect(await refusal(readFile(file, { calendarOperator }))).toContain('may be an absence or a duty');
    const roster = await readFile(file, { calendarOperator, codes: { 'Vacation in Spain': 'leave' } });
    expect([shiftsOf(roster), roster.absences.length]).toEqual([WORKED, 1]);
  });

  it('asks what an event that is shown as out of office means, unless its title says', async () => {
    const away = (title: string) => beside(calendar(event('07', `SUMMARY:${title}`, 'X-MICROSOFT-CDO-BUSYSTATUS:OOF')));
    expect(await refusal(away('op-17'))).toContain('"op-17" is shown as out of office');
    expect(shiftsOf(await away('op-17: leave'))).toEqual(WORKED);
    expect((await away('op-17: Day shift')).shifts).toHaveLength(2);
  });

  it('does not give a shift, by its title, to someone who declined it', async () => {
    const declined = event('07', 'SUMMARY:op-17', 'ATTENDEE;CN=op-17;PARTSTAT=DECLINED:mailto:a@example.com');
    expect(await refusal(beside(calendar(declined)))).toContain('someone who has declined it');
  });
});

describe('a sleep log', () => {
  async function hoursSlept(titles: string, cells: string, settings = {}) {
    const file = saved(lines(`start,${titles}`, `2027-01-13 23:00,${cells.replace('_', '2027-01-14 07:00')}`));
    const log = await readSleepLog({ file, operator: 'op-17', ...settings }, { timezone: ZONE });
    return log.get('op-17').reduce((sum, { startMs, endMs }) => sum + (endMs - startMs) / 3.6e6, 0);
  }

  it.each([
    ['end,Sleep (h)', '_,4', 4],
    ['end,Sleep length', '_,4h', 4],
    ['end,Total wake time', '_,240', 4],
    ['end,SE (%)', '_,50', 4],
    ['end,Light Sleep (min),Deep Sleep (min),REM Sleep (min)', '_,120,60,60', 4],
    ['end,light,deep,rem', '_,210,10,20', 4],
    ['deepSleepTime,shallowSleepTime,wakeTime,stop', '60,180,240,_', 4],
    ['end,Deep sleep', '_,60', 8],
    ['end,Nap', '_,1', 8],
    ['end,Nap Minutes', '_,0', 8],
    ['end,Deleted', '_,false', 8],
    ['end,is_deleted', '_,1', 0],
    ['end,is_deleted', '_,t', 0],
    ['end,is_deleted', '_,f', 8],
    ['end,deleted_at', '_,\\N', 8],
    ['end,deleted_at', '_,2027-01-15 09:30', 0],
    ['end,Avoided caffeine,Voids', '_,yes,1', 8],
  ])('with %s of %s has %i h', async (titles, cells, hours) => {
    expect(await hoursSlept(titles, cells)).toBe(hours);
  });

  it.each(['FALSCH', '0001-01-01T00:00:00', '1970-01-01'])('loses no row to %s under Deleted', async (cell) => {
    const slept = (settings = {}) => hoursSlept('end,Deleted', `_,${cell}`, settings);
    expect(await refusal(slept())).toContain('marks this row as deleted');
    expect(await slept({ ignoreColumns: ['Deleted'] })).toBe(8);
  });

  it.each([
    ['Nap', '45', 'Give each nap its own row'],
    ['Nap Start', '14:00', 'Give each nap its own row'],
    ['Status', 'Deleted', 'Remove the rows that do not count'],
    ['Excluded', 'yes', 'Remove the rows that do not count'],
    ['Valid', 'no', 'Remove the rows that do not count'],
  ])('with %s of %s is refused', async (title, cell, remedy) => {
    expect(await refusal(hoursSlept(`end,${title}`, `_,${cell}`))).toContain(remedy);
  });

  it.each([
    ['Zone', 'Europe/Berlin', 'timezone', 8],
    ['Activity', 'Awake', 'stage', 0],
    ['Sleep', '4', 'asleep', 4],
    ['Schlafdauer', '4:00', 'asleep', 4],
  ])('with %s is refused, until the column is named', async (title, cell, name, hours) => {
    expect(await refusal(hoursSlept(`end,${title}`, `_,${cell}`))).toContain(`sleepLog.columns.${name}`);
    expect(await hoursSlept(`end,${title}`, `_,${cell}`, { columns: { [name]: title } })).toBe(hours);
  });
});
