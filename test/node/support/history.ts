/**
 * Every version of every Pod and Job. The scenarios judge the order of events by the times that Kubernetes recorded
 * here, and never by how long a test had to wait, which depends on how busy the machine is.
 */
import type { Json } from '../../cluster/support/index.ts';
import { api } from './connection.ts';
import { JOB, POD } from './objects.ts';

/** The times are in milliseconds, cut to whole seconds. A time that has not come is NaN, which fails any comparison. */
export interface Life {
  /** The last version that was seen, which stays after the object is deleted. */
  object: Json;
  created: number;
  ready: number;
  deletionRequested: number;
  stopped: number;
}

const versionsByUid = new Map<string, Json[]>();

for (const type of [POD, JOB]) {
  await api.watch(type, {}, (_, object) => {
    const { uid } = object.metadata;
    versionsByUid.set(uid, [...(versionsByUid.get(uid) ?? []), object]);
  });
}

export const conditionOf = (object: Json, type: string) =>
  object.status?.conditions?.find((condition) => condition.type === type);

function lifeOf(versions: Json[]): Life {
  const first = (read: (version: Json) => Json) => versions.map(read).find(Boolean);
  const deleted = first(({ metadata }) => metadata.deletionTimestamp && metadata);
  const ready = first((version) => conditionOf(version, 'Ready')?.status === 'True' && conditionOf(version, 'Ready'));
  return {
    object: versions.at(-1),
    created: Date.parse(versions[0].metadata.creationTimestamp),
    ready: Date.parse(ready?.lastTransitionTime),
    // The deletionTimestamp is the end of the grace period.
    deletionRequested: Date.parse(deleted?.deletionTimestamp) - deleted?.deletionGracePeriodSeconds * 1000,
    stopped: Date.parse(first(({ status }) => status.containerStatuses?.[0].state.terminated?.finishedAt)),
  };
}

/** The Pods or Jobs that a namespace has had, oldest first. */
export function history(kind: 'Pod' | 'Job', namespace: string, labels: Record<string, string> = {}) {
  const matches = ([object]: Json[]) =>
    object.kind === kind &&
    object.metadata.namespace === namespace &&
    Object.entries(labels).every(([key, value]) => object.metadata.labels?.[key] === value);
  return [...versionsByUid.values()].filter(matches).map(lifeOf);
}
