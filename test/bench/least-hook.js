// The best that any hook can do under Metacontroller: a timer, one Job, and a status that never changes.
import Fastify from 'fastify';

let syncs = 0;
const app = Fastify();
app.get('/readyz', () => 'ok');
app.get('/metrics', () => `cronresource_syncs_total{} ${syncs}\n`);
app.post('/customize', () => ({ relatedResources: [] }));
app.post('/sync', ({ body: { parent } }) => {
  syncs++;
  const wait = Math.max(0, Date.parse(parent.spec.schedule.startTime) - Date.now());
  const job = { ...parent.spec.template.state, metadata: { name: parent.metadata.name } };
  return { status: { phase: 'Waiting' }, children: wait > 0 ? [] : [job], resyncAfterSeconds: wait / 1000 };
});
await app.listen({ host: '127.0.0.1', port: Number(process.argv[2]), backlog: 4096 });
