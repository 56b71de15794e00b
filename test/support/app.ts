import { pino } from 'pino';
import supertest from 'supertest';
import { onTestFinished } from 'vitest';
import { buildApp } from '../../hooks/app.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';

/** The production app at a fixed time, with its log lines kept. */
export async function appAt(time, hooks = SCHEDULE_HOOKS) {
  const lines = [];
  const log = pino({ base: undefined }, { write: (line) => lines.push(JSON.parse(line)) });
  const app = buildApp({ hooks, settings: DEFAULT_SETTINGS, log, clock: () => Date.parse(time) });
  await app.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => app.close());
  return { http: supertest(app.server), lines };
}
