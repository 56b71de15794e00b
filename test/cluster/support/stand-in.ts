/**
 * A process that stands in for Metacontroller: the simulator's sync, with watches, a queue and timers around it.
 * It adopts no orphans, emits no events and has no rate limit. Arguments: a kubeconfig, and a port for `/readyz`.
 */
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { KubeObject } from '../../../src/api/objects.ts';
import type { RelatedRule } from '../../../src/api/planning.ts';
import type { CompositeController } from '../../../src/install/controllers.ts';
import { type ClusterWriter, claimantUid, ruleMatches, syncParent } from '../../../src/simulator/sync-loop.ts';
import { ApiClient } from './api-client.ts';
import { runDecorators } from './stand-in-decorator.ts';
import { hookCaller } from './stand-in-hooks.ts';
import { WatchCache } from './watch-cache.ts';

interface Parent {
  object: KubeObject;
  rules: RelatedRule[];
  rulesGeneration?: number;
  failures: number;
  syncing: boolean;
  again: boolean;
  timer?: { at: number; handle: NodeJS.Timeout };
}

const [kubeconfig = '', port] = process.argv.slice(2);
const { clusters, users } = JSON.parse(readFileSync(kubeconfig, 'utf8'));
const { server, 'certificate-authority': caFile } = clusters[0].cluster;
const api = new ApiClient(server, users[0].user.token, readFileSync(caFile, 'utf8'));
const call = hookCaller(api);

const writer: ClusterWriter = {
  get: (object) => api.get(object),
  create: (object) => api.create(object),
  update: (object) => api.replace(object),
  updateStatus: (object) => api.replace(object, 'status'),
  delete: (object) =>
    api.delete(object, { propagationPolicy: 'Background', preconditions: { uid: object.metadata.uid } }),
};

const parents = new Map<string | undefined, Parent>();
const cache = new WatchCache(api, (kind, before, after) => {
  const object = (after ?? before) as KubeObject;
  if (object.kind === 'CompositeController') {
    current.delete(before);
    // One without a sync hook only fills Metacontroller's caches early.
    if (!(after as CompositeController | undefined)?.spec.hooks.sync) return;
    current.add(after);
    void startController(after as CompositeController);
    return;
  }
  if (!after) parents.delete(object.metadata.uid);
  else if (controllerOf(after)) notice(after);
  for (const state of [before, after]) {
    if (!state) continue;
    const owner = parents.get(claimantUid(state));
    if (owner) wake(owner);
    for (const parent of parents.values()) {
      if (parent.rules.some((rule) => rule.resource === kind.plural && ruleMatches(rule, kind, state))) wake(parent);
    }
  }
});
/** By the kind of their parents. */
const started = new Map<string, CompositeController>();
/** As they are stored now. One that is edited or deleted leaves this set, and so stops at once. */
const current = new Set<KubeObject | undefined>();

function controllerOf({ kind }: KubeObject) {
  const controller = started.get(kind);
  return controller && current.has(controller) ? controller : undefined;
}

async function startController(controller: CompositeController) {
  if (!current.has(controller)) return;
  try {
    const kind = await cache.track(controller.spec.parentResource);
    await Promise.all((controller.spec.childResources ?? []).map((child) => cache.track(child)));
    if (!current.has(controller)) return;
    started.set(kind.kind, controller);
    for (const object of cache.list(kind)) notice(object);
  } catch (error) {
    console.error(`${controller.metadata.name}: ${error}`);
    setTimeout(() => startController(controller), 1000);
  }
}

function notice(object: KubeObject) {
  const parent = parents.get(object.metadata.uid) ?? { object, rules: [], failures: 0, syncing: false, again: false };
  parent.object = object;
  parents.set(object.metadata.uid, parent);
  wake(parent);
}

/** Of several timers the earliest wins. */
function wake(parent: Parent, delay = 0) {
  const at = Date.now() + delay;
  if (parent.timer && parent.timer.at <= at) return;
  clearTimeout(parent.timer?.handle);
  const fire = () => {
    parent.timer = undefined;
    void work(parent);
  };
  parent.timer = { at, handle: setTimeout(fire, Math.ceil(delay)) };
}

async function sync(parent: Parent, controller: CompositeController) {
  const { object } = parent;
  const { hooks, resyncPeriodSeconds } = controller.spec;
  if (resyncPeriodSeconds) wake(parent, resyncPeriodSeconds * 1000);
  if (parent.rulesGeneration !== object.metadata.generation) {
    parent.rules = (await call(hooks.customize, { controller, parent: object })).relatedResources;
    parent.rulesGeneration = object.metadata.generation;
  }
  const { rules } = parent;
  await Promise.all(rules.map((rule) => cache.track(rule)));
  const callHook = async (request: { finalizing?: boolean }) => {
    const answer = await call((request.finalizing && hooks.finalize) || hooks.sync, request);
    // The timer runs from the answer, not from the end of the writes.
    if (answer.resyncAfterSeconds > 0) wake(parent, answer.resyncAfterSeconds * 1000);
    return answer;
  };
  const { errors } = await syncParent({ controller, parent: object, rules, cache, writer, callHook });
  if (errors.length > 0) throw new Error(errors.join('; '));
}

async function work(parent: Parent) {
  const controller = controllerOf(parent.object);
  if (!controller || !parents.has(parent.object.metadata.uid)) return;
  parent.again = parent.syncing;
  if (parent.syncing) return;
  parent.syncing = true;
  try {
    await sync(parent, controller);
    parent.failures = 0;
  } catch (error) {
    console.error(`${parent.object.kind} ${parent.object.metadata.name}: ${error}`);
    wake(parent, error.retryAfter ?? Math.min(5 * 2 ** parent.failures++, 1_000_000));
  }
  parent.syncing = false;
  if (parent.again) wake(parent);
}

await cache.track({ apiVersion: 'metacontroller.k8s.io/v1alpha1', resource: 'compositecontrollers' });
await runDecorators(api, call);
createServer((_, reply) => reply.end('ok\n')).listen(Number(port), '127.0.0.1');
