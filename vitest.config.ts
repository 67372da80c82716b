import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const env = { ORT_DISABLE_TELEMETRY: '1' };
const slow = { env, testTimeout: 300_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    // Many tests spend their time waiting for real processes.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/system/**', 'test/data/**'],
          env,
          testTimeout: 60_000,
          // Loading the source afresh for each file would take a fifth of the time.
          isolate: false,
        },
      },
      // Needs the programs and models that .ci/run installs.
      { test: { name: 'system', include: ['test/system/**/*.test.ts'], ...slow } },
      // Needs those, and the evaluation data in MIDWATCH_DATA_DIR.
      { test: { name: 'data', include: ['test/data/**/*.test.ts'], ...slow } },
    ],
  },
});
