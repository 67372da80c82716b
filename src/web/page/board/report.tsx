import type { JSX } from 'preact';
import type { ShiftReport, ShiftSummary } from '../../../messages/queries/answers.js';
import { MS_PER_HOUR } from '../../../models/time.js';
import { minutesText } from './clock.js';
import { useBoard, useDirectory } from './live-room.js';
import { ConsoleName, capitalised, Gaps, OperatorLink, Table } from './marks.js';
import { usePeriod } from './period.js';
import { episodeColumns, summaryColumns } from './summary-columns.js';

const USUAL_HOURS = 12;

export function Report({ nowMs }: { nowMs: number }): JSX.Element {
  const { clock, site } = useBoard();
  const directory = useDirectory();
  const { form, search, fetched } = usePeriod<ShiftReport>({
    path: '/api/report',
    startMs: (Math.ceil(nowMs / MS_PER_HOUR) - USUAL_HOURS) * MS_PER_HOUR,
    hours: USUAL_HOURS,
    longestHours: 192,
    button: 'Show',
  });
  const { data, period, askedAtMs = 0 } = fetched.result ?? {};
  const gaps = data?.consoles.filter(({ minutesWithoutData }) => minutesWithoutData > 0) ?? [];
  return (
    <main class="sheet">
      <div class="heading screen-only">
        <h2>Shift report</h2>
        {form}
        <button type="button" disabled={!data} onClick={() => print()}>
          Print
        </button>
        <a class="button" href={`/api/report.csv?${search}`} download>
          Save as CSV
        </a>
      </div>
      <Gaps fetched={fetched} />
      {data && period && (
        <article class="panel report">
          <h2>
            {site.id}: {clock.span(period)}
          </h2>
          <p class="muted">
            <b>As of {clock.dayAndTime(askedAtMs)}.</b> Times are in {site.timezone}, {clock.parts(period.startMs).year}
            . These are estimates of sleepiness (KSS, 1 to 9), not measurements, and not a judgement of anyone's fitness
            or work.
          </p>
          <h3>Who was on duty</h3>
          <Table<ShiftSummary>
            rows={data.consoles.flatMap(({ shifts }) => shifts)}
            empty="Nobody is recorded."
            columns={[
              { title: 'Console', cell: ({ console }) => <ConsoleName id={console} /> },
              { title: 'Operator', cell: ({ operator }) => <OperatorLink operator={operator} /> },
              {
                title: 'First to last estimate',
                cell: ({ startMs, endMs }) => clock.span({ startMs, endMs }),
              },
              ...summaryColumns(clock),
            ]}
          />
          {gaps.length > 0 && (
            <p>
              <b>Time without estimates:</b>{' '}
              {gaps
                .map(
                  ({ console, minutesWithoutData }) =>
                    `${directory.console(console).name} ${minutesText(minutesWithoutData)}`,
                )
                .join(', ')}
            </p>
          )}
          <h3>Alarms and notices</h3>
          <Table rows={data.alarms} columns={episodeColumns(clock)} empty="None is recorded." />
          <h3>Actions</h3>
          <Table
            rows={data.actions}
            empty="None is recorded."
            columns={[
              { title: 'Time', cell: ({ timeMs }) => <time>{clock.dayAndTime(timeMs)}</time> },
              { title: 'Console', cell: ({ console }) => <ConsoleName id={console} /> },
              {
                title: 'Action',
                cell: ({ action, alarm, operator, minutes, accepted, reason }) =>
                  `${capitalised(action ?? 'unreadable command')} ${alarm ?? operator ?? ''}` +
                  `${minutes === null ? '' : ` for ${minutes} min`}${accepted ? '' : ` (refused: ${reason})`}`,
              },
              { title: 'By', cell: ({ by }) => by },
              { title: 'Note', cell: ({ note }) => note },
            ]}
          />
          <p class="print-only signatures">
            <span>Handed over by</span>
            <span>Taken over by</span>
          </p>
        </article>
      )}
    </main>
  );
}
