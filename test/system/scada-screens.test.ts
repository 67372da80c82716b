// The real Node-RED and FUXA are tried by bench/node-red.mjs and bench/fuxa.mjs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { project } from '../../deploy/fuxa/make-project.mjs';
import { flow } from '../../deploy/node-red/make-flow.mjs';
import { browserScript } from '../../deploy/screen/sources.mjs';
import { ScreenState } from '../../deploy/screen/state.mjs';
import { commandSchema } from '../../src/messages/command.js';
import { alarm, alarmList, estimate, START_MS } from '../mqtt/support.js';
import { useBrowser } from '../support/browser.js';
import { REPOSITORY } from '../support/folders.js';

const STATUS = 'midwatch/plant/agents/edge/status';
const MARKUP = '<img src=x onerror=alert(1)>';
const normal = (count = 0, more = {}) => estimate(count, { level: 'normal', ...more });
const at = (seconds: number) => START_MS + seconds * 1000;

/** A screen that has heard these messages of desk-1. */
function screenWith(...messages) {
  const state = new ScreenState();
  const hear = ({ kind, payload }, seconds = 0, isRetained = false) =>
    state.hear(`midwatch/plant/desk-1/${kind}`, JSON.stringify(payload), isRetained, at(seconds));
  const status = (more) => state.hear(STATUS, JSON.stringify({ consoles: ['desk-1'], ...more }), true, at(0));
  for (const message of messages) hear(message);
  return { state, hear, status, level: (seconds) => state.view(at(seconds)).tiles[0]?.estimate?.level };
}

it.each([
  ['node-red/flow.json', flow],
  ['fuxa/project.json', project],
])('deploy/%s is what scripts/write-screens.mjs writes', (path, made) => {
  expect(JSON.parse(readFileSync(join(REPOSITORY, 'deploy', path), 'utf8'))).toEqual(made);
});

describe("a SCADA screen's state", () => {
  it.each([
    ['the will', ({ status }) => status({ state: 'offline' })],
    ['losing the broker', ({ state }) => state.setConnected(false)],
  ])('turns unknown on %s, keeps the alarms, and needs new data to recover', (_, cause) => {
    const screen = screenWith(normal(), alarmList(alarm(0)));
    cause(screen);
    screen.state.setConnected(true);
    screen.status({ state: 'online' });
    expect(screen.state.view(at(1))).toMatchObject({
      tiles: [{ estimate: undefined, areAlarmsKnown: false }],
      alarms: [{ alarm: 'fatigue/op-17', isCurrent: false }],
    });
    screen.hear(normal(2), 2);
    expect(screen.level(2)).toBe('normal');
  });

  it("turns unknown in silence, even when the agent's clock is ahead or its own steps back", () => {
    expect([64, 65, -1].map(screenWith(normal(3600)).level)).toEqual(['normal', undefined, undefined]);
  });

  it('shows no estimate that is expired, undated, retained or followed by an unreadable one', () => {
    const retained = screenWith();
    retained.hear(normal(), 0, true);
    const unreadable = screenWith(normal(), { kind: 'estimate', payload: null });
    const screens = [screenWith(normal(-90)), screenWith(normal(0, { validUntil: null })), retained, unreadable];
    expect(screens.map(({ level }) => level(0))).toEqual([undefined, undefined, undefined, undefined]);
  });

  it('finds consoles in the status, and tells apart those of one name', () => {
    const { state, status } = screenWith();
    status({ state: 'offline', consoles: ['a', 'b', 'c'], consoleDetails: [{ id: 'b', name: 'a' }] });
    expect(state.view(at(0)).tiles.map(({ title }) => title)).toEqual(['a (plant/a)', 'a (plant/b)', 'c']);
  });

  it('acknowledges only an alarm that it shows as current, and tells what came of it', () => {
    const { state, hear } = screenWith(alarmList(alarm(0)));
    const row = (seconds) => state.view(at(seconds)).alarms[0];
    const request = { key: row(0).key, by: 'sup-1' };
    expect([state.acknowledge({ key: 'plant/# a0' }, at(0)), state.acknowledge(request, at(65))]).toEqual([
      undefined,
      undefined,
    ]);
    const { topic, payload } = state.acknowledge(request, at(1));
    const command = commandSchema.parse(JSON.parse(payload));
    expect(topic).toBe('midwatch/plant/desk-1/command');
    expect(command).toMatchObject({ action: 'acknowledge', alarm: 'fatigue/op-17', by: 'sup-1' });
    expect([row(2).outcome, row(6).outcome]).toEqual(['Sent', expect.stringContaining('may not have been done')]);
    hear({ kind: 'reply', payload: { id: command.id, accepted: false, reason: 'stale' } });
    expect(row(7).outcome).toBe('Refused: stale');
  });
});

describe('a SCADA screen in a browser', () => {
  const openPage = useBrowser();

  async function open() {
    const page = await openPage('about:blank');
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    const mount = browserScript({ product: 'SCADA', host: 'document.body', acknowledge: '(one) => sent.push(one)' });
    await page.evaluate(`{ window.sent = []; ${mount} window.show = show; } 0`);
    const show = ({ state }, seconds = 0) => page.evaluate(`show(${JSON.stringify(state.view(at(seconds)))})`);
    return { page, show, texts: (selector) => page.locator(selector).allTextContents() };
  }

  it('says that there is no alarm only while every console and its own server are heard', async () => {
    const { page, show, texts } = await open();
    const screen = screenWith(normal());
    const lost = ["Unknown: no data from this screen's server", '? unknown'];
    await show(screen);
    expect(await texts('.banner, .level')).toEqual(lost);
    await show(screen);
    expect(await texts('.banner')).toEqual(['Unknown: no data from 1 of 1 console']);
    screen.hear(alarmList());
    await show(screen);
    expect(await texts('.banner, .level')).toEqual(['No open alarm at 1 console', '○ normal']);
    await page.clock.runFor(7000);
    expect(await texts('.banner, .level')).toEqual(lost);
  });

  it("keeps text as text, and gives a second click to no other person's alarm", async () => {
    const { page, show, texts } = await open();
    const worded = { operator: MARKUP, message: MARKUP, response: MARKUP, by: MARKUP };
    const second = alarm(2, { alarm: 'fatigue/op-4', ...worded });
    const screen = screenWith(normal(0, { operator: MARKUP, reasons: MARKUP }), alarmList(alarm(1), second));
    screen.status({ state: 'online', consoleDetails: [{ id: 'desk-1', name: MARKUP }] });
    await show(screen);
    await show(screen);
    expect([await texts('.tile h3, .operator'), await texts('img')]).toEqual([[MARKUP, MARKUP], []]);
    const clickFirst = () => page.locator('button').first().dispatchEvent('click');
    await page.clock.runFor(1000);
    await clickFirst();
    await page.clock.runFor(2000);
    screen.hear(alarmList(second));
    await show(screen);
    await clickFirst();
    expect(await page.evaluate('sent')).toEqual([{ key: 'plant/desk-1 a1', by: 'SCADA' }]);
  });
});
