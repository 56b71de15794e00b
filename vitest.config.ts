import { defineConfig } from 'vitest/config';

/** The long seeded and exhaustive searches, which CI runs as a step of their own. */
const SEARCHES = [
  'test/explore/*.test.ts',
  'test/**/soak.test.ts',
  'test/environments/rollout-search.test.ts',
  'test/runs/backfill-cost.test.ts',
  'test/signals/upgrade.test.ts',
];

export default defineConfig({
  test: {
    // The default leaves one core unused, which is half of a small machine.
    maxWorkers: '100%',
    globalSetup: 'test/support/compile.ts',
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/cluster/**', 'test/browser/**', 'test/node/**', 'test/tutorial/**', ...SEARCHES],
          // The tests share no state, so each worker loads the source once.
          isolate: false,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      { test: { name: 'search', include: SEARCHES, testTimeout: 300_000 } },
      {
        test: {
          name: 'cluster',
          include: ['test/cluster/**/*.test.ts'],
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        test: {
          name: 'node',
          include: ['test/node/**/*.test.ts'],
          // The scenarios mostly wait, so they all run at once.
          maxConcurrency: 100,
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
      { test: { name: 'tutorial', include: ['test/tutorial/*.test.ts'], testTimeout: 900_000 } },
      {
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          globalSetup: 'test/browser/setup.ts',
          fileParallelism: false,
          testTimeout: 120_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
    ],
  },
});
