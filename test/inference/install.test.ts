import { appendFileSync, existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/errors.js';
import { graphIdOf, modelPaths, WAV2VEC2_MODEL } from '../../src/inference/catalogue.js';
import { downloadModel, importModel } from '../../src/inference/install.js';
import { checkedGraph, verifyModel } from '../../src/inference/installed.js';
import { smallModel } from '../../testkit/reference/small-model.mjs';
import { scratchFolder } from '../support/folders.js';
import { installSmall, MODEL, quietly, startHub, stubEnv, WEIGHTS } from './support.js';

const serveWeights: RequestListener = (_, response) => response.end(WEIGHTS);
const filesIn = (folder: string) => readdirSync(join(folder, MODEL.name));
const download = (folder: string) => downloadModel(folder, quietly, MODEL);

async function expectRefusal(work: Promise<unknown>, message: RegExp) {
  await expect(work).rejects.toBeInstanceOf(InputError);
  await expect(work).rejects.toThrow(message);
}

describe('download', () => {
  test('asks for the pinned revision, follows a redirect and reports progress', async () => {
    const asked: unknown[] = [];
    await startHub((request, response) => {
      asked.push(request.url);
      if (request.url === '/blob') response.end(WEIGHTS);
      else response.writeHead(302, { location: '/blob' }).end();
    });
    const folder = scratchFolder();
    const done: number[] = [];
    expect(await downloadModel(folder, ({ doneBytes }) => done.push(doneBytes), MODEL)).toBe('installed');
    expect(done.at(-1)).toBe(WEIGHTS.length);
    await verifyModel(folder, MODEL);
    expect(await download(folder)).toBe('already installed');
    expect(asked).toEqual(['/example/small/resolve/abc123/model.safetensors', '/blob']);
  });

  test.each<[string, RequestListener, RegExp]>([
    ['a refusal', (_, response) => response.writeHead(403).end(), /answered 403.*models import/],
    ['a sign-in page', (_, response) => response.end('<html>Sign in</html>'), /wrong checksum/],
    ['changed bytes', (_, response) => response.end(Buffer.from(WEIGHTS).fill(0, 9000, 9004)), /wrong checksum/],
    ['a body with no end', (_, response) => response.write(Buffer.concat([WEIGHTS, WEIGHTS])), /wrong checksum/],
    ['a cut connection', (_, response) => response.write('half', () => response.destroy()), /Cannot download/],
    ['a server that never answers', () => {}, /nothing arrived for 0.5 s/],
    ['a stall half way', (_, response) => response.write('half'), /nothing arrived for 0.5 s/],
  ])('names %s and keeps nothing', async (_, listener, message) => {
    await startHub(listener);
    stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', message.source.includes('nothing arrived') ? '0.5' : '');
    const folder = scratchFolder();
    await expectRefusal(download(folder), message);
    expect(filesIn(folder)).toEqual([]);
  });

  test('outlasts the stall limit while bytes keep coming', async () => {
    await startHub(async (_, response) => {
      for (let index = 0; index < 12; index++) {
        response.write(WEIGHTS.subarray(index, index + 1));
        await sleep(100);
      }
      response.end(WEIGHTS.subarray(12));
    });
    stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '1');
    expect(await download(scratchFolder())).toBe('installed');
  });

  test("names a hub that is down, and never a mirror's password", async () => {
    const hub = await startHub(serveWeights);
    await hub.close();
    await expectRefusal(download(scratchFolder()), /ECONNREFUSED/);
    stubEnv('HF_ENDPOINT', hub.url.replace('//', '//site:secret@'));
    await expectRefusal(download(scratchFolder()), /^Cannot download (?!.*secret)/);
  });

  test('sends a mirror its login, and not to the server that it redirects to', async () => {
    const logins: unknown[] = [];
    const store = await startHub((request, response) => {
      logins.push(request.headers.authorization);
      response.end(WEIGHTS);
    });
    const mirror = await startHub((request, response) => {
      logins.push(atob(request.headers.authorization.replace('Basic ', '')));
      response.writeHead(302, { location: store.url }).end();
    });
    stubEnv('HF_ENDPOINT', mirror.url.replace('//', '//site:se@cr%2Fet 100%@'));
    expect(await download(scratchFolder())).toBe('installed');
    expect(logins).toEqual(['site:se@cr/et 100%', undefined]);
  });

  test.each([
    ['http://site:secret@HOST', /answered 401, so it wants a login, or refuses/],
    ['http://secret@HOST', /answered 401/],
    ['http://site:x/secret@HOST', /HF_ENDPOINT is not a web address/],
    ['http://HOST/secret@HOST', /HF_ENDPOINT is not a web address/],
    ['http://HOST#secret@HOST', /HF_ENDPOINT is not a web address/],
    ['site:secret@HOST', /HF_ENDPOINT is not a web address/],
  ])('says what is wrong with %s, without the login', async (address, message) => {
    const { url } = await startHub((_, response) => response.writeHead(401).end());
    stubEnv('HF_ENDPOINT', address.replaceAll('HOST', new URL(url).host));
    const error = await download(scratchFolder()).catch((error) => error);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('secret');
  });

  test('asks a busy server again, after the wait that it names or else one of its own', async () => {
    const date = 'Fri, 01 Jan 2021 00:00:00 GMT';
    const refusals = [{}, { 'retry-after': '0' }, { date, 'retry-after': date.replace(':00 ', ':01 ') }];
    await startHub((request, response) => {
      const headers = refusals.shift();
      if (headers) response.writeHead(429, headers).end('Slow down');
      else serveWeights(request, response);
    });
    stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '0.9');
    const waits: unknown[] = [];
    const beganMs = performance.now();
    expect(await downloadModel(scratchFolder(), ({ waitSeconds }) => waits.push(waitSeconds), MODEL)).toBe('installed');
    expect(waits.filter((wait) => wait !== undefined)).toEqual([1, 0, 1]);
    expect(performance.now() - beganMs).toBeGreaterThan(1900);
  });

  test.each([
    [429, '0', 6, /429 \(busy\) 6 times/],
    [503, '3600', 1, /503 \(busy\), and asks to be tried again in 3600 s/],
  ])('gives up on a %i with Retry-After %s', async (status, wait, tries, message) => {
    let asked = 0;
    await startHub((_, response) => response.writeHead(status, { 'retry-after': wait }).end(`${++asked}`));
    await expectRefusal(download(scratchFolder()), message);
    expect(asked).toBe(tries);
  });

  test('may run several times at once', async () => {
    await startHub(serveWeights);
    const folder = scratchFolder();
    await Promise.all([download(folder), download(folder), download(folder)]);
    await verifyModel(folder, MODEL);
    expect(filesIn(folder)).toHaveLength(3);
  });

  test('names a model folder that cannot be written', async () => {
    await startHub(serveWeights);
    await expectRefusal(download(join(scratchFolder({ file: '' }), 'file')), /Cannot write to .*MIDWATCH_MODEL_DIR/);
  });

  test("clears away a killed download's part, and leaves a running one's", async () => {
    await startHub(serveWeights);
    const folder = await installSmall();
    const { weights } = modelPaths(folder, MODEL);
    rmSync(weights);
    for (const name of ['killed', 'running']) writeFileSync(`${weights}.${name}.part`, 'half');
    utimesSync(`${weights}.killed.part`, 0, 0);
    await download(folder);
    expect(filesIn(folder).filter((name) => name.endsWith('.part'))).toEqual(['model.safetensors.running.part']);
  });

  test.each(['weights', 'graph', 'graphChecksum'] as const)('mends what verify finds in the %s', async (file) => {
    await startHub(serveWeights);
    const folder = await installSmall();
    appendFileSync(modelPaths(folder, MODEL)[file], 'x');
    await expectRefusal(verifyModel(folder, MODEL), /is damaged.*models download/);
    expect(await download(folder)).toBe('installed');
    await verifyModel(folder, MODEL);
  });
});

describe('import', () => {
  test("takes the file itself, another model folder, or one model's folder", async () => {
    const other = await installSmall();
    for (const source of [modelPaths(other, MODEL).weights, other, join(other, MODEL.name)]) {
      const folder = scratchFolder();
      expect(await importModel(folder, source, quietly, MODEL)).toBe('installed');
      await verifyModel(folder, MODEL);
    }
    expect(await importModel(other, other, quietly, MODEL)).toBe('already installed');
  });

  test.each([
    ['an empty file', ''],
    ['a cut file', WEIGHTS.subarray(0, 5000)],
    ['a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n'],
  ])('refuses %s', async (_, content) => {
    const folder = scratchFolder();
    const source = scratchFolder({ 'model.safetensors': content });
    await expectRefusal(importModel(folder, source, quietly, MODEL), /wrong checksum.*Fetch https?:/);
    expect(filesIn(folder)).toEqual([]);
  });
});

describe('the prepared graph', () => {
  test('is rebuilt when absent, but only from sound weights', async () => {
    const folder = await installSmall();
    const { graph, weights } = modelPaths(folder, MODEL);
    rmSync(graph);
    expect(existsSync(await checkedGraph(folder, MODEL))).toBe(true);
    rmSync(graph);
    appendFileSync(weights, 'x');
    await expectRefusal(checkedGraph(folder, MODEL), /model.safetensors is damaged/);
  });

  test('is enough without the weights', async () => {
    const folder = await installSmall();
    const { graph, weights } = modelPaths(folder, MODEL);
    rmSync(weights);
    await verifyModel(folder, MODEL);
    expect(await checkedGraph(folder, MODEL)).toBe(graph);
    await expectRefusal(checkedGraph(folder, smallModel(WEIGHTS, 3)), /is not in .*models download -c CONFIG/);
  });

  test('has an id that is stable, and differs with the weights and the layer', () => {
    expect(graphIdOf(WAV2VEC2_MODEL)).toBe('wav2vec2-base-960h-8aa76ab2-layer2-int8-v3');
    expect(new Set([MODEL, smallModel(WEIGHTS, 3), smallModel(Buffer.from('other'))].map(graphIdOf)).size).toBe(3);
  });
});
