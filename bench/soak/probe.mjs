// Preloaded into the agent under a soak. It reports memory when asked and, given CLOCK_FROM_MS, runs the clock in steps.
const STEP_MS = 60_000;
const HOUR_MS = 3_600_000;

let simulatedMs = Number(process.env.CLOCK_FROM_MS);
let targetMs = simulatedMs;

if (process.env.CLOCK_FROM_MS) {
  // The agent's tick waits for the next whole second, which is thus always just ahead.
  Date.now = () => simulatedMs + (simulatedMs < targetMs ? 999 : 995);
  const step = () => {
    if (simulatedMs < targetMs) simulatedMs += STEP_MS;
    setTimeout(step, simulatedMs < targetMs ? 1 : 100).unref();
  };
  step();

  // Hourly work, such as retraining, follows this clock. Shorter timers watch real sockets and processes.
  const every = setInterval;
  globalThis.setInterval = (action, periodMs, ...rest) => {
    if (!(periodMs >= HOUR_MS)) return every(action, periodMs, ...rest);
    let lastMs = simulatedMs;
    return every(() => {
      if (simulatedMs < lastMs + periodMs) return;
      lastMs = simulatedMs;
      action(...rest);
    }, 50);
  };
}

process.on('message', ({ runUntilMs }) => {
  if (runUntilMs) targetMs = runUntilMs;
  else {
    // Buffers are freed in the background, and the second collection waits for that.
    globalThis.gc();
    globalThis.gc();
    process.send({ ...process.memoryUsage(), resources: process.getActiveResourcesInfo().length });
  }
});
process.channel.unref();
