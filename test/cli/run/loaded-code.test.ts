import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../support/folders.js';
import { freePort, rosterAroundNow, startAgent, until } from '../../support/service.js';

const CAMERA = /^(models\/face|inference\/face|web\/camera)\/|^cli\/(face\/run-face|check\/check-camera)/;
const IMAGE_DECODERS = /^(jpeg-js|pngjs)\//;
const STUDIES = /^studies\//;

/** The bundler heads each part of a chunk with its source's path. */
const sourcesOf = (url: string) => [
  ...new Set(readFileSync(new URL(url), 'utf8').match(/(?<=^\/\/ src\/).*(?=\.ts$)/gm)),
];

/** Every file that an agent with both pages runs, from its start through a reload to its end, as V8 lists them. */
async function loadedBy(settings: object) {
  const folder = scratchFolder({ 'roster.csv': rosterAroundNow() });
  const coverage = scratchFolder();
  const agent = startAgent(
    folder,
    {
      embeddedBroker: { port: await freePort() },
      web: { port: await freePort() },
      roster: { file: 'roster.csv' },
      consoles: [{ id: 'desk-1' }],
      ...settings,
    },
    { NODE_V8_COVERAGE: coverage, MIDWATCH_MODEL_DIR: join(folder, 'models') },
  );
  await until(() => agent.stderr.includes('http://'));
  process.kill(agent.pid, 'SIGHUP');
  await until(() => /Reloaded the config|new config was refused/.test(agent.stderr));
  expect(await agent.stop()).toBe(0);
  const files = readdirSync(coverage)
    .flatMap((name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')).result)
    .flatMap(({ url }) =>
      /\/dist\/(bundle\/|cli\/main)/.test(url) && !url.includes('/node_modules/')
        ? sourcesOf(url)
        : url.replace(/.*\/node_modules\/|.*\/dist\//, ''),
    );
  return (pattern: RegExp) => files.filter((file) => pattern.test(file));
}

it('an agent without the camera loads nothing of it, nor of the studies', async () => {
  const loaded = await loadedBy({});
  expect(loaded(/^web\/server/)).toHaveLength(1);
  expect([CAMERA, IMAGE_DECODERS, STUDIES].flatMap(loaded)).toEqual([]);
});

it('an agent with the camera loads its routes, and leaves the image decoders to a check-in', async () => {
  const loaded = await loadedBy({ camera: {} });
  expect(loaded(CAMERA)).toContain('web/camera/routes');
  expect(loaded(/^hono\//)).not.toEqual([]);
  expect([IMAGE_DECODERS, STUDIES].flatMap(loaded)).toEqual([]);
});
