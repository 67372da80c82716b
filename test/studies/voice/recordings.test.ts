import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it, onTestFinished, vi } from 'vitest';
import { OnnxGraph } from '../../../src/inference/onnx-graph.js';
import { groupBy, mean } from '../../../src/models/statistics.js';
import { evaluateVoice, trainVoice } from '../../../src/studies/voice/run-study.js';
import { wav } from '../../audio/support.js';
import { midwatch } from '../../support/cli.js';
import { scratchFolder } from '../../support/folders.js';
import { writeConfig } from '../../support/service.js';
import { syntheticSpeech } from '../../support/synthetic-speech.js';

/** A real encoder that needs no download: the mean power at each of eight places in a frame. */
function smallEncoder() {
  const graph = new OnnxGraph();
  const frames = graph.reshape(graph.node('Mul', [graph.input, graph.input]), [1, 6000, 8]);
  return graph.encode([1, 48_000], frames, [1, 6000, 8]);
}

const recording = (seconds: number, seed: number) => wav(syntheticSpeech({ seconds, seed }));

/** `run` gives what a command printed, and how many sittings it listened to. */
function study(files: Record<string, string | Uint8Array>) {
  const model = smallEncoder();
  const folder = scratchFolder({ ...files, 'own.onnx': model });
  const sha256 = createHash('sha256').update(model).digest('hex');
  const encoder = { model: 'onnx', file: 'own.onnx', sha256, input: 'samples', dimension: 8 };
  const config = writeConfig(folder, { encoder, consoles: [{ id: 'desk-1' }] });
  const [log, error] = ['log', 'error'].map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  onTestFinished(() => void vi.restoreAllMocks());
  const run = async (command, options = {}) => {
    error.mockClear();
    const paths = { config, table: join(folder, 't.csv'), cache: join(folder, 'cache'), out: folder };
    await command({ ...paths, format: 'json', repeats: 1, ...options });
    const listened = error.mock.calls.filter(([text]) => text.startsWith('Listening')).length;
    return { sections: JSON.parse(log.mock.lastCall[0]), listened };
  };
  return { folder, run };
}

it('evaluates clips too short for a window, and writes the predictions that give its figures', async () => {
  const speakers = ['=cmd()', 'Smith, Ann', 'c'];
  const clips = Array.from({ length: 36 }, (_, i) => ({
    file: `${i}.wav`,
    speaker: speakers[i % 3],
    tired: i % 4 > 1,
  }));
  const rows = clips.map(({ file, speaker, tired }) => `${file},"${speaker}",${tired ? 'tired' : 'fresh'}`);
  const { folder, run } = study({
    't.csv': `file,speaker,label\n${rows.join('\n')}\n`,
    ...Object.fromEntries(clips.map(({ file }, seed) => [file, recording(2.5, seed + 1)])),
  });
  const { data, classes } = (await run(evaluateVoice)).sections;
  expect(data.rows).toMatchObject([{ people: 3, shifts: 3 }]);
  expect(data.note).toMatch(/36 clips .* joined.*No live form.* For label, a speaker needs 3 minutes/);
  expect(classes.note).toContain('Rows are missing');

  const file = join(folder, 'predictions.csv');
  const all = parse(readFileSync(file), { columns: true });
  expect(new Set(all.map(({ speaker }) => speaker))).toEqual(new Set(["'=cmd()", 'Smith, Ann', 'c']));
  expect(all.map(({ measured }) => +measured)).toEqual(all.map(({ line }) => +clips[line - 2].tired));
  const own = all.filter(({ features }) => features === 'smoothing 0 s, normalisation none');
  const recalls = [...groupBy(own, ({ fold, measured }) => `${fold} ${measured}`).values()].map((each) =>
    mean(each.map(({ measured, predicted }) => +(measured === predicted))),
  );
  expect(classes.rows[0]).toMatchObject({
    examples: own.length,
    accuracyPercent: expect.closeTo(100 * mean(recalls), 6),
  });
  expect(statSync(file).mode & 0o077).toBe(0);
});

it('evaluates rated clips, and writes each prediction with the rating of its line', async () => {
  const clips = Array.from({ length: 12 }, (_, i) => ({ file: `${i}.wav`, speaker: i % 3, kss: 2 + (i % 4) }));
  const { folder, run } = study({
    't.csv': `file,speaker,kss\n${clips.map((clip) => Object.values(clip).join()).join('\n')}\n`,
    ...Object.fromEntries(clips.map(({ file }, seed) => [file, recording(6, seed + 1)])),
  });
  const { rows } = (await run(evaluateVoice)).sections.regressions;
  const all = parse(readFileSync(join(folder, 'predictions.csv')), { columns: true, cast: true });
  expect(all.map(({ measured }) => measured)).toEqual(all.map(({ line }) => clips[line - 2].kss));
  expect(rows).toHaveLength(5);
  for (const { model, mae } of rows) {
    const errors = all.filter((row) => row.model === model).map((row) => Math.abs(row.measured - row.predicted));
    expect([errors.length, mean(errors)]).toEqual([12, expect.closeTo(mae, 4)]);
  }
});

it("trains from evaluate's cache, also after a rating is corrected, and mends a damaged one", async () => {
  const table = (kss: number) => `file,speaker,kss,from,to\na.wav,x,3,0,225\na.wav,x,${kss},225,\n`;
  const { folder, run } = study({ 't.csv': table(7), 'a.wav': recording(290, 1) });
  expect((await run(evaluateVoice)).listened).toBe(1);
  writeFileSync(join(folder, 't.csv'), table(8));
  const { listened, sections } = await run(trainVoice);
  expect(listened).toBe(0);
  for (const name of readdirSync(join(folder, 'cache'))) writeFileSync(join(folder, 'cache', name), 'damaged');
  expect(await run(trainVoice)).toEqual({ listened: 1, sections });
});

it.each([
  ['train --target kss', 'label\na.wav,x,fresh', 'kss: no row has a KSS rating'],
  ['train', 'label\na.wav,x,fresh', 'label: no row is labelled tired'],
  ['train', 'kss\na.wav,x,5', 'none has over 0.1 minutes of audio'],
  ['train --target early-late', 'kss\na.wav,x,5', '--long-talk is 50.0 minutes'],
  ['evaluate voice --folds person', 'kss\na.wav,x,5', 'There is one speaker'],
])('%s refuses %j before it loads an encoder', async (command, rest, cause) => {
  const folder = scratchFolder({ 't.csv': `file,speaker,${rest}\n`, 'a.wav': recording(6, 1) });
  const args = [...command.split(' '), '--table', join(folder, 't.csv'), '--out', folder];
  expect(await midwatch(args, { MIDWATCH_MODEL_DIR: folder })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
