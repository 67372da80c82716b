// The agent, telling its parent which windows each estimate is the first to include, and how late its event loop ran.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { serve } from '../../dist/cli/run/serve.js';
import { makeConfig } from '../../dist/config/load-config.js';
import { Embedder } from '../../dist/inference/embedder.js';
import { createLogger } from '../../dist/log.js';
import { ConsoleState } from '../../dist/site/console/console-state.js';
import { Hearing } from '../../dist/site/console/hearing.js';

const settings = JSON.parse(process.argv[2]);
const lines = new Map(settings.consoles.map(({ id }) => [id, { encoding: [], unpublished: [] }]));
const windows = [];
const gapsAtMs = [];

function observe({ prototype }, name, before) {
  const original = prototype[name];
  prototype[name] = function (...args) {
    before(this, ...args);
    return original.apply(this, args);
  };
}

// Times count from a line's first sample, so that the parent can set them against its own sending.
observe(ConsoleState, 'noteAudio', (state, { kind, startMs, afterGap }) => {
  if (kind !== 'audio') return;
  const line = lines.get(state.settings.id);
  if (afterGap && line.originMs) gapsAtMs.push(startMs - line.originMs);
  line.originMs ??= startMs;
  line.chunkMs = startMs - line.originMs;
});
observe(Embedder, 'embed', (_embedder, _samples, { console }) => {
  const line = lines.get(console);
  line.encoding.push({ console, closedMs: line.chunkMs });
});
observe(Hearing, 'noteWindow', (hearing, _speaker, { endMs, embedding }) => {
  const line = lines.get(hearing.console.id);
  const window = { ...line.encoding.shift(), spokenMs: endMs - line.originMs, lost: !embedding };
  windows.push(window);
  line.unpublished.push(window);
});

function onMessage({ kind, payload }) {
  if (kind !== 'estimate') return;
  for (const window of lines.get(payload.console).unpublished.splice(0)) window.heartbeat = payload.heartbeat;
}

const stop = new AbortController();
const delay = monitorEventLoopDelay({ resolution: 1 });
process.on('disconnect', () => stop.abort());
process.on('message', (request) => {
  if (request === 'begin') delay.enable();
  else process.send({ windows, gapsAtMs, delayMs: { p99: delay.percentile(99) / 1e6, max: delay.max / 1e6 } });
});
await serve(makeConfig(settings), createLogger('error'), stop.signal, onMessage);
