/** Runs the passes of the WindowController on a real cluster: after each change that a watch reports, and when a gate is due to change. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { ChildKind } from '../../api/child-kinds.ts';
import {
  BYPASS_REASON_ANNOTATION,
  BYPASSED_BY_ANNOTATION,
  HELD_ANNOTATION,
  KEEP_PAUSED_ANNOTATION,
} from '../../api/maintenance-window.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { KubeClient } from '../../kube/client.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import { WatchCache } from '../overrides/watch-cache.ts';
import { CALENDARS, fingerprintOf, NAMESPACES, WINDOWS, WindowController } from './controller.ts';

const WATCH_SECONDS = 300;
/** `gather` combines the writes of one deploy into one pass. `longest` bounds the harm of a lost event or a clock's jump. */
const DELAY = { gather: SECOND / 5, retry: 2 * SECOND, longest: MINUTE };

interface Watch {
  cache: WatchCache;
  stop: AbortController;
  /** Set while the watch is down. A version that the cluster does not serve counts, since the objects may exist in another. */
  error?: Error;
}

const KEPT_ANNOTATIONS = [HELD_ANNOTATION, KEEP_PAUSED_ANNOTATION, BYPASSED_BY_ANNOTATION, BYPASS_REASON_ANNOTATION];

function outlineOf({ apiVersion, kind }: ChildKind, { metadata }: KubeObject): KubeObject {
  const { name, namespace, uid, generation, resourceVersion, labels } = metadata;
  const ours = Object.entries(metadata.annotations ?? {}).filter(([key]) => KEPT_ANNOTATIONS.includes(key));
  const annotations = ours.length > 0 ? Object.fromEntries(ours) : undefined;
  return { apiVersion, kind, metadata: { name, namespace, uid, generation, resourceVersion, labels, annotations } };
}

export async function holdTargets(
  client: KubeClient,
  kinds: readonly ChildKind[],
  signal: AbortSignal,
  log: Logger,
): Promise<void> {
  const watches = new Map<ChildKind, Watch>();
  const controller = new WindowController({
    client,
    kinds,
    clock: Date.now,
    outlines: (kind) => watches.get(kind)?.error ?? watches.get(kind)?.cache.listCached(),
    log: ({ action, subject, message }) => log.info({ kind: WINDOWS.kind, action, subject }, message),
  });
  let alarm = new AbortController();
  let isInPass = false;

  const watch = (kind: ChildKind): void => {
    const one: Watch = { cache: new WatchCache(kind, outlineOf), stop: new AbortController() };
    watches.set(kind, one);
    const options = { metadataOnly: true };
    const until = AbortSignal.any([signal, one.stop.signal]);
    const source = {
      pages: () => client.pages(kind, options),
      watch: (resourceVersion: string) =>
        client.watch(kind, options, { resourceVersion, seconds: WATCH_SECONDS, signal: until }),
    };
    void one.cache.follow(source, until, {
      started: () => {
        one.error = undefined;
        alarm.abort();
      },
      changed: (before, after) => {
        const isSame = before && after && fingerprintOf(before) === fingerprintOf(after);
        // A change to a window's status counts, because Metacontroller may have overwritten our part of it.
        if (isSame && kind !== WINDOWS) return;
        // During a pass, the rules that `concerns` goes by may be about to change.
        if (isInPass || !kinds.includes(kind) || controller.concerns((after ?? before) as KubeObject)) alarm.abort();
      },
      failed: (error) => {
        one.error = error;
        log.warn({ cause: error.message }, `a watch failed for ${kind.plural}`);
        alarm.abort();
      },
    });
  };

  // Every target kind is listed once, to find objects that are still held by a window which no longer exists.
  for (const kind of [WINDOWS, CALENDARS, NAMESPACES, ...kinds]) watch(kind);
  while (!signal.aborted) {
    alarm = new AbortController();
    isInPass = true;
    const listedKinds = kinds.filter((kind) => watches.get(kind)?.cache.listCached(''));
    const { wakeAt, neededKinds } = await controller.pass().catch((error: Error) => {
      log.warn({ cause: error.message }, 'the targets of the MaintenanceWindows could not be updated');
      return { wakeAt: Date.now() + DELAY.retry, neededKinds: [...watches.keys()] };
    });
    isInPass = false;
    for (const kind of neededKinds) if (!watches.has(kind)) watch(kind);
    for (const kind of listedKinds.filter((one) => !neededKinds.includes(one))) {
      watches.get(kind)?.stop.abort();
      watches.delete(kind);
    }
    const delay = Math.min((wakeAt ?? Number.POSITIVE_INFINITY) - Date.now(), DELAY.longest);
    await sleep(Math.max(delay, 1), undefined, { signal: alarm.signal, ref: false }).catch(() =>
      sleep(DELAY.gather, undefined, { ref: false }),
    );
  }
}
