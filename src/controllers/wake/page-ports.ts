/**
 * Listens on one TCP port for each sleeping Service. The port on which a connection arrives tells which Service it is
 * for, because only that Service's EndpointSlice leads there. The Host header is never read: any namespace can create
 * an Ingress for any host.
 */
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, type Server, type Socket } from 'node:net';
import { WAKE_PORTS } from '../../api/wake-on-visit.ts';
import { SECOND } from '../../time/instants.ts';
import { answerVisit, type Page, refuseAsTooMany } from './visits.ts';

/** For one Pod. The limits of a namespace keep its visitors from crowding out those of the others. */
export const VISIT_LIMITS = {
  headerBytes: 64 * 1024,
  connectionMilliseconds: 20 * SECOND,
  connections: 2000,
  connectionsPerNamespace: 100,
  requestsPerSecondPerNamespace: 100,
} as const;

/** What the open pages of one namespace are using. */
interface Usage {
  pages: number;
  connections: number;
  second: number;
  requests: number;
}

export interface OpenPort {
  port: number;
  close(): void;
}

export interface VisitListener {
  answered(status: number): void;
  failed(error: Error): void;
}

export class PagePorts {
  readonly #host: string;
  readonly #listener: VisitListener;
  /**
   * A port that was closed goes to the end. An ingress controller that is slow to drop it then gets a refused
   * connection, and not the page of another Service.
   */
  readonly #free = new Set<number>();
  readonly #usage = new Map<string, Usage>();
  readonly #visits = new WeakMap<Socket, { page: Page; usage: Usage }>();
  readonly #http = createHttpServer({ maxHeaderSize: VISIT_LIMITS.headerBytes, requireHostHeader: false });
  #connections = 0;

  constructor(host: string, listener: VisitListener) {
    this.#host = host;
    this.#listener = listener;
    for (let port: number = WAKE_PORTS.first; port <= WAKE_PORTS.last; port++) this.#free.add(port);
    this.#http.on('request', (request, response) => {
      const { page, usage } = this.#visits.get(request.socket) as { page: Page; usage: Usage };
      response.on('finish', () => listener.answered(response.statusCode));
      const second = Math.floor(Date.now() / SECOND);
      usage.requests = second === usage.second ? usage.requests + 1 : 1;
      usage.second = second;
      if (usage.requests > VISIT_LIMITS.requestsPerSecondPerNamespace) return refuseAsTooMany(response);
      answerVisit(request, response, page).catch((error) => {
        listener.failed(error);
        response.destroy();
      });
    });
  }

  /** For a port that a slice from before a restart still leads to. */
  useLast(port: number): void {
    if (this.#free.delete(port)) this.#free.add(port);
  }

  async open(namespace: string, page: Page): Promise<OpenPort> {
    const [server, port] = await this.#listen();
    const usage = this.#usage.get(namespace) ?? { pages: 0, connections: 0, second: 0, requests: 0 };
    this.#usage.set(namespace, usage);
    usage.pages++;
    server.on('connection', (socket) => this.#accept(socket, page, usage));
    server.on('error', (error) => this.#listener.failed(error));
    const close = (): void => {
      server.close();
      this.#free.add(port);
      if (--usage.pages === 0) this.#usage.delete(namespace);
    };
    return { port, close };
  }

  async #listen(): Promise<[Server, number]> {
    for (const port of this.#free) {
      this.#free.delete(port);
      const server = createServer({ allowHalfOpen: true }).listen(port, this.#host);
      try {
        await once(server, 'listening');
        return [server, port];
      } catch (error) {
        // A sidecar has the port, so it stays out of the free ones.
        if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') continue;
        this.#free.add(port);
        throw error;
      }
    }
    throw new Error(`all ports from ${WAKE_PORTS.first} to ${WAKE_PORTS.last} are in use`);
  }

  #accept(socket: Socket, page: Page, usage: Usage): void {
    if (this.#connections >= VISIT_LIMITS.connections || usage.connections >= VISIT_LIMITS.connectionsPerNamespace) {
      socket.destroy();
      return;
    }
    this.#connections++;
    usage.connections++;
    // A connection carries one request, so this one deadline covers slow headers, slow bodies and slow readers.
    const deadline = setTimeout(() => socket.destroy(), VISIT_LIMITS.connectionMilliseconds);
    socket.on('close', () => {
      clearTimeout(deadline);
      this.#connections--;
      usage.connections--;
    });
    this.#visits.set(socket, { page, usage });
    this.#http.emit('connection', socket);
  }
}
