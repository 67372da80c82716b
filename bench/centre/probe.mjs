// Preloaded into the agent. It sets the clock, and reports CPU and memory when asked.
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';

const { CLOCK_FROM_MS, PROFILE_FOLDER } = process.env;
const realNow = Date.now;
const runFrom = (timeMs, beganMs = realNow()) => {
  Date.now = () => timeMs + realNow() - beganMs;
};
const stopAt = (timeMs) => {
  // The agent's tick waits for the next whole second, which is thus always 50 ms ahead.
  Date.now = () => timeMs + 950;
};
stopAt(Number(CLOCK_FROM_MS));

const profiler = PROFILE_FOLDER && new Session();
if (profiler) {
  profiler.connect();
  await profiler.post('Profiler.enable');
  await profiler.post('Profiler.setSamplingInterval', { interval: 4000 });
  await profiler.post('Profiler.start');
}

/** The CPU since the last reading, which the readings themselves are left out of. */
let usage;
async function reading(name, collects) {
  const { user, system } = process.cpuUsage(usage);
  const { rss } = process.memoryUsage();
  const profile = profiler && (await profiler.post('Profiler.stop')).profile;
  if (profile && name) writeFileSync(`${PROFILE_FOLDER}/${name}.cpuprofile`, JSON.stringify(profile));
  if (collects) for (let pass = 0; pass < 2; pass++) globalThis.gc();
  if (profiler) await profiler.post('Profiler.start');
  const { heapUsed, external } = process.memoryUsage();
  usage = process.cpuUsage();
  const [residentMb, peakMb, liveMb] = [rss, process.resourceUsage().maxRSS * 1024, heapUsed + external].map((bytes) =>
    Math.round(bytes / 1e6),
  );
  return { cpuMs: Math.round((user + system) / 1000), residentMb, peakMb, liveMb };
}

process.on('message', async ({ stopAtMs, runFromMs, name, collects }) => {
  if (stopAtMs) stopAt(stopAtMs);
  else if (runFromMs) runFrom(runFromMs);
  else process.send(await reading(name, collects));
});
process.channel.unref();
