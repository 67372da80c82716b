import { join } from 'node:path';
import { pino } from 'pino';
import { mergeWith, of, pipe, Subject } from 'rxjs';
import { onTestFinished } from 'vitest';
import { makeConfig } from '../../src/config/load-config.js';
import { obeyInMemory } from '../../src/site/housekeeping.js';
import { buildParts } from '../../src/site/parts.js';
import { Database } from '../../src/store/database.js';
import { gatherRows } from '../../src/store/records/gather-rows.js';
import { detectSpeech } from '../../src/streams/operators/detect-speech.js';
import { consolePipeline } from '../../src/streams/pipeline.js';
import { scratchFolder } from './folders.js';

export const silentLog = pino({ level: 'silent' });

/** A day of January 2027 and a time, in UTC: `at('05 02:00')`. */
export const at = (dayAndTime: string) => Date.parse(`2027-01-${dayAndTime.replace(' ', 'T')}Z`);

export const rosterCsv = (...rows: [string, string, string, string?][]) =>
  [
    'operator,start,end,console',
    ...rows.map(([who, start, end, desk = '']) => `${who},2027-01-${start},2027-01-${end},${desk}`),
  ].join('\n');

/** A rested op-17 on a first night, from the 4th to the 5th, with the roster covering the days around it. */
export const firstNight = (desk = 'desk-1', ...more: [string, string, string, string?][]) =>
  rosterCsv(
    ['op-17', '01 09:00', '01 17:00', desk],
    ['op-17', '04 22:00', '05 06:00', desk],
    ['op-17', '12 09:00', '12 17:00', desk],
    ['op-17', '20 09:00', '20 17:00', desk],
    ...more,
  );

/** The estimating part of an agent on a real database, driven by hand. The same `folder` again is a restart. */
export async function openSite(settings = {}, files: Record<string, string> = {}, folder = scratchFolder(files)) {
  const config = makeConfig({
    site: { id: 'plant', timezone: 'UTC' },
    roster: 'roster.csv' in files ? { file: join(folder, 'roster.csv') } : undefined,
    sleepLog: 'sleep.csv' in files ? { file: join(folder, 'sleep.csv') } : undefined,
    operators: [{ id: 'op-17', voice: true }],
    consoles: [{ id: 'desk-1', operator: 'op-17', audio: { type: 'device' } }],
    ...settings,
  });
  const database = Database.open(join(folder, 'state'));
  let open = true;
  const close = () => {
    if (open) database.close();
    open = false;
  };
  onTestFinished(close);
  const names = gatherRows(database, config);
  const parts = buildParts({ config, database, names, graphId: 'test', log: silentLog });
  const site = { ...parts, ...parts.stores, ...parts.duty, database, log: silentLog };
  const span = { startMs: at('04 00:00'), endMs: at('06 00:00') };
  await site.plan.loadOrKeep(span);
  site.records.changes$.subscribe((change) => obeyInMemory(site, change));
  const encoder$ = new Subject();
  const desks = config.consoles.map((console) => driveDesk(parts.desk(console), encoder$));
  return { site, span, folder, close, desks, desk: desks[0], encoder$ };
}

export const NO_DELIVERY = { brokerOutages: 0, outboxEstimates: 0, outboxAlarms: 0, droppedEstimates: 0 };
const timeOf = (time: string | number) => (typeof time === 'string' ? at(time) : time);

/** Feeds the console's real pipeline by hand, with no encoder. */
function driveDesk(parts, encoder$) {
  const [audio$, ticks$, commands$, speech$, messages$] = Array.from({ length: 5 }, () => new Subject());
  const sent = [];
  let embedding: Float32Array | undefined;
  let failure: unknown;
  // The pipeline contains its errors, which would hide them from a test.
  parts.state.noteFailure = (error) => {
    failure = error;
  };
  const links = {
    commands$,
    encoder$,
    embed: () => of(embedding ?? 'unavailable'),
    deliveryCounts: () => NO_DELIVERY,
    findSpeech: pipe(detectSpeech(), mergeWith(speech$)),
  };
  messages$.subscribe((message) => sent.push(message));
  consolePipeline({ audio$, ticks$ }, parts, links).subscribe(messages$);
  /** The messages that follow from one input. */
  const give = (input$, value) => {
    const before = sent.length;
    input$.next(value);
    if (failure) throw failure;
    return sent.slice(before);
  };
  const on = (kind: string) => sent.filter((message) => message.kind === kind).map(({ payload }) => payload);
  const tick = (time: string | number, clock = {}) => give(ticks$, { timeMs: timeOf(time), ...clock });
  const deliver = (delivery: object, timestamp: number) =>
    give(commands$, { value: { console: parts.state.settings.id, via: 'mqtt', ...delivery }, timestamp });
  return {
    state: parts.state,
    messages$,
    on,
    tick,
    deliver,
    audio: (event: object) => give(audio$, event),
    /** Speech that is measured already. A window may bring its embedding. */
    speech(event) {
      ({ embedding } = event);
      give(speech$, event);
      embedding = undefined;
    },
    /** The estimate for that time, without the keys that only count messages. */
    estimate(time: string | number) {
      tick(time);
      const { id, heartbeat, ...estimate } = sent.findLast(({ kind }) => kind === 'estimate').payload;
      return estimate;
    },
    /** Lets time pass in steps of a minute. */
    run(from: string | number, to: string | number, eachMinute = (_timeMs: number) => {}) {
      for (let timeMs = timeOf(from); timeMs <= timeOf(to); timeMs += 60_000) {
        eachMinute(timeMs);
        tick(timeMs);
      }
    },
    command(time: string | number, command: object) {
      const timeMs = timeOf(time);
      tick(timeMs);
      deliver({ command: { time: new Date(timeMs).toISOString(), ...command } }, timeMs);
      return on('reply').at(-1);
    },
    /** Each change of that type of alarm, as "day time state". */
    history: (type: string) =>
      on('alarm')
        .filter((event) => event.type === type)
        .map(({ time, state }) => `${time.slice(8, 10)} ${time.slice(11, 16)} ${state}`),
    call(time: string | number) {
      const startMs = timeOf(time);
      give(speech$, { kind: 'speech', startMs, endMs: startMs + 2000 });
    },
    /** Real detection and markers, with no embedding. */
    speak(time: string, samples: Float32Array) {
      give(audio$, { kind: 'audio', startMs: at(time), afterGap: true, samples });
      give(audio$, { kind: 'idle' });
    },
  };
}
