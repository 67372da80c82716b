import { expect, it } from 'vitest';
import { midwatch } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { freePort } from '../support/service.js';

it('plays the night with no hub, says so, and shows the slowed synthetic voice raising the estimate', async () => {
  const env = { MIDWATCH_MODEL_DIR: scratchFolder(), HF_ENDPOINT: `http://127.0.0.1:${await freePort()}` };
  const { code, stdout, stderr } = await midwatch(['demo', '--over', '1s'], env);
  expect(code).toBe(0);
  expect(stderr).toContain('The demo has ended');
  expect(stdout).toMatch(/goes on without the voice model[\s\S]*SYNTHETIC/);
  expect(stdout).toMatch(/Mon 22:\d\d:\d\d .* normal .* scoring +\S+ +0\.0 /);
  const last = JSON.parse(stdout.trim().split('\n').at(-1)!);
  expect(last).toMatchObject({ time: '2027-01-05T11:59:59Z', operator: 'op-17', quality: 'good' });
  expect(last.voiceAdjustment).toBeGreaterThan(0.3);
  expect(last.learnedAdjustment).toBeGreaterThan(0.3);
  expect(stdout).toMatch(/Synthetic history[\s\S]*board: http:\/\/127.0.0.1:\d+[\s\S]*alarm short-sleep\/op-23/);
}, 180_000);
