/** The wake server's probes and metrics. They have a port of their own, which no EndpointSlice leads to. */
import { createServer, type Server } from 'node:http';
import { Counter, collectDefaultMetrics, Gauge, register } from 'prom-client';
import type { WakeController } from './controller.ts';

const requests = new Counter({
  name: 'cronresource_wake_requests_total',
  help: 'Requests that the wake page answered, by HTTP status.',
  labelNames: ['code'],
  registers: [],
});

export const countRequest = (code: number): void => requests.inc({ code });

export function probeServer(controller: WakeController): Server {
  collectDefaultMetrics();
  register.registerMetric(requests);
  new Gauge({
    name: 'cronresource_wake_pages',
    help: 'Services that lead to the wake page on this Pod.',
    collect() {
      this.set(controller.pageCount);
    },
  });
  return createServer(async ({ url }, response) => {
    if (url === '/metrics') response.setHeader('content-type', register.contentType).end(await register.metrics());
    else if (url === '/readyz') response.writeHead(controller.isReady ? 200 : 503).end();
    else response.writeHead(url === '/healthz' ? 200 : 404).end();
  });
}
