/** The dashboard's HTTP server: the page's files, its calls, and the stream of changes. */
import { readdir, readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, extname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { type FastifyError, type FastifyInstance, fastify } from 'fastify';
import { SpecError } from '../api/problems.ts';
import { conform } from '../api/validation.ts';
import { UsageError } from '../documents/errors.ts';
import { type Obstacle, OperateError } from '../operate/errors.ts';
import type { Board } from './board.ts';
import { Boards } from './boards.ts';
import { handlersFor } from './calls.ts';
import { guard } from './guards.ts';
import type { Update } from './protocol.ts';
import type { Clock } from './simulated.ts';

export interface DashboardOptions {
  /** One for each cluster. */
  boards: Board[];
  clock?: Clock;
  token: string;
  /** By name. */
  files: Map<string, Buffer>;
}

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};
const STATUSES: Record<Obstacle, number> = {
  Usage: 400,
  Forbidden: 403,
  NotFound: 404,
  Refused: 409,
  Unreachable: 502,
  Unanswered: 504,
};
/** A page that stops reading, as in a sleeping tab, is disconnected. It reconnects when the tab wakes. */
const MOST_UNREAD = 32 * 2 ** 20;

export const PAGE_FOLDER = join(
  dirname(createRequire(import.meta.url).resolve('cronresource/package.json')),
  'dist/page',
);

export async function readPage(folder = PAGE_FOLDER): Promise<Map<string, Buffer>> {
  const names = await readdir(folder).catch(() => {
    throw new UsageError('the page has not been built; run `npm run build`');
  });
  return new Map(await Promise.all(names.map(async (name) => [name, await readFile(join(folder, name))] as const)));
}

export function buildDashboard({ clock, token, files, ...options }: DashboardOptions): FastifyInstance {
  const boards = new Boards(options.boards);
  const app = fastify({ forceCloseConnections: true, bodyLimit: 8 * 2 ** 20 });
  const routes = new Map(
    [...files].map(([name, content]) => [name === 'index.html' ? '/' : `/${name}`, { name, content }]),
  );
  guard(app, token, (route) => routes.has(route));
  for (const [route, { name, content }] of routes) {
    app.get(route, (_, reply) => reply.type(`${TYPES[extname(name)] ?? 'text/plain'}; charset=utf-8`).send(content));
  }

  app.get('/api/changes', (_, reply) => {
    const lines = new PassThrough();
    const send = (update: Update): void => {
      if (lines.writableLength > MOST_UNREAD) lines.destroy();
      else lines.write(`${JSON.stringify(update)}\n`);
    };
    reply.raw.on('close', boards.subscribe(send));
    return reply.type('application/x-ndjson').send(lines);
  });

  for (const [name, { body, answer }] of Object.entries(handlersFor(boards, clock))) {
    app.post(`/api/${name}`, async (request, reply) => {
      const left = new AbortController();
      reply.raw.on('close', () => left.abort());
      return answer(conform(body, request.body, '') as never, left.signal);
    });
  }

  app.setErrorHandler((error: FastifyError, _, reply) => {
    const status =
      error instanceof OperateError ? STATUSES[error.obstacle] : error instanceof SpecError ? 400 : error.statusCode;
    if (status) return reply.code(status).send({ message: error.message });
    // An unexpected error may quote secret data, so its message goes only to the terminal.
    if (error.name !== 'AbortError') process.stderr.write(`error: ${error.stack}\n`);
    return reply.code(500).send({ message: "internal error; the details are in the dashboard's terminal" });
  });
  app.addHook('onClose', () => boards.stop());
  return app;
}
