// The least that a hook can cost: fastify parses the body, and the answer is empty.
import Fastify from 'fastify';

const app = Fastify();
app.get('/readyz', () => 'ok');
app.post('/sync', () => ({ status: {}, children: [] }));
await app.listen({ host: '127.0.0.1', port: Number(process.argv[2]) });
