/** Metacontroller's requests and answers, to and from the terms that planners use. */
import { DEFAULT_CHILD_KINDS, type EnabledKinds, enabledKinds } from '../src/api/child-kinds.ts';
import { CLUSTER_KINDS_ANNOTATION } from '../src/api/markers.ts';
import type { KubeObject, Resource } from '../src/api/objects.ts';
import type { Observation, Plan, RelatedRule, Settings } from '../src/api/planning.ts';
import { attempt, quote, SpecError } from '../src/api/problems.ts';
import { conform, conformStored } from '../src/api/validation.ts';
import { formatTime, HOUR, SECOND, wholeSecond } from '../src/time/instants.ts';
import type { Hook } from './hook.ts';
import { withKstatus } from './kstatus.ts';

/** `Kind.apiVersion` to objects. Their keys differ between v1 and v2 of the protocol, and are not read. */
export type ObjectGroups = Record<string, Record<string, KubeObject> | null>;

export interface HookRequest {
  controller?: { metadata?: { annotations?: Record<string, string> }; spec?: unknown } | null;
  parent: KubeObject;
  children?: ObjectGroups | null;
  related?: ObjectGroups | null;
  finalizing?: boolean;
}

export interface SyncAnswer {
  status: unknown;
  children: KubeObject[];
  resyncAfterSeconds: number;
  finalized?: boolean;
}

export interface CustomizeAnswer {
  relatedResources: RelatedRule[];
}

/** A body that is not a hook request. */
export class BadRequest extends Error {
  readonly statusCode = 400;
}

const TEXT = { type: 'string' };
const TIME = { type: 'string', format: 'date-time' };
const TEXT_MAP = { type: 'object', additionalProperties: TEXT };
const METADATA = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', minLength: 1, maxLength: 253 },
    namespace: { type: 'string', maxLength: 63 },
    uid: TEXT,
    generation: { type: 'integer' },
    creationTimestamp: TIME,
    deletionTimestamp: TIME,
    labels: TEXT_MAP,
    annotations: TEXT_MAP,
  },
};
export const OBJECT_SCHEMA = {
  type: 'object',
  required: ['apiVersion', 'kind', 'metadata'],
  properties: { apiVersion: TEXT, kind: TEXT, metadata: METADATA },
};
export const GROUPS = {
  type: ['object', 'null'],
  additionalProperties: { type: ['object', 'null'], additionalProperties: OBJECT_SCHEMA },
};
const REQUEST = {
  type: 'object',
  required: ['parent'],
  properties: {
    controller: {
      type: ['object', 'null'],
      properties: { metadata: { type: 'object', properties: { annotations: TEXT_MAP } } },
    },
    parent: OBJECT_SCHEMA,
    children: GROUPS,
    related: GROUPS,
    finalizing: { type: 'boolean' },
  },
};

const DEFAULT_KINDS = enabledKinds(DEFAULT_CHILD_KINDS);

export function orBadRequest<T>(check: () => T): T {
  const result = attempt(check);
  if (result instanceof SpecError) throw new BadRequest(`not a hook request: ${result.message}`);
  return result;
}

/** Checks a request, and finds the hook for its parent. */
export function readRequest(body: unknown, hooks: readonly Hook[]): { request: HookRequest; hook: Hook } {
  const request = orBadRequest(() => conform(REQUEST, body, 'body')) as HookRequest;
  const { kind, metadata } = request.parent;
  const hook = hooks.find(({ definition }) => definition.kind === kind);
  if (!hook) {
    const served = hooks.map(({ definition }) => definition.kind).join(', ');
    throw new BadRequest(`body.parent.kind: ${quote(kind)} is not one of ${served}`);
  }
  // The namespace decides what a parent may create, so it must agree with the kind.
  metadata.namespace = hook.definition.namespaced ? metadata.namespace || 'default' : undefined;
  return { request, hook };
}

export function objectsOf(groups: ObjectGroups | null | undefined): KubeObject[] {
  const objects: KubeObject[] = [];
  for (const kind in groups) {
    const group = groups[kind];
    for (const key in group) objects.push(group[key] as KubeObject);
  }
  return objects;
}

/** Metacontroller sends its whole controller, and a group for every kind that it watches. A request typed by hand may not. */
function kindsOf({ controller, children }: HookRequest): EnabledKinds {
  const watched = Object.keys(children ?? {});
  if (watched.length === 0 && !controller?.spec) return DEFAULT_KINDS;
  const declared = controller?.metadata?.annotations?.[CLUSTER_KINDS_ANNOTATION]?.split(',') ?? [];
  return {
    watched: { has: (kind) => watched.includes(kind), keys: () => watched.values() },
    clusterScoped: { has: (kind) => DEFAULT_KINDS.clusterScoped.has(kind) || declared.includes(kind) },
  };
}

function observationOf(request: HookRequest, hook: Hook, settings: Settings, now: number): Observation {
  const parent = request.parent as Resource;
  parent.metadata.creationTimestamp ??= formatTime(wholeSecond(now));
  parent.status ??= undefined;
  const schema = hook.definition.status;
  if (schema && parent.status !== undefined)
    orBadRequest(() => conformStored(schema, parent.status, 'body.parent.status'));
  const [children, related] = [objectsOf(request.children), objectsOf(request.related)];
  return { parent, children, related, kinds: kindsOf(request), settings, now };
}

/** A far-off timer overflows in Metacontroller, into a hot loop; an hour also bounds the harm of a clock's jump. */
const LONGEST_SLEEP = HOUR;

export function answerOf({ status, children, wakeAt, finalized }: Plan, now: number): SyncAnswer {
  const sleep = wakeAt === undefined ? 0 : Math.min(Math.max(wakeAt - now, 1), LONGEST_SLEEP);
  return { status, children, resyncAfterSeconds: sleep / SECOND, finalized };
}

/** Runs the sync or finalize hook of a request that `readRequest` has checked. */
export function planFor(request: HookRequest, hook: Hook, settings: Settings, now: number): Plan | Promise<Plan> {
  const observation = observationOf(request, hook, settings, now);
  const plan = request.finalizing && hook.finalize ? hook.finalize(observation) : hook.sync(observation);
  return plan instanceof Promise ? plan.then(withKstatus) : withKstatus(plan);
}
