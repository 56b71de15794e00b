/** Follows the schedules of a cluster by watch. */
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type KubeObject, kindKey } from '../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../api/override.ts';
import { OVERRIDDEN_LABEL } from '../api/override-record.ts';
import { SECOND } from '../time/instants.ts';
import { type Cluster, EVENTS, NAMESPACES, type Scope, type Sighting, type Type } from './cluster.ts';
import { OperateError } from './errors.ts';
import { Heartbeat, type Outage } from './heartbeat.ts';
import {
  CALENDARS,
  type Namespaces,
  narrowingOf,
  OPT_OUTS,
  OVERRIDES,
  requireInstall,
  visibleNamespaces,
} from './reading.ts';
import { SCHEDULE_TYPES } from './schedules.ts';
import { View } from './view.ts';

interface Source {
  type: Type;
  scope: Scope;
  objects: Map<string | undefined, KubeObject>;
  failure?: { error: OperateError; since: number };
}

const FOLLOWED: [Type, Scope][] = [
  ...[...SCHEDULE_TYPES, OPT_OUTS, OVERRIDES, CALENDARS, NAMESPACES].map((type): [Type, Scope] => [type, {}]),
  ...DEFAULT_TARGET_KINDS.map((type): [Type, Scope] => [type, { labelSelector: OVERRIDDEN_LABEL }]),
  [EVENTS, { fieldSelector: 'reason=SyncError' }],
];

export class Mirror {
  readonly #cluster: Cluster;
  readonly #onChange: (object?: KubeObject) => void;
  readonly #stop = new AbortController();
  #sources: Source[] = [];
  #narrowing: string[] = [];
  #heartbeat: Heartbeat | undefined;

  /** `onChange` gets the object that changed or went, or nothing when a whole list or the connection did. */
  constructor(cluster: Cluster, onChange: (object?: KubeObject) => void) {
    this.#cluster = cluster;
    this.#onChange = onChange;
    setMaxListeners(0, this.#stop.signal);
  }

  /** Resolves once each kind has been listed, or has failed to be. A watch that fails is tried again until `stop`. */
  async start(wanted: Namespaces): Promise<this> {
    await requireInstall(this.#cluster);
    const namespaces = await visibleNamespaces(this.#cluster, wanted);
    this.#narrowing = narrowingOf(wanted, namespaces);
    const heartbeat = new Heartbeat(this.#cluster, () => this.#onChange(), this.#stop.signal);
    this.#heartbeat = heartbeat;
    this.#sources = FOLLOWED.flatMap(([type, scope]) =>
      (type.namespaced ? namespaces : [undefined]).map((namespace) => ({
        type,
        scope: { ...scope, namespace },
        objects: new Map(),
      })),
    );
    await Promise.all(
      this.#sources.map(
        (source) => new Promise<void>((settle, fail) => this.#follow(source, heartbeat, settle).catch(fail)),
      ),
    );
    return this;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Enough for `summarize`, `explain` and `awaitingApproval`. Its cost is linear in the objects. */
  view(): View {
    const gaps = this.#sources
      .filter(
        ({ type, failure }) =>
          failure?.error.obstacle === 'Forbidden' && SCHEDULE_TYPES.some((one) => kindKey(one) === kindKey(type)),
      )
      .map(({ failure }) => failure?.error.message as string);
    return new View(
      this.#sources.flatMap(({ objects }) => [...objects.values()]),
      // Against the clock, what was last seen would look as if no controller looked after it.
      this.lost?.since ?? this.#cluster.now(),
      [...this.#narrowing, ...gaps],
    );
  }

  /** Set while the View may be stale. */
  get lost(): Outage | undefined {
    const [oldest] = this.#sources
      .flatMap(({ failure }) => (failure?.error.obstacle === 'Unreachable' ? [failure] : []))
      .sort((a, b) => a.since - b.since);
    const outage = this.#heartbeat?.outage;
    return oldest ? { message: outage?.message ?? oldest.error.message, since: oldest.since } : outage;
  }

  async #follow(source: Source, heartbeat: Heartbeat, settle: () => void): Promise<void> {
    const { signal } = this.#stop;
    const see = (sighting: Sighting): void => {
      source.failure = undefined;
      heartbeat.answered();
      if ('listed' in sighting)
        source.objects = new Map(sighting.listed.map((object) => [object.metadata.uid, object]));
      else if ('changed' in sighting) source.objects.set(sighting.changed.metadata.uid, sighting.changed);
      else source.objects.delete(sighting.deleted.metadata.uid);
      settle();
      this.#onChange('listed' in sighting ? undefined : 'changed' in sighting ? sighting.changed : sighting.deleted);
    };
    while (!signal.aborted) {
      try {
        await this.#cluster.watch(source.type, source.scope, see, signal);
      } catch (error) {
        if (!(error instanceof OperateError)) throw error;
        const isNew = source.failure?.error.obstacle !== error.obstacle;
        const isOutage = error.obstacle === 'Unreachable';
        // With the right to list and none to watch, the list that was just read stands until the next try.
        if (!isOutage && source.failure) source.objects.clear();
        if (isNew) source.failure = { error, since: heartbeat.lastAnswer };
        settle();
        if (isNew) this.#onChange();
        // While the whole cluster is down, only the heartbeat tries to reach it.
        do await sleep((isOutage ? 2 : 30) * SECOND, undefined, { signal }).catch(() => {});
        while (heartbeat.outage && !signal.aborted);
      }
    }
  }
}
