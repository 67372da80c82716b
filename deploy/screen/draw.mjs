// Draws a ScreenState's view in the browser. It imports nothing, and writes whatever comes from outside as text.

/** A view comes every second or so. */
const SERVER_SILENT_MS = 6000;
/** A button that may just have taken another's place ignores a second click. */
const SETTLE_MS = 1000;
const TOP_KSS = 9;
const HALF_HOUR_MS = 1_800_000;
/** Colour never stands alone. */
const SHAPES = { unknown: '?', normal: '○', elevated: '△', high: '▲', severe: '◆' };
const STATE_WORDS = { 'returned-unacknowledged': 'cleared, unacknowledged', active: 'notice' };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}

const clock = (time) => new Date(time).toLocaleTimeString([], { hour: '2-digit', minute: '2-digit', hour12: false });
const tenths = (value) => Number(value).toFixed(1);
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function forecastChart({ operator, peakKss, peakTime, from, points }) {
  const bars = points.map(({ kss, level, onDuty }) => {
    const bar = element('i', onDuty ? level : 'off-duty');
    bar.style.height = `${(100 * (kss ?? 0)) / TOP_KSS}%`;
    return bar;
  });
  const marks = [0, 0.5, 1].map((part) => clock(Date.parse(from) + part * (points.length - 1) * HALF_HOUR_MS));
  const peak = peakKss === null ? 'no peak on duty' : `peak ${tenths(peakKss)} at ${clock(peakTime)}`;
  return element(
    'figure',
    'forecast',
    element('figcaption', '', `Forecast for ${operator}: ${peak}`),
    element('div', 'bars', ...bars),
    element('div', 'marks', ...marks.map((mark) => element('span', '', mark))),
  );
}

function tile({ title, estimate, forecast, whyUnknown, alarmCount }) {
  const { level = 'unknown', operator, people, quality, kss = null, kssLow, kssHigh, rosterKss } = estimate ?? {};
  const aboveRoster = kss - (rosterKss ?? kss);
  const hasForecast = forecast?.operator && forecast.points.length > 0;
  return element(
    'article',
    `tile ${level}`,
    element('h3', '', title),
    element('p', 'level', `${SHAPES[level]} ${level}`, alarmCount > 0 && element('b', '', count(alarmCount, 'alarm'))),
    operator && element('p', 'operator', operator, people > 1 && `, the most tired of ${people}`),
    kss !== null && element('p', '', `Sleepiness ${tenths(kss)} of 9 (${tenths(kssLow)} to ${tenths(kssHigh)})`),
    aboveRoster >= 1 && element('p', 'strong', `${tenths(aboveRoster)} above what the roster predicts`),
    estimate && quality !== 'good' && element('p', 'strong', `Quality: ${quality}`),
    element('p', 'reasons', estimate ? estimate.reasons : whyUnknown),
    hasForecast ? forecastChart(forecast) : operator && element('p', 'forecast', 'No forecast yet'),
  );
}

function alarmRow({ key, title, operator, priority, state, since, message, response, by, ...row }) {
  const canAcknowledge = row.isWaiting && row.isCurrent;
  const button = Object.assign(element('button', '', 'Acknowledge'), { value: key });
  const status = `${STATE_WORDS[state] ?? state}${by ? ` by ${by}` : ''}`;
  return element(
    'li',
    `alarm${row.isWaiting ? ' waiting' : ''}`,
    element('h3', '', [title, operator].filter(Boolean).join(' · ')),
    element('p', '', message),
    element('p', 'reasons', response),
    element(
      'p',
      'strong',
      `${row.isCurrent ? '' : 'Last known: '}${status} · ${priority} priority · since ${clock(since)}`,
    ),
    canAcknowledge && button,
    canAcknowledge && element('span', 'outcome', row.outcome),
  );
}

function headline({ tiles, alarms, isBrokerLost, isServerLost }) {
  if (isServerLost) return { text: "Unknown: no data from this screen's server", tone: 'unknown' };
  if (isBrokerLost) return { text: 'Unknown: no connection to the broker', tone: 'unknown' };
  if (tiles.length === 0) return { text: 'Unknown: no console has been heard from', tone: 'unknown' };
  const silent = tiles.filter(({ estimate, areAlarmsKnown }) => !estimate || !areAlarmsKnown).length;
  const waiting = alarms.filter(({ isWaiting }) => isWaiting).length;
  const atLevel = (level) => tiles.filter(({ estimate }) => estimate?.level === level).length;
  const parts = [
    silent > 0 && `Unknown: no data from ${silent} of ${count(tiles.length, 'console')}`,
    alarms.length > 0
      ? `Alarms and notices: ${alarms.length} open, ${waiting} to acknowledge`
      : silent === 0 && `No open alarm at ${count(tiles.length, 'console')}`,
    ...['severe', 'high', 'unknown'].map(
      (level) => atLevel(level) > 0 && `${count(atLevel(level), 'console')} ${level}`,
    ),
  ];
  const tone = silent > 0 ? 'unknown' : 'plain';
  return { text: parts.filter(Boolean).join(' · '), tone: waiting > 0 ? 'waiting' : tone };
}

const withoutServer = ({ tiles, alarms }) => ({
  isServerLost: true,
  tiles: tiles.map(({ title }) => ({ title, whyUnknown: "No data from this screen's server" })),
  alarms: alarms.map((row) => ({ ...row, isCurrent: false })),
});

/** Fills `host` and returns the function that takes each view. `acknowledge` gets `{ key, by }`. */
export function mountScreen(host, { css, product, acknowledge }) {
  const banner = Object.assign(element('p', ''), { role: 'status' });
  const name = Object.assign(element('input', ''), { maxLength: 64 });
  const list = element('ul', '');
  const grid = element('section', 'tiles');
  const side = element('section', 'alarms', element('label', '', 'Acknowledge as ', name), list);
  host.attachShadow({ mode: 'open' }).append(element('style', '', css), banner, element('main', '', side, grid));
  name.placeholder = product;

  let last = { tiles: [], alarms: [] };
  let changedMs = -Infinity;
  let settling;
  const drawn = new Map();
  const redraw = (parent, items, draw) => {
    const json = JSON.stringify(items);
    if (drawn.get(parent) === json) return false;
    drawn.set(parent, json);
    parent.replaceChildren(...items.map(draw));
    return true;
  };
  const holdButtons = () => {
    list.classList.add('settling');
    clearTimeout(settling);
    settling = setTimeout(() => list.classList.remove('settling'), SETTLE_MS);
  };
  const refresh = () => {
    const view = Math.abs(Date.now() - changedMs) < SERVER_SILENT_MS ? last : withoutServer(last);
    const { text, tone } = headline(view);
    const heightBefore = banner.offsetHeight;
    if (banner.textContent !== text) banner.textContent = text;
    if (banner.offsetHeight !== heightBefore) holdButtons();
    banner.className = `banner ${tone}`;
    redraw(grid, view.tiles, tile);
    const focused = host.shadowRoot.activeElement?.value;
    if (!redraw(list, view.alarms, alarmRow)) return;
    holdButtons();
    [...list.querySelectorAll('button')].find(({ value }) => value === focused)?.focus();
  };
  list.addEventListener('click', ({ target }) => {
    if (!target.matches('button') || list.classList.contains('settling')) return;
    holdButtons();
    acknowledge({ key: target.value, by: name.value.trim() || product });
  });
  const watchdog = setInterval(() => (host.isConnected ? refresh() : clearInterval(watchdog)), 1000);
  refresh();

  return (view) => {
    // A server hands a new page its last view, however old, so only a second one shows that it is alive.
    if (last.tick !== undefined && view.tick !== last.tick) changedMs = Date.now();
    last = view;
    refresh();
  };
}
