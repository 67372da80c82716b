export const STOP_SIGNALS = ['SIGTERM', 'SIGINT'];
export const EXIT_INTERRUPTED = 130;

/** Aborts on SIGTERM or Ctrl-C. A second signal ends the process at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of STOP_SIGNALS) process.once(name, () => stop.abort());
  return stop.signal;
}
