/** Part of a namespace as it was just read: some targets, their autoscalers, and the overrides that affect them. */

import type { ChildKind } from '../../api/child-kinds.ts';
import { isWithin } from '../../api/field-path.ts';
import { GROUP, groupOf, type KubeObject, type OwnerReference, type Resource } from '../../api/objects.ts';
import type { OverrideStatus } from '../../api/override.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import type { ApiError } from '../../kube/api-error.ts';
import { earliest, hasCome } from '../../time/instants.ts';
import { type CompiledOverride, compileOverride } from './compile.ts';
import { isScaledObject, pausedReplicas, type Subject, scalerOf } from './scalers.ts';
import { scaledKey, type Target, type TargetKind } from './target.ts';

export interface Override {
  name: string;
  uid: string;
  createdAt: number;
  /** When it was deleted, or reached its own end. */
  endedAt?: number;
  /** Its own end, if that is still to come. */
  endsAt?: number;
  compiled: CompiledOverride | SpecError;
  stored: Resource<unknown, OverrideStatus>;
}

export interface Snapshot {
  namespace: string;
  now: number;
  kinds: readonly TargetKind[];
  /** The oldest first. */
  overrides: Override[];
  targets: Map<string, Target>;
  /** By the key of the workload that each scales. A ScaledObject stands for the HPA that KEDA made of it. */
  autoscalers: Map<string, Target>;
  unreadable: Map<ChildKind, ApiError>;
  /** The StatefulSets, as they were read, on which `whenScaled: Delete` would now delete no claim. */
  scaledDown: ReadonlySet<Target>;
}

/** The ScheduledScaling that controls an override, if any does. */
export function scheduleOf({ metadata }: Override['stored']): OwnerReference | undefined {
  return metadata.ownerReferences?.find(({ controller, apiVersion }) => controller && groupOf(apiVersion) === GROUP);
}

export function overrideOf(object: KubeObject, now: number): Override {
  const stored = object as Override['stored'];
  const { name, uid = '', creationTimestamp, deletionTimestamp } = stored.metadata;
  const compiled = attempt(() => compileOverride(stored.spec));
  // A schedule extends `endTime` only after the next window has opened. If its override ended by that time, the
  // targets would be restored and changed again.
  const end = scheduleOf(stored) || compiled instanceof SpecError ? undefined : compiled.endTime;
  const over = hasCome(end, now);
  return {
    name,
    uid,
    createdAt: Date.parse(creationTimestamp),
    endedAt: earliest(deletionTimestamp ? Date.parse(deletionTimestamp) : undefined, over ? end : undefined),
    endsAt: over ? undefined : end,
    compiled,
    stored,
  };
}

export function autoscalersAmong(targets: Iterable<Target>): Map<string, Target> {
  const autoscalers = new Map<string, Target>();
  for (const target of targets) {
    const key = scaledKey(target);
    if (key && (isScaledObject(target.kind) || !autoscalers.has(key))) autoscalers.set(key, target);
  }
  return autoscalers;
}

/** For an autoscaler its workload, if that was read. */
export function workloadOf(target: Target, snapshot: Snapshot): Target | undefined {
  return snapshot.targets.get(scaledKey(target) ?? '');
}

export function subjectOf({ key, base, kind, ours }: Target, snapshot: Snapshot): Subject {
  const { base: autoscaler, live } = snapshot.autoscalers.get(key) ?? {};
  // Anyone who may patch an HPA can give it a ScaledObject as its owner. So that owner is ignored while we hold the
  // workload's replicas, or it could be used to end the override.
  const stands = ours.some(({ path }) => isWithin(path, kind.replicasPath ?? ['spec', 'replicas']));
  const owners = stands ? [] : (autoscaler?.metadata.ownerReferences ?? []);
  const byKeda = autoscaler && [autoscaler, ...owners].some(isScaledObject);
  const pausedAt = live && isScaledObject(live) ? pausedReplicas(live) : undefined;
  return { base, scaledBy: autoscaler && (byKeda ? 'Keda' : 'Hpa'), pausedAt, replicasPath: kind.replicasPath };
}

/** The most Pods that a version of a target asks for. */
export const mostPods = (target: Target, object: KubeObject, snapshot: Snapshot): number =>
  scalerOf(subjectOf(target, snapshot))?.range(object)[1] ?? 0;

/** The scene with newer versions of some of its targets. */
export function withTargets(snapshot: Snapshot, newer: Target[]): Snapshot {
  const targets = new Map([...snapshot.targets, ...newer.map((target): [string, Target] => [target.key, target])]);
  return { ...snapshot, targets, autoscalers: autoscalersAmong(targets.values()) };
}
