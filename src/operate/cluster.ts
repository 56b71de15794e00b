/** All that operating needs of a cluster. A real one and the simulator's both offer it. */
import type { ChildKind } from '../api/child-kinds.ts';
import type { KindDefinition } from '../api/kind-definition.ts';
import { API_VERSION, groupOf, type JsonMap, type KubeObject } from '../api/objects.ts';

export interface Type extends ChildKind {
  shortNames?: string[];
}

export interface Place {
  name: string;
  namespace?: string;
}

export interface Scope {
  /** Absent for all of them. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export type Write = { type: Type; place: Place } & (
  | { verb: 'create'; object: KubeObject }
  /** A merge patch. */
  | { verb: 'patch'; patch: JsonMap; subresource?: 'status' }
  | { verb: 'delete' }
);

export interface Access {
  verb: string;
  type: Type;
  subresource?: string;
  namespace?: string;
  name?: string;
}

/** A watch begins with `listed`, and lists again whenever it cannot go on from where it was. */
export type Sighting = { listed: KubeObject[] } | { changed: KubeObject } | { deleted: KubeObject };

export interface LogOptions {
  container: string;
  /** Absent for the whole log. */
  tailLines?: number;
  /** The log of the container's previous start. */
  previous?: boolean;
  /** Goes on until the container ends, or `signal` aborts. */
  follow?: boolean;
  signal?: AbortSignal;
}

/** Each method fails with an OperateError. */
export interface Cluster {
  /** For people: the name of the context. */
  readonly name: string;
  /** That of the context. */
  readonly namespace: string;
  now(): number;
  sleep(milliseconds: number): Promise<void>;
  /** Fails with `NotFound` if the cluster does not serve the type. */
  list(type: Type, scope?: Scope): Promise<KubeObject[]>;
  get(type: Type, place: Place): Promise<KubeObject | undefined>;
  /** A dry run passes through authorization and admission, and stores nothing. */
  write(write: Write, dryRun?: boolean): Promise<void>;
  /** Goes on until it is aborted, or fails. */
  watch(type: Type, scope: Scope, see: (sighting: Sighting) => void, signal: AbortSignal): Promise<void>;
  /** The text of a container's log, in pieces that need not end at a line break. */
  logs(pod: Place, options: LogOptions): AsyncIterable<string>;
  may(access: Access): Promise<boolean>;
  user(): Promise<string>;
  /** Of Kubernetes. */
  version(): Promise<string>;
  /** Those of one API version, none if that is not served; without it, those of each group's preferred version. */
  types(apiVersion?: string): Promise<Type[]>;
  /** Ends the connection, and with it every request that is under way. */
  close(): void;
}

export function ourType({ kind, plural, namespaced, shortNames }: KindDefinition): Type {
  return { apiVersion: API_VERSION, kind, plural, namespaced, shortNames };
}

export const EVENTS: Type = { apiVersion: 'v1', kind: 'Event', plural: 'events', namespaced: true };
export const NAMESPACES: Type = { apiVersion: 'v1', kind: 'Namespace', plural: 'namespaces', namespaced: false };

/** Whether kubectl would take `word` for the type: `Deployment`, `deploy` or `deployments.apps`. */
export function isCalled(type: Type, word: string): boolean {
  const [name = '', ...group] = word.toLowerCase().split('.');
  const names = [type.kind.toLowerCase(), type.plural, ...(type.shortNames ?? [])];
  return names.includes(name) && (group.length === 0 || group.join('.') === groupOf(type.apiVersion));
}
