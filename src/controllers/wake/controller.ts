/**
 * Keeps one Pod's pages and EndpointSlices in step with what is asleep. Each replica has ports and slices of its own,
 * which it knows by their address, so replicas need no leader and never write the same object.
 */
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { KubeClient } from '../../kube/client.ts';
import { SECOND } from '../../time/instants.ts';
import type { Button } from './button.ts';
import { ClusterFacts } from './cluster-facts.ts';
import type { OpenPort, PagePorts } from './page-ports.ts';
import { pageStateOf } from './page-state.ts';
import { type SleepingService, sleepingServices } from './sleeping-services.ts';
import { deleteSlices, listSlices, unless } from './slice-removal.ts';
import { ipFamilyOf, sliceFor } from './slices.ts';
import type { Page } from './visits.ts';
import { SLICE_KIND } from './watched.ts';

/** How long a port stays open after its slice is deleted, for ingress controllers that have yet to notice. */
const LINGER = 30 * SECOND;
const RETRY = { first: SECOND, longest: 30 * SECOND };

interface ServedPage {
  service: SleepingService;
  listening: OpenPort;
  /** Set once the Service no longer needs the page. */
  closing?: NodeJS.Timeout;
}

export interface ControllerParts {
  client: KubeClient;
  ports: PagePorts;
  button: Button;
  log: Logger;
  /** The IP address of this Pod. */
  address: string;
}

export class WakeController {
  readonly #parts: ControllerParts;
  readonly #facts = new ClusterFacts();
  readonly #watches = new AbortController();
  /** By namespace, and then by the name of the Service. */
  readonly #pages = new Map<string, Map<string, ServedPage>>();
  /** The sync under way in each namespace, and the namespaces that have changed since theirs began. */
  readonly #syncs = new Map<string, Promise<void>>();
  readonly #changed = new Set<string>();
  readonly #retries = new Map<string, { pause: number; timer: NodeJS.Timeout }>();

  constructor(parts: ControllerParts) {
    this.#parts = parts;
  }

  /** While it is false the Pod is not ready, and the override controller removes its slices, which may be out of date. */
  get isReady(): boolean {
    return this.#facts.isCurrent;
  }

  get pageCount(): number {
    return [...this.#pages.values()].flatMap((pages) => [...pages.values()]).filter(({ closing }) => !closing).length;
  }

  start(): void {
    const { client, log } = this.#parts;
    this.#facts.follow(client, this.#watches.signal, log, (namespace) => {
      if (!this.isReady) return;
      if (namespace === undefined) this.#syncAll();
      else this.#queue(namespace);
    });
  }

  /** Deletes this Pod's slices. The pages go on answering. */
  async stop(): Promise<void> {
    const { client, address } = this.#parts;
    this.#watches.abort();
    await Promise.all(this.#syncs.values());
    const slices = await listSlices(client);
    await deleteSlices(
      client,
      slices.filter((slice) => slice.address === address),
    );
  }

  #syncAll(): void {
    const { ports, address } = this.#parts;
    for (const { page } of this.#facts.of().slices) if (page?.address === address) ports.useLast(page.port ?? 0);
    for (const namespace of new Set([...this.#facts.namespaces(), ...this.#pages.keys()])) this.#queue(namespace);
  }

  #queue(namespace: string): void {
    this.#changed.add(namespace);
    if (this.#syncs.has(namespace)) return;
    const syncs = async (): Promise<void> => {
      do {
        // One sync then covers all the events that arrived together.
        await nextTurn();
        this.#changed.delete(namespace);
        await this.#syncOrRetry(namespace);
      } while (this.#changed.has(namespace));
      this.#syncs.delete(namespace);
    };
    this.#syncs.set(namespace, syncs());
  }

  async #syncOrRetry(namespace: string): Promise<void> {
    // Every namespace is synced again when the watches are back.
    if (!this.isReady || this.#watches.signal.aborted) return;
    const retry = this.#retries.get(namespace);
    clearTimeout(retry?.timer);
    this.#retries.delete(namespace);
    const failure = (await this.#sync(namespace)).find((result) => result.status === 'rejected');
    if (!failure) return;
    this.#parts.log.warn({ namespace, cause: failure.reason.message }, 'could not update the wake pages');
    const pause = retry ? Math.min(2 * retry.pause, RETRY.longest) : RETRY.first;
    this.#retries.set(namespace, { pause, timer: setTimeout(() => this.#queue(namespace), pause) });
  }

  /** A create that fails does not hold up any delete, because a slice must never stay in front of an awake application. */
  async #sync(namespace: string): Promise<PromiseSettledResult<void>[]> {
    const { client, address } = this.#parts;
    const facts = this.#facts.of(namespace);
    const services = sleepingServices(facts, ipFamilyOf(address));
    for (const name of this.#pages.get(namespace)?.keys() ?? []) {
      if (!services.some((service) => service.name === name)) this.#closeSoon(namespace, name);
    }
    const unwanted = new Set(facts.slices.filter(({ page }) => page?.address === address).map(({ name }) => name));
    const creates = await Promise.allSettled(
      services.map(async (service) => {
        const slice = sliceFor(service, address, await this.#serve(namespace, service));
        if (!unwanted.delete(slice.metadata.name)) await client.create(SLICE_KIND, namespace, slice).catch(unless(409));
      }),
    );
    const deletes = [...unwanted].map((name) => client.delete(SLICE_KIND, namespace, name).catch(unless(404)));
    return [...creates, ...(await Promise.allSettled(deletes))];
  }

  /** Opens the page of a Service, or updates it, and returns its port. */
  async #serve(namespace: string, service: SleepingService): Promise<number> {
    const { ports, button } = this.#parts;
    const known = this.#pages.get(namespace)?.get(service.name);
    if (known) {
      clearTimeout(known.closing);
      return Object.assign(known, { service, closing: undefined }).listening.port;
    }
    const current: Omit<ServedPage, 'listening'> = { service };
    const page: Page = {
      state: (now) =>
        current.closing
          ? { name: service.name, durations: [], state: 'waking', step: 2, isSlow: false }
          : pageStateOf(current.service, now),
      press: async () => Boolean(current.closing) || button.press(namespace, current.service),
    };
    const served = Object.assign(current, { listening: await ports.open(namespace, page) });
    this.#pages.set(namespace, (this.#pages.get(namespace) ?? new Map()).set(service.name, served));
    return served.listening.port;
  }

  #closeSoon(namespace: string, name: string): void {
    const pages = this.#pages.get(namespace) as Map<string, ServedPage>;
    const page = pages.get(name) as ServedPage;
    page.closing ??= setTimeout(() => {
      page.listening.close();
      pages.delete(name);
      if (pages.size === 0) this.#pages.delete(namespace);
    }, LINGER);
  }
}
