/** What `replicas`, `minReplicas` and `maxReplicas` mean for each kind of target. */
import { type FieldPath, fieldAt, withField } from '../../api/field-path.ts';
import { groupOf, type KubeObject } from '../../api/objects.ts';
import type { Effect } from '../../api/override.ts';
import { HIBERNATION_ANNOTATION } from '../../api/override-values.ts';
import { applyMergePatch } from '../../kube/merge-patch.ts';
import { withoutIfEmpty } from './changes.ts';

export interface Subject {
  /** The object with its original values. */
  base: KubeObject;
  /** What scales it, if anything does. */
  scaledBy?: 'Hpa' | 'Keda';
  /** The number at which its ScaledObject is paused now. */
  pausedAt?: number;
  /** From the scale subresource of a custom kind. */
  replicasPath?: FieldPath;
}

export interface Scaler {
  /** The fields that `replicas` sets. */
  paths: FieldPath[];
  /** The fewest and the most Pods that the object asks for. A switch has 0 or 1. */
  range(object: KubeObject): [least: number, most: number];
  scale(object: KubeObject, effect: Effect, subject: Subject): KubeObject;
  /** Whether it is only on or off, and so takes no floor or ceiling. */
  isSwitch?: boolean;
}

type Type = { apiVersion?: string; kind: string };

/** `Deployment.apps`: the same for every version. */
export function groupKind({ apiVersion = '', kind }: Type): string {
  const group = groupOf(apiVersion);
  return group ? `${kind}.${group}` : kind;
}

const HPA = 'HorizontalPodAutoscaler.autoscaling';
const SCALED_OBJECT = 'ScaledObject.keda.sh';
export const DAEMON_SET = 'DaemonSet.apps';
export const CNPG_CLUSTER = 'Cluster.postgresql.cnpg.io';
export const STATEFUL_SET = 'StatefulSet.apps';
/** They have `spec.replicas`, 1 by default, and count their Pods in `status`. */
export const WORKLOADS = ['Deployment.apps', STATEFUL_SET, 'ReplicaSet.apps', 'Rollout.argoproj.io'];

export const isScaledObject = (type: Type): boolean => groupKind(type) === SCALED_OBJECT;
export const isAutoscaler = (type: Type): boolean => groupKind(type) === HPA || isScaledObject(type);

/** Whether a kind is of Kubernetes itself, and so cannot be missing from a cluster. */
export function isBuiltIn({ apiVersion = '' }: Type): boolean {
  return /^(\w*|(networking|coordination|rbac\.authorization)\.k8s\.io)$/.test(groupOf(apiVersion));
}

const REPLICAS = ['spec', 'replicas'];
const PAUSED = ['metadata', 'annotations', 'autoscaling.keda.sh/paused-replicas'];
/** No node has this label. */
const ASLEEP = ['spec', 'template', 'spec', 'nodeSelector', 'cronresource.io/asleep'];

export function pausedReplicas(scaledObject: KubeObject): number | undefined {
  const count = Number(fieldAt(scaledObject, PAUSED));
  return count >= 0 ? count : undefined;
}

/** Whether a ScaledObject is paused with no number. KEDA takes any value as true that Go does not parse as false. */
export function isPausedInPlace(scaledObject: KubeObject): boolean {
  const value = scaledObject.metadata.annotations?.['autoscaling.keda.sh/paused'] ?? 'false';
  return pausedReplicas(scaledObject) === undefined && !/^(0|f|F|false|False|FALSE)$/.test(value);
}

function withValue(object: KubeObject, path: FieldPath, value: unknown): KubeObject {
  if (value === undefined) return withField(object, path, undefined);
  return applyMergePatch(
    object,
    path.reduceRight((inner, key) => ({ [key as string]: inner }), value),
  );
}

const numberAt = (object: KubeObject, path: FieldPath, otherwise: number): number =>
  Number(fieldAt(object, path) ?? otherwise);

/** Writes nothing where the default says the same. */
const withNumber = (object: KubeObject, path: FieldPath, value: number, otherwise: number): KubeObject =>
  numberAt(object, path, otherwise) === value ? object : withValue(object, path, value);

const within = (count: number, { minReplicas = 0, maxReplicas = Number.POSITIVE_INFINITY }: Effect): number =>
  Math.min(Math.max(count, minReplicas), maxReplicas);

/** `otherwise` is NaN for a kind whose default is not known. */
function workload(path: FieldPath, otherwise: number): Scaler {
  return {
    paths: [path],
    range: (object) => [numberAt(object, path, otherwise) || 0, numberAt(object, path, otherwise) || 0],
    scale(object, effect, { base, scaledBy, pausedAt }) {
      const { replicas, minReplicas = 0 } = effect;
      if (scaledBy === 'Keda') {
        // KEDA undoes any number while it runs. When it is paused it scales once, and does not undo a later deploy.
        const holdsPause = replicas !== undefined && replicas === pausedAt && effect.onChange !== 'Yield';
        return holdsPause ? withNumber(object, path, replicas, otherwise) : object;
      }
      if (replicas !== undefined) return withNumber(object, path, replicas, otherwise);
      const current = numberAt(object, path, otherwise) || 0;
      if (within(current, effect) === current) return object;
      if (!scaledBy) return withValue(object, path, within(current, effect));
      // The bounds go to the HPA. Here we only undo a lower-priority override's 0, at which the HPA would do nothing.
      return current < minReplicas ? withValue(object, path, fieldAt(base, path)) : object;
    },
  };
}

function onOff(path: FieldPath, off: unknown): Scaler {
  return {
    paths: [path],
    isSwitch: true,
    range: (object) => (fieldAt(object, path) === off ? [0, 0] : [1, 1]),
    scale(object, { replicas }, { base }) {
      if (replicas === undefined) return object;
      const result = withValue(object, path, replicas === 0 ? off : fieldAt(base, path));
      const parent = path.slice(0, -1);
      return fieldAt(base, parent) === undefined ? withoutIfEmpty(result, parent) : result;
    },
  };
}

function bounds(low: string, high: string, lowDefault: number, highDefault: number): Scaler {
  const [min, max] = [
    ['spec', low],
    ['spec', high],
  ];
  const range: Scaler['range'] = (object) => [numberAt(object, min, lowDefault), numberAt(object, max, highDefault)];
  return {
    paths: [min, max],
    range,
    scale(object, effect) {
      // An HPA cannot be set to 0, and need not be: it does nothing while its workload has 0 replicas.
      const [least, most] = range(object).map((bound) => effect.replicas || within(bound, effect)) as [number, number];
      return withNumber(withNumber(object, min, least, lowDefault), max, most, highDefault);
    },
  };
}

const kedaBounds = bounds('minReplicaCount', 'maxReplicaCount', 0, 100);
const IDLE = ['spec', 'idleReplicaCount'];

const scaledObject: Scaler = {
  paths: [PAUSED],
  range(object) {
    const paused = pausedReplicas(object);
    if (paused !== undefined) return [paused, paused];
    const [least, most] = kedaBounds.range(object);
    return [numberAt(object, IDLE, least), most];
  },
  scale(object, effect, subject) {
    const { replicas, minReplicas, maxReplicas = Number.POSITIVE_INFINITY } = effect;
    if (replicas !== undefined) return withValue(object, PAUSED, String(replicas));
    let result = kedaBounds.scale(object, effect, subject);
    const paused = Number(fieldAt(object, PAUSED));
    if (paused > maxReplicas) result = withValue(result, PAUSED, String(maxReplicas));
    if (minReplicas === undefined) return result;
    // A minimum removes a pause that a lower-priority override set, but not one that a person set.
    if (paused < minReplicas) result = withValue(result, PAUSED, fieldAt(subject.base, PAUSED));
    // While no trigger is active, KEDA goes to this number, whatever the minimum.
    return withValue(result, IDLE, undefined);
  },
};

const cnpgInstances = workload(['spec', 'instances'], 1);

const cnpgCluster: Scaler = {
  ...cnpgInstances,
  range: (object) =>
    object.metadata.annotations?.[HIBERNATION_ANNOTATION] === 'on' ? [0, 0] : cnpgInstances.range(object),
};

const SCALERS = new Map<string, Scaler>([
  ...WORKLOADS.map((kind): [string, Scaler] => [kind, workload(REPLICAS, 1)]),
  [HPA, bounds('minReplicas', 'maxReplicas', 1, 1)],
  [SCALED_OBJECT, scaledObject],
  [CNPG_CLUSTER, cnpgCluster],
  ['CronJob.batch', onOff(['spec', 'suspend'], true)],
  [DAEMON_SET, onOff(ASLEEP, 'true')],
]);

/** Whether a kind is one of the workloads and autoscalers that are known here. */
export const hasScaler = (type: Type): boolean => SCALERS.has(groupKind(type));

/** Undefined for an object that has no replicas. */
export function scalerOf({ base, replicasPath }: Subject): Scaler | undefined {
  const path = replicasPath ?? (typeof fieldAt(base, REPLICAS) === 'number' ? REPLICAS : undefined);
  return SCALERS.get(groupKind(base)) ?? (path && workload(path, Number.NaN));
}
