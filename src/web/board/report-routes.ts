import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { formatLocal } from '../../files/time-text.js';
import { contains, type Interval, MS_PER_HOUR } from '../../models/time.js';
import { zonedIso } from '../../models/zones.js';
import { checkedPeriod, REPORT_FORMATS } from '../../reports/history/formats.js';
import { reportBody, reportTitle } from '../../reports/history/report-page.js';
import { type SiteHistory, siteHistory } from '../../reports/history/site-history.js';
import { html } from '../../reports/html.js';
import type { WebContext } from '../context.js';
import { checked } from '../security.js';
import type { ReportView } from './view.js';

/** For a site with no roster. */
const USUAL_SHIFT_MS = 12 * MS_PER_HOUR;

const time = z.iso.datetime({ local: true, offset: true });
const typedSchema = z.object({ from: time, to: time });

/** `/report` for the page, and `/report.html`, `.csv` and `.json` to save. The caller checks who may ask. */
export function reportRoutes({ site, room, queries, directory, now }: WebContext): Hono {
  /** The times that most people's shifts had at that moment. */
  async function shiftAt(timeMs: number): Promise<Interval> {
    const { data } = await queries.report({ startMs: timeMs, endMs: timeMs + 1 });
    const spans = data
      .flatMap(({ duties }) => duties.flatMap(({ planned }) => planned))
      .filter((span) => contains(span, timeMs));
    const count = ({ startMs, endMs }: Interval): number =>
      spans.filter((span) => span.startMs === startMs && span.endMs === endMs).length;
    const endMs = (Math.floor(timeMs / MS_PER_HOUR) + 1) * MS_PER_HOUR;
    return spans.toSorted((a, b) => count(b) - count(a))[0] ?? { startMs: endMs - USUAL_SHIFT_MS, endMs };
  }

  async function periodOf(c: Context): Promise<Interval> {
    const shift = c.req.query('shift');
    if (shift === 'this') return shiftAt(now());
    if (shift === 'last') return shiftAt((await shiftAt(now())).startMs - 1);
    const { from, to } = checked(typedSchema, c.req.query());
    return checkedPeriod(zonedIso(from, site.timezone).toMillis(), zonedIso(to, site.timezone).toMillis());
  }

  async function historyFor(c: Context): Promise<SiteHistory> {
    const period = await periodOf(c);
    const { data: answers, missing } = await queries.report(period);
    const consolesOf = (agent: string): string[] =>
      [...room.consoles.values()].flatMap((watch) => (watch.agent === agent ? watch.id : []));
    return siteHistory(
      {
        site,
        period,
        answers,
        listedName: (console) => directory().console(console).name,
        missing: missing.map((gone) => ({ ...gone, consoles: consolesOf(gone.agent) })),
      },
      now(),
    );
  }

  const routes = new Hono();
  routes.get('/report', async (c) => {
    const history = await historyFor(c);
    const markup = html`<h2>${reportTitle(history)}</h2>${reportBody(history)}`.text;
    return c.json({ period: history.period, markup } satisfies ReportView);
  });
  for (const [format, { mediaType, write }] of Object.entries(REPORT_FORMATS)) {
    routes.get(`/report.${format}`, async (c) => {
      const history = await historyFor(c);
      const name = `midwatch-report-${formatLocal(history.period.startMs, site.timezone, 'yyyy-MM-dd-HHmm')}.${format}`;
      return c.body(write(history), 200, {
        'content-type': `${mediaType}; charset=utf-8`,
        'content-disposition': `attachment; filename="${name}"`,
      });
    });
  }
  return routes;
}
