import { join } from 'node:path';
import { expect, it } from 'vitest';
import { jsonLines, midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { freePort, rosterAroundNow, startAgent, until } from '../support/service.js';

it('records a deviation and undoes it, and says why when it cannot', { timeout: 180_000 }, async () => {
  const folder = scratchFolder({ 'roster.csv': rosterAroundNow() });
  const agent = startAgent(folder, {
    site: { id: 'plant', timezone: 'Asia/Tokyo' },
    stateDir: 'state',
    embeddedBroker: { port: await freePort() },
    roster: { file: 'roster.csv' },
    consoles: [{ id: 'desk-1' }, { id: 'desk-2' }],
    commands: { allow: ['deviation', 'undo'] },
  });
  await until(() => `${agent.stdout}${agent.stderr}`.includes('Started'));
  const config = ['-c', join(folder, 'agent.yaml')];
  const send = (action: string, flags: object) =>
    midwatch(['command', action, ...config, ...Object.entries(flags).flatMap(([key, value]) => [`--${key}`, value])], {
      SUDO_USER: 'kim',
    });
  const day = new Date().toISOString().slice(0, 10);
  const period = { operator: 'op-17', from: `${day}T18:00`, to: `${day} 22:00` };
  const words = { approver: 'Sam', reason: '"Snow" & =1+1', countermeasures: 'A ride home' };

  const [recorded, ...refused] = await Promise.all([
    send('deviation', { ...period, ...words }),
    send('deviation', { ...period, type: 'nap', reason: 'Snow' }),
    send('absence', { ...period, type: 'leave', to: day }),
    send('holdover', period),
    send('holdover', { ...period, console: 'desk-3' }),
    send('holdover', { ...period, console: 'DESK-2' }),
  ]);
  expect(refused.map(({ code, stderr }) => `${code} ${stderr.trim()}`)).toEqual([
    '2 --approver: is missing\n--countermeasures: is missing\n--type: deviation does not take it',
    `2 --to: give the time of day too, as in ${day}T06:00.`,
    '2 Give --console: one of desk-1, desk-2.',
    expect.stringContaining('2 --console: no agent has "desk-3".'),
    "2 The agent refused: holdover is not in the config's commands.allow",
  ]);
  const [, entry] = /^Recorded as entry (\S+)$/m.exec(recorded.stdout);
  expect(await send('undo', { operator: 'op-17', entry })).toMatchObject({ code: 0 });

  await agent.stop();
  const [log, unheard] = await Promise.all([midwatch(['log', ...config]), send('deviation', { ...period, ...words })]);
  expect(jsonLines(log.stdout).filter(({ accepted }) => accepted)).toMatchObject([
    { action: 'deviation', id: entry, by: 'kim', from: `${day}T09:00:00Z`, to: `${day}T13:00:00Z`, note: words.reason },
    { action: 'undo', entry },
  ]);
  expect(unheard).toMatchObject({ code: 2, stderr: expect.stringContaining('Not sent') });
});
