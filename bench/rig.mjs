// A real agent, a broker and a subscriber on loopback, for the benchmarks that wear the service out.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import mqtt from 'mqtt';
import { startEmbeddedBroker } from '../dist/mqtt/embedded-broker.js';

export const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
export const DEMO_SPEECH = fileURLToPath(new URL('../demo/night-shift.opus', import.meta.url));

// So that the handlers which clean up run.
for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => process.exit(1));

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'midwatch-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function until(what, check, limitMs = 300_000) {
  for (const beganMs = performance.now(); !(await check()); await sleep(20)) {
    if (performance.now() - beganMs > limitMs) throw new Error(`Waited in vain for ${what}`);
  }
}

export const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);

/** Prints each failure, and makes the exit code 1 if there is one. */
export function conclude(failures) {
  for (const failure of failures) console.log(`FAILED: ${failure}`);
  if (failures.length === 0) console.log('Passed');
  process.exitCode = Number(failures.length > 0);
}

/** `agent.log` holds the end of its log. */
export function startAgent(configFile, nodeArguments = [], env = {}) {
  const agent = spawn(process.execPath, [...nodeArguments, CLI, 'run', '-c', configFile], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe', ...(nodeArguments.length > 0 ? ['ipc'] : [])],
  });
  agent.log = '';
  agent.stderr.on('data', (text) => {
    agent.log = (agent.log + text).slice(-4000);
  });
  const end = () => agent.kill('SIGKILL');
  process.on('exit', end);
  agent.exited = once(agent, 'exit').finally(() => process.off('exit', end));
  return agent;
}

/** `onMessage` gets the last level of each topic of desk-1, and its payload. */
export async function startRig(onMessage) {
  const folder = scratchFolder();
  const broker = await startEmbeddedBroker(0);
  const client = await mqtt.connectAsync(broker.url);
  client.on('message', (topic, payload) => onMessage(topic.split('/').at(-1), JSON.parse(payload)));
  await client.subscribeAsync('midwatch/plant/desk-1/+', { qos: 1 });
  const configFile = join(folder, 'midwatch.yaml');
  return {
    folder,
    configFile,
    configure(settings) {
      const link = { url: broker.url, sparkplug: { groupId: 'plant', nodeId: 'desk-1' } };
      writeFileSync(configFile, JSON.stringify({ site: { id: 'plant', timezone: 'UTC' }, mqtt: link, ...settings }));
    },
    startAgent: (...options) => startAgent(configFile, ...options),
    /** Runs a command on this config, and gives what it prints. */
    midwatch: (args, input) =>
      execFileSync(process.execPath, [CLI, ...args, '-c', configFile], {
        input,
        encoding: 'utf8',
        stdio: 'pipe',
        maxBuffer: Infinity,
      }),
    command: (command) => client.publish('midwatch/plant/desk-1/command', JSON.stringify(command)),
    async stop() {
      await client.endAsync(true);
      await broker.stop();
    },
  };
}
