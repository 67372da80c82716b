import { Hono } from 'hono';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openAccounts } from '../../src/store/accounts/accounts.js';
import { DisplaySessions } from '../../src/store/accounts/display-sessions.js';
import { Database } from '../../src/store/database.js';
import { Sessions } from '../../src/web/sessions.js';
import { scratchFolder } from '../support/folders.js';

it("ends an operator's session after five idle minutes or with a new PIN, and lends it to no other role", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const accounts = openAccounts({ stateDir: scratchFolder() });
  await accounts.add('operator', 'op-17', '481952');
  const sessions = new Sessions(true, accounts, new DisplaySessions(Database.throwaway()));
  const app = new Hono()
    .get('/in', async (c) => c.text(await sessions.signIn(c, 'operator', ' Op-17', '481952')))
    .get('/who/:role', (c) => c.text(sessions.who(c, c.req.param('role')) ?? 'nobody'));
  const signIn = async () => (await app.request('/in')).headers.get('set-cookie');
  const who = async (cookie, role = 'operator') => (await app.request(`/who/${role}`, { headers: { cookie } })).text();

  const first = await signIn();
  expect(first).toMatch(/HttpOnly; Secure; SameSite=Strict/);
  expect(await who(first.replace('operator', 'supervisor'), 'supervisor')).toBe('nobody');
  vi.advanceTimersByTime(299_000);
  expect(await who(first)).toBe('op-17');
  vi.advanceTimersByTime(301_000);
  expect(await who(first)).toBe('nobody');

  const second = await signIn();
  await accounts.add('operator', 'op-17', '730146');
  expect(await who(second)).toBe('nobody');
});
