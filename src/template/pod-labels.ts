/**
 * Marks the Pods of a run's workloads, so that Metacontroller can show them to the hook as related objects. A
 * workload's own status does not say whether its Pods have stopped, nor why they do not start.
 */
import { PARENT_LABEL, RUN_LABEL } from '../api/markers.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import type { RelatedRule } from '../api/planning.ts';
import { podTemplateOf, podTemplatePathOf } from '../kube/pod-template.ts';
import { parentLabel } from './names.ts';

/** On a Pod: the key of the object of the run that it belongs to, such as `Job.batch/report`. */
export const WORKLOAD_ANNOTATION = 'cronresource.io/workload';

/** The most Pods that an object can have, including the finished Pods that a Job leaves. */
export function mostPodsOf(object: KubeObject): number {
  if (!podTemplateOf(object)) return 0;
  if (object.kind === 'DaemonSet') return Number.POSITIVE_INFINITY;
  const spec = valueAt(object, podTemplatePathOf(object)?.slice(0, -1) ?? []);
  const count = (field: string, byDefault: number): number => Number(valueAt(spec, [field]) ?? byDefault);
  if (object.apiVersion === 'apps/v1') return count('replicas', 1);
  const tries = 1 + count('backoffLimitPerIndex', 0);
  return Math.max(count('completions', 1), count('parallelism', 1)) * tries + count('backoffLimit', 6);
}

function updatedAt(map: JsonMap, [step, ...rest]: string[], update: (inner: JsonMap) => JsonMap): JsonMap {
  if (step === undefined) return update(map);
  const inner = map[step];
  return { ...map, [step]: updatedAt(isMap(inner) ? inner : {}, rest, update) };
}

/** Copies the parent and run labels of a workload to its Pod template. `key` is the workload's own key. */
export function withPodLabels(child: KubeObject, key: string): KubeObject {
  const path = podTemplateOf(child) && podTemplatePathOf(child);
  if (!path) return child;
  const { [PARENT_LABEL]: parent, [RUN_LABEL]: run } = child.metadata.labels ?? {};
  return updatedAt(child, [...path, 'metadata'], (metadata) => ({
    ...metadata,
    labels: { ...(metadata.labels as JsonMap), [PARENT_LABEL]: parent, [RUN_LABEL]: run },
    annotations: { ...(metadata.annotations as JsonMap), [WORKLOAD_ANNOTATION]: key },
  })) as KubeObject;
}

/** Text that a spec has if it may create Pods: a Pod template, an `http` task, or a shared template. */
const MAY_CREATE_PODS = /"(containers|workflows|objectReference)":/;

/**
 * The related-object rule for a parent's Pods. Metacontroller tests every Pod event against every such rule, so a spec
 * that creates no Pods has none. Neither does an install that has turned Pod off, where it may lack the right to list them.
 */
export function podRules(parent: KubeObject, controller: unknown): RelatedRule[] {
  const childResources = valueAt(controller, ['spec', 'childResources']);
  const isPods = (child: unknown): boolean =>
    valueAt(child, ['apiVersion']) === 'v1' && valueAt(child, ['resource']) === 'pods';
  if (!Array.isArray(childResources) || !childResources.some(isPods)) return [];
  if (!MAY_CREATE_PODS.test(JSON.stringify(parent.spec ?? null))) return [];
  const { name, namespace } = parent.metadata;
  const labelSelector = { matchLabels: { [PARENT_LABEL]: parentLabel(name) } };
  return [{ apiVersion: 'v1', resource: 'pods', namespace, labelSelector }];
}
