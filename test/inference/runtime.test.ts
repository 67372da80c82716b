import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { REPOSITORY } from '../support/folders.js';
import { stubEnv } from './support.js';

test('telemetry is off when ONNX Runtime loads, though the environment asks for it', async () => {
  stubEnv('ORT_DISABLE_TELEMETRY', '0');
  let settingAtLoad: string | undefined;
  vi.resetModules();
  onTestFinished(() => {
    vi.doUnmock('onnxruntime-node');
    vi.resetModules();
  });
  // A stand-in, so that a failure of this test sends nothing either.
  vi.doMock('onnxruntime-node', () => {
    settingAtLoad = process.env.ORT_DISABLE_TELEMETRY;
    return { InferenceSession: { create: async () => ({}) }, Tensor: {} };
  });
  const { openSession } = await import('../../src/inference/runtime.js');
  await openSession('graph.onnx');
  expect(settingAtLoad).toBe('1');
});

test('no other module loads ONNX Runtime', () => {
  const source = join(REPOSITORY, 'src');
  const users = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.endsWith('.ts') && readFileSync(join(source, path), 'utf8').includes("'onnxruntime-node'"),
  );
  expect(users).toEqual([join('inference', 'runtime.ts')]);
});
