import type { ServerOptions as TlsOptions } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import Fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { formatBytes, LIMITS } from '../src/api/limits.ts';
import { type Resource, valueAt } from '../src/api/objects.ts';
import type { Settings } from '../src/api/planning.ts';
import { quote } from '../src/api/problems.ts';
import { parseBody } from './body.ts';
import { addDecoratorRoutes } from './decorator.ts';
import { Deferral } from './deferral.ts';
import type { Hook } from './hook.ts';
import type { Load } from './load.ts';
import { Metrics } from './metrics.ts';
import { answerOf, type CustomizeAnswer, planFor, readRequest } from './protocol.ts';
import { type Forecast, Refusals } from './refusals.ts';
import { checkToken } from './token.ts';

export interface AppOptions {
  hooks: readonly Hook[];
  settings: Settings;
  log: Logger;
  clock?: () => number;
  metrics?: Metrics;
  tls?: TlsOptions;
  /** With this, a hook request must bear one of the tokens that it gives. */
  tokens?: () => readonly string[];
  /** With this, requests are shed. */
  load?: Load;
}

// Go drops an idle connection after 90 s. If the server dropped it first, a call could set out on it and fail.
const TIMEOUTS = { requestTimeout: 30_000, keepAliveTimeout: 120_000 };

export function metricsFor(hooks: readonly Hook[]): Metrics {
  return new Metrics(hooks.map(({ definition }) => definition.kind));
}

/** Probes and metrics alone, which hold nothing secret. It is not yet listening. */
export function buildProbeApp(metrics: Metrics): FastifyInstance {
  return withProbes(Fastify(TIMEOUTS), metrics);
}

function withProbes(app: FastifyInstance, metrics: Metrics): FastifyInstance {
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', () => 'ok\n');
  app.get('/metrics', (_, reply) => {
    reply.type(metrics.registry.contentType);
    return metrics.registry.metrics();
  });
  return app;
}

/** The HTTP face of some hooks. It is not yet listening. */
export function buildApp(options: AppOptions): FastifyInstance {
  const { hooks, settings, log, clock = Date.now, metrics = metricsFor(hooks), tls, tokens, load } = options;
  const refusals = new Refusals();
  // fastify gets no logger: it would make a child logger, and two lines, for each request.
  const app = Fastify({ bodyLimit: LIMITS.bodyBytes, ...TIMEOUTS, https: tls ?? null }) as FastifyInstance;

  // Before the body is read.
  app.addHook('onRequest', ({ method, headers }, reply, done) => {
    if (method === 'GET' || method === 'HEAD') return done();
    if (tokens) checkToken(headers.authorization, tokens());
    const release = load?.reserve(Number(headers['content-length'] ?? LIMITS.bodyBytes));
    if (release) reply.raw.once('close', release);
    done();
  });

  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    ['application/json', 'text/plain', 'application/x-www-form-urlencoded'],
    { parseAs: 'buffer' },
    async (_: unknown, body: Buffer) => parseBody(body),
  );

  app.setErrorHandler((error: FastifyError | Deferral, request, reply) => {
    if (error instanceof Deferral) {
      metrics.deferred(error.cause);
      return reply.code(429).header('retry-after', error.retryAfter).send({ error: error.message });
    }
    if (error.statusCode === 401) reply.header('www-authenticate', 'Bearer');
    const code = error.statusCode !== undefined && error.statusCode < 500 ? error.statusCode : 500;
    const tooLarge = error.code === 'FST_ERR_CTP_BODY_TOO_LARGE';
    const message = tooLarge ? `the body is larger than ${formatBytes(LIMITS.bodyBytes)}` : error.message;
    const parent = quote(valueAt(request.body, ['parent', 'metadata', 'name']));
    metrics.failed(code);
    log[code === 500 ? 'error' : 'warn']({ code, parent, stack: code === 500 ? error.stack : undefined }, message);
    return reply.code(code).send({ error: message });
  });

  const sync = async (body: unknown, reply: FastifyReply, finalizing: boolean): Promise<string> => {
    const began = performance.now();
    const { request, hook } = readRequest(body, hooks);
    request.finalizing ||= finalizing;
    const { kind, metadata } = request.parent;
    load?.admit(metadata.namespace, began);
    // A small spec can make a large plan. Without a pause, that becomes text before the next request's is made.
    const planAt: Forecast = (time) => planFor(request, hook, settings, time);
    const planned = planAt(clock());
    load?.charge(metadata.namespace, began, performance.now());
    const whole = planned instanceof Promise ? await planned : planned;
    const plan = refusals.pace(request, whole, clock(), planAt);
    if (plan !== whole) metrics.deferred('refused');
    for (const { action, subject, message } of plan.decisions) {
      log.info({ kind, namespace: metadata.namespace, name: metadata.name, action, subject }, message);
    }
    metrics.synced(kind, performance.now() - began, plan.decisions);
    if (plan.pause) await sleep(plan.pause);
    reply.type('application/json');
    return JSON.stringify(answerOf(plan, clock()));
  };

  app.post('/sync', ({ body }, reply) => sync(body, reply, false));
  app.post('/finalize', ({ body }, reply) => sync(body, reply, true));
  app.post('/customize', ({ body }): CustomizeAnswer => {
    const { request, hook } = readRequest(body, hooks);
    return { relatedResources: hook.customize(request.parent as Resource, request.controller) };
  });
  addDecoratorRoutes(app, clock);
  return withProbes(app, metrics);
}
