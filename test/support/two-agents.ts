import { ANSWER_SCHEMAS } from '../../src/messages/queries/answers.js';
import { siteHistory } from '../../src/reports/history/site-history.js';
import { SharingRound } from '../../src/site/duty/sharing-round.js';
import { keepHouse } from '../../src/site/housekeeping.js';
import { Answerer } from '../../src/site/queries/answerer.js';
import { at, openSite, silentLog } from './desk.js';

const ALLOWED = [
  'acknowledge',
  'shelve',
  'sign-in',
  'sign-out',
  'absence',
  'cover',
  'holdover',
  'deviation',
  'mitigation',
  'undo',
];
const timeOf = (time: string | number) => (typeof time === 'string' ? at(time) : time);

export const period = (from: string, to: string) => ({ startMs: at(from), endMs: at(to) });

/** Real agents with one console each, on one clock that is moved by hand. Their records meet as through a broker. */
export async function openAgents(consoles: { id: string }[], settings: object, files: Record<string, string>) {
  let nowMs = 0;
  const agents = [];
  for (const console of consoles) {
    const own = { consoles: [console], commands: { allow: ALLOWED }, ...settings };
    const opened = await openSite(own, files);
    const answerer = new Answerer(opened.site, () => nowMs);
    const round = new SharingRound(opened.site);
    opened.desk.messages$.subscribe((message) => answerer.note(message));
    opened.site.records.changes$.subscribe(({ after }) => round.note(after.operator));
    const ask = async (query) =>
      ANSWER_SCHEMAS[query.query].parse(JSON.parse(JSON.stringify(await answerer.answer(query))));
    agents.push({ ...opened, settings: own, answerer, round, ask });
  }
  const exchange = () => {
    for (const from of agents) {
      from.round.step(nowMs);
      for (const record of from.site.records.all()) for (const to of agents) to.site.records.merge(record);
    }
  };
  return {
    agents,
    /** Moves the clock, with every agent down meanwhile. */
    skipTo(time: string | number) {
      nowMs = timeOf(time);
      exchange();
    },
    /** A minute at a time, since estimates more than 90 s apart leave a gap. */
    run(from: string | number, to: string | number, running = agents) {
      for (const { desk } of running) desk.run(from, to);
      nowMs = timeOf(to);
      exchange();
    },
    /** At the present time. Throws if it is refused. */
    command(agent, command: object) {
      const { accepted, reason } = agent.desk.command(nowMs, command);
      if (!accepted) throw new Error(reason);
      exchange();
    },
    /** What each agent does hourly: summarise, and then forget what is past its retention. */
    async keepHouse() {
      for (const { site, answerer } of agents) {
        answerer.history.save();
        await keepHouse(site, nowMs, silentLog);
      }
    },
    async history(range, answering = agents, missing = []) {
      const answers = await Promise.all(answering.map(({ ask }) => ask({ query: 'report', ...range })));
      return siteHistory({ site: agents[0].site.config.site, period: range, answers, missing }, nowMs);
    },
  };
}
