import { join } from 'node:path';
import { expect, it } from 'vitest';
import { jsonLines, midwatch } from '../support/cli.js';
import { ffmpeg } from '../support/ffmpeg.js';
import { scratchFolder } from '../support/folders.js';
import { rosterAroundNow, writeConfig } from '../support/service.js';
import { dataPath } from './support.js';

it('scores real speech with the real model', async () => {
  const folder = scratchFolder({ 'roster.csv': rosterAroundNow() });
  const sitting = dataPath('speech', 'long', 'kathleen', 'kathleen-20200621T1312Z.opus');
  // Drift needs 3 minutes of accepted speech. This sitting's first half minute, taken alone, looks like two voices.
  ffmpeg(sitting, '-t 215 -ac 1 -ar 16000', join(folder, 'speech.flac'));
  const audio = { type: 'file', path: 'speech.flac', start: `${new Date().toISOString().slice(0, 19)}Z` };
  const settings = {
    roster: { file: 'roster.csv' },
    operators: [{ id: 'op-17', voice: true }],
    consoles: [{ id: 'desk-1', audio }],
  };
  const { stdout } = await midwatch(['replay', '-c', writeConfig(folder, settings), '--format', 'json']);
  const replayed = jsonLines(stdout)
    .filter(({ topic }) => topic.endsWith('/estimate'))
    .map(({ payload }) => payload);
  expect(replayed.at(-1)).toMatchObject({ voiceState: 'scoring', voiceReference: 'shift', voiceAdjustment: 0 });
  expect(replayed.at(-1).voiceDrift).toBeGreaterThan(0);
});
