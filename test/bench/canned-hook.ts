/** Our own answers at no cost: each is planned for the first schedule that needs it, and renamed for the others. */
import Fastify from 'fastify';
import { planFor, readRequest } from '../../hooks/protocol.ts';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';

const answers = new Map<string, Promise<string[]>>();
let syncs = 0;

async function plan(body, now: number): Promise<string[]> {
  const { request, hook } = readRequest(body, SCHEDULE_HOOKS);
  const { status, children } = await planFor(request, hook, DEFAULT_SETTINGS, now);
  return JSON.stringify({ status, children })
    .slice(0, -1)
    .split(new RegExp(`\\b${request.parent.metadata.name}\\b`));
}

const app = Fastify();
app.get('/readyz', () => 'ok');
app.get('/metrics', () => `cronresource_syncs_total{} ${syncs}\n`);
app.post('/customize', () => ({ relatedResources: [] }));
app.post('/sync', async ({ body }) => {
  syncs++;
  const { parent, children } = body;
  const now = Date.now();
  const wait = Math.max(0, Date.parse(parent.spec.schedule.startTime) - now);
  const state = `${wait > 0} ${Object.keys(children['Job.batch/v1']).length}`;
  if (!answers.has(state)) answers.set(state, plan(body, now));
  return `${(await answers.get(state)).join(parent.metadata.name)},"resyncAfterSeconds":${wait / 1000}}`;
});
await app.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
