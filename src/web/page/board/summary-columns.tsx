import { minutesText } from '../../../files/text.js';
import { alarmTitle } from '../../../messages/alarm-titles.js';
import type { AlarmEpisode, Summary } from '../../../messages/queries/report.js';
import type { SiteClock } from '../shared/clock.js';
import { type Column, ConsoleName, kssText, LevelMark, PersonName } from './marks.js';

const minutesCell = (minutes: number): string => (minutes > 0 ? minutesText(minutes) : '–');

/** How a shift went, in the operator's history. */
export const summaryColumns = (clock: SiteClock): Column<Summary>[] => [
  { title: 'Highest level', cell: ({ level }) => <LevelMark level={level} /> },
  {
    title: 'Peak',
    numeric: true,
    cell: ({ peakKss, peakMs }) => (peakMs === null ? '–' : `${kssText(peakKss)} at ${clock.time(peakMs)}`),
  },
  { title: 'Normal', numeric: true, cell: ({ minutesAt }) => minutesCell(minutesAt.normal) },
  { title: 'Elevated', numeric: true, cell: ({ minutesAt }) => minutesCell(minutesAt.elevated) },
  { title: 'High', numeric: true, cell: ({ minutesAt }) => minutesCell(minutesAt.high) },
  { title: 'Severe', numeric: true, cell: ({ minutesAt }) => minutesCell(minutesAt.severe) },
  { title: 'Unknown', numeric: true, cell: ({ minutesAt }) => minutesCell(minutesAt.unknown) },
  { title: 'No data', numeric: true, cell: ({ minutesWithoutData }) => minutesCell(minutesWithoutData) },
];

export const episodeColumns = (clock: SiteClock): Column<AlarmEpisode>[] => [
  { title: 'Raised', cell: ({ raisedMs }) => <time>{clock.dayAndTime(raisedMs)}</time> },
  {
    title: 'Where',
    cell: ({ console, operator }) => (
      <>
        <ConsoleName id={console} />
        {operator && ', '}
        <PersonName id={operator} />
      </>
    ),
  },
  {
    title: 'What',
    cell: ({ type, severity, priority, message }) => (
      <>
        <b>{alarmTitle(type)}</b> ({severity === 'alarm' ? `${priority} priority` : 'notice'}). {message}
      </>
    ),
  },
  {
    title: 'Acknowledged',
    cell: ({ severity, raisedMs, acknowledgedMs, acknowledgedBy }) =>
      acknowledgedMs === null
        ? severity === 'alarm' && <b>No</b>
        : `${clock.near(acknowledgedMs, raisedMs)} ${acknowledgedBy ?? ''}`,
  },
  {
    title: 'Cleared',
    cell: ({ raisedMs, clearedMs, state }) =>
      clearedMs === null ? (state === 'shelved' ? 'Shelved' : 'Standing') : clock.near(clearedMs, raisedMs),
  },
  { title: 'Notes', cell: ({ notes }) => notes.map((note) => <p key={note}>{note}</p>) },
];
