// What a SCADA screen knows of the site, and for how long. It runs in the SCADA's server, and imports nothing.

export const TOPICS = ['estimate', 'forecast', 'alarms', 'reply']
  .map((kind) => `midwatch/+/+/${kind}`)
  .concat('midwatch/+/agents/+/status');

/** Three missed messages. They are timed here as well as by `validUntil`, in case the agent's clock is ahead. */
const SILENT_FOR_MS = { estimate: 65_000, alarms: 65_000, forecast: 920_000 };
const ANSWER_WITHIN_MS = 5000;
const LEVELS = ['normal', 'elevated', 'high', 'severe'];
const PRIORITIES = ['high', 'medium', 'low'];
const AWAITS_ACKNOWLEDGEMENT = ['unacknowledged', 'returned-unacknowledged'];
/** Now, and each half hour for 12 h. */
const FORECAST_POINTS = 25;

const knownLevel = (level) => (LEVELS.includes(level) ? level : 'unknown');

/** Each throws on a payload of the wrong shape. */
const READERS = {
  estimate({ operator, people, level, quality, kss, kssLow, kssHigh, rosterKss, reasons }) {
    return { operator, people, level: knownLevel(level), quality, kss, kssLow, kssHigh, rosterKss, reasons };
  },
  forecast({ operator, peakKss, peakTime, points }) {
    const bar = ({ kss, level, onDuty }) => ({ kss, level: knownLevel(level), onDuty });
    return { operator, peakKss, peakTime, from: points[0]?.time, points: points.slice(0, FORECAST_POINTS).map(bar) };
  },
  alarms: ({ alarms }) =>
    alarms.map(({ id, alarm, severity, priority, operator, state, since, message, response, by }) => {
      const isWaiting = AWAITS_ACKNOWLEDGEMENT.includes(state);
      return { id, alarm, severity, priority, operator, state, since, message, response, by, isWaiting };
    }),
};

const isFresh = (held, nowMs) => held !== undefined && held.fromMs <= nowMs && nowMs < held.untilMs;

const byUrgency = (one, other) =>
  other.isWaiting - one.isWaiting ||
  (one.severity === 'notice') - (other.severity === 'notice') ||
  PRIORITIES.indexOf(one.priority) - PRIORITIES.indexOf(other.priority) ||
  Date.parse(one.since) - Date.parse(other.since);

export class ScreenState {
  /** By `site/console`. None is ever dropped, so that a console cannot vanish with its alarms. */
  #consoles = new Map();
  /** Acknowledgements sent, by the key of the alarm's row. */
  #asked = new Map();
  #isBrokerLost = false;
  #ticks = 0;

  /** `text` is the payload as it came. */
  hear(topic, text, isRetained, nowMs) {
    const [, site, id, kind, last] = topic.split('/');
    const isStatus = last === 'status';
    // The agent retains only its status, so anything else that is retained is a leftover.
    if (isRetained && !isStatus) return;
    try {
      const payload = JSON.parse(text);
      if (isStatus) this.#hearStatus(site, payload);
      else if (kind === 'reply') this.#hearReply(payload);
      else this.#hearValue(this.#console(site, id), kind, payload, nowMs);
    } catch {
      if (!isStatus && kind in READERS) this.#expire(this.#console(site, id), 'A message could not be read', [kind]);
    }
  }

  setConnected(isConnected) {
    this.#isBrokerLost = !isConnected;
    if (!isConnected) for (const desk of this.#consoles.values()) this.#expire(desk, 'The broker was lost');
  }

  /** The command to publish, if that row is there. The topic never comes from the browser. */
  acknowledge({ key, by }, nowMs) {
    const row = this.#alarmRows(nowMs).find((each) => each.key === key && each.isCurrent && each.isWaiting);
    if (!row) return undefined;
    const id = `screen-${nowMs}-${Math.random().toString(36).slice(2)}`;
    this.#asked.set(key, { id, sentMs: nowMs });
    const command = { action: 'acknowledge', alarm: row.alarm, time: new Date(nowMs).toISOString(), id, by };
    return { topic: `midwatch/${row.place}/command`, payload: JSON.stringify(command) };
  }

  /** All that the browser draws. A change of `tick` tells it that this server is alive. */
  view(nowMs) {
    const desks = [...this.#consoles.values()];
    const alarms = this.#alarmRows(nowMs).sort(byUrgency);
    for (const key of this.#asked.keys()) if (!alarms.some((row) => row.key === key)) this.#asked.delete(key);
    const tiles = desks.map((desk) => {
      const current = (kind) => (isFresh(desk[kind], nowMs) ? desk[kind].value : undefined);
      const estimate = current('estimate');
      return {
        title: this.#title(desk),
        estimate,
        forecast: estimate && current('forecast'),
        whyUnknown: desk.whyUnknown,
        areAlarmsKnown: current('alarms') !== undefined,
        alarmCount: current('alarms')?.filter(({ severity }) => severity === 'alarm').length,
      };
    });
    tiles.sort((one, other) => one.title.localeCompare(other.title, 'en', { numeric: true }));
    return { tick: ++this.#ticks, isBrokerLost: this.#isBrokerLost, tiles, alarms };
  }

  #console(site, id) {
    const place = `${site}/${id}`;
    if (!this.#consoles.has(place)) this.#consoles.set(place, { place, name: id, whyUnknown: 'No estimate yet' });
    return this.#consoles.get(place);
  }

  #title({ name, place }) {
    const isShared = [...this.#consoles.values()].some((other) => other.name === name && other.place !== place);
    return isShared ? `${name} (${place})` : name;
  }

  #hearStatus(site, { state, consoles, consoleDetails = [] }) {
    for (const id of consoles) {
      const desk = this.#console(site, id);
      if (state !== 'online') this.#expire(desk, 'The agent is offline');
      else if (!desk.estimate?.untilMs) desk.whyUnknown = 'No estimate yet';
    }
    for (const { id, name } of consoleDetails) this.#console(site, id).name = String(name ?? id);
  }

  #hearValue(desk, kind, payload, nowMs) {
    const untilMs = Math.min(Date.parse(payload.validUntil), nowMs + SILENT_FOR_MS[kind]);
    desk[kind] = { value: READERS[kind](payload), fromMs: nowMs, untilMs };
    if (kind !== 'estimate') return;
    desk.whyUnknown = untilMs > nowMs ? 'No fresh estimate' : 'The estimate had expired on arrival. Check both clocks';
  }

  #hearReply({ id, accepted, reason }) {
    const asked = [...this.#asked.values()].find((each) => each.id === id);
    if (asked) asked.answer = accepted ? 'Accepted' : `Refused: ${reason}`;
  }

  #expire(desk, why, kinds = Object.keys(READERS)) {
    for (const kind of kinds) if (desk[kind]) desk[kind].untilMs = 0;
    if (kinds.includes('estimate')) desk.whyUnknown = why;
  }

  /** Silence clears no alarm: the last list stays, marked as not current. */
  #alarmRows(nowMs) {
    return [...this.#consoles.values()].flatMap((desk) =>
      (desk.alarms?.value ?? []).map((alarm) => {
        const key = `${desk.place} ${alarm.id}`;
        const isCurrent = isFresh(desk.alarms, nowMs);
        return {
          ...alarm,
          key,
          place: desk.place,
          title: this.#title(desk),
          isCurrent,
          outcome: this.#outcome(key, nowMs),
        };
      }),
    );
  }

  #outcome(key, nowMs) {
    const asked = this.#asked.get(key);
    if (!asked) return undefined;
    const silence = 'No answer, so this may not have been done. Are commands allowed, by the agent and the broker?';
    return asked.answer ?? (nowMs - asked.sentMs < ANSWER_WITHIN_MS ? 'Sent' : silence);
  }
}
