/** What happened to each object, by the audit log and a last listing. */
import type { Json } from '../cluster/support/api-client.ts';
import { type AuditEvent, succeeded } from '../cluster/support/audit-log.ts';
import { ORIGINAL_REPLICAS } from './workload.ts';

/** One object from its create to its delete. */
export interface Life {
  owner: string;
  resource: string;
  name: string;
  /** By its annotation, where it has one. */
  slot?: number;
  created: number;
  deleted?: number;
  remains: boolean;
}

/** A time in which a Deployment did not have its own number of replicas. */
export interface Override {
  target: string;
  from: number;
  to?: number;
}

const resourceOf = (object: Json) => `${object.kind.toLowerCase()}s`;

/**
 * An API server that is killed between its write to etcd and its line in the log leaves a gap. `unlogged` counts those
 * writes, and `unadoptedObjects` names the objects of which only the delete is known.
 */
export function livesOf(events: AuditEvent[], remaining: Json[]) {
  const lives = new Map<string, Life>();
  const unadoptedObjects = new Map<string, string>();
  const begin = (object: Json, created: number) => {
    const { uid, name, ownerReferences, annotations } = object.metadata;
    if (!ownerReferences) return;
    const slot = annotations?.['cronresource.io/scheduled-time'];
    const life = { owner: ownerReferences[0].name, resource: resourceOf(object), name, created, remains: false };
    lives.set(uid, { ...life, slot: slot && Date.parse(slot) });
  };
  const writes = events.filter(succeeded);
  for (const { verb, responseObject, requestReceivedTimestamp } of writes) {
    if (verb === 'create') begin(responseObject, Date.parse(requestReceivedTimestamp));
  }
  for (const { verb, responseObject, objectRef, requestReceivedTimestamp } of writes) {
    if (verb !== 'delete') continue;
    // The answer is a Status, or the object where a finalizer holds it.
    const uid = responseObject.details?.uid ?? responseObject.metadata.uid;
    const life = lives.get(uid);
    if (life) life.deleted ??= Date.parse(requestReceivedTimestamp);
    else unadoptedObjects.set(uid, `${objectRef?.resource}/${objectRef?.name}`);
  }
  for (const object of remaining) {
    if (!lives.has(object.metadata.uid)) begin(object, Date.parse(object.metadata.creationTimestamp));
    const life = lives.get(object.metadata.uid);
    if (life) life.remains = true;
  }
  const vanished = [...lives.values()].filter(({ deleted, remains }) => deleted === undefined && !remains);
  return {
    lives: [...lives.values()],
    unadoptedObjects: [...unadoptedObjects.values()],
    unlogged: unadoptedObjects.size + vanished.length,
  };
}

/** Leaves out an override whose end may be among the writes that the log lacks, which a jump in `generation` shows. */
export function overridesOf(events: AuditEvent[], target: Json): Override[] {
  const { name } = target.metadata;
  const versions = events
    .filter((event) => succeeded(event) && event.responseObject?.kind === 'Deployment')
    .filter(({ responseObject }) => responseObject.metadata.name === name)
    .map(({ responseObject, requestReceivedTimestamp }) => ({
      ...responseObject,
      time: Date.parse(requestReceivedTimestamp),
    }))
    .sort((a, b) => a.metadata.generation - b.metadata.generation);
  const overrides: Override[] = [];
  let open: Override | undefined;
  let generation = 1;
  for (const { metadata, spec, time } of versions) {
    if (metadata.generation > generation + 1) open = undefined;
    generation = metadata.generation;
    if (spec.replicas !== ORIGINAL_REPLICAS) open ??= { target: name, from: time };
    else if (open) {
      overrides.push({ ...open, to: time });
      open = undefined;
    }
  }
  return open && target.metadata.generation === generation ? [...overrides, open] : overrides;
}
