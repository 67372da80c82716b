import { Subject } from 'rxjs';
import { onTestFinished } from 'vitest';
import { makeConfig } from '../../src/config/load-config.js';
import { ACTIONS } from '../../src/models/actions.js';
import { deliver, destinationsOf } from '../../src/notify/destinations.js';
import { startNotifying } from '../../src/notify/start-notifying.js';
import { at, firstNight, openSite } from '../support/desk.js';

export const MINUTE = 60_000;

/** Real consoles and alarms with a notifier, on a clock that the test moves. The same `folder` again is a restart. */
export async function openNotifying(settings, files = {}, folder?: string) {
  const consoles = [{ id: 'desk-1' }];
  const all = { consoles, commands: { allow: [...ACTIONS] }, ...settings };
  const opened = await openSite(all, { 'roster.csv': firstNight(), ...files }, folder);
  const { site, desks } = opened;
  const [messages$, nowMs$] = [new Subject(), new Subject()];
  for (const desk of desks) desk.messages$.subscribe(messages$);
  const open = site.config.consoles.flatMap(({ id }) => site.alarms.openAt(id));
  const notifying = startNotifying(site, { open, messages$, nowMs$ });
  onTestFinished(notifying.stop);
  const tick = (timeMs: number) => {
    for (const desk of desks) desk.tick(timeMs);
    nowMs$.next(timeMs);
  };
  return {
    ...opened,
    tick,
    /** Lets time pass, and each attempt end before the next step. */
    async run(from: string, to = from, stepMs = MINUTE) {
      for (let timeMs = at(from); timeMs <= at(to); timeMs += stepMs) {
        tick(timeMs);
        await notifying.settled();
      }
    },
    fault: () => site.faults.list().find(({ code }) => code === 'notify')?.message,
    rows: () => site.database.all('SELECT * FROM notifications'),
    async stop() {
      await notifying.stop();
      opened.close();
    },
  };
}

/** One attempt at one destination. Resolves to its problem. */
export function attempt(settings, alarm = null, signal = new AbortController().signal) {
  const site = { id: 'plant', timezone: 'America/Chicago' };
  const config = makeConfig({ site, consoles: [{ id: 'desk-1' }], notify: [{ id: 'first', ...settings }] });
  return deliver(config, destinationsOf(config.notify[0])[0], { id: 'id-1', timeMs: at('05 08:15'), alarm }, signal);
}
