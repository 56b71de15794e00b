/** Which objects a MaintenanceWindow selects. src/install/gate-policies.ts has the same rules in CEL. */
import { SCHEDULED_ENVIRONMENT } from '../../api/environment.ts';
import { type LabelSelector, selectsLabels } from '../../api/label-selector.ts';
import type { WindowScope, WindowTarget } from '../../api/maintenance-window.ts';
import { GROUP, type KubeObject } from '../../api/objects.ts';
import { namesOf } from '../../api/override.ts';
import { groupKind } from '../overrides/scalers.ts';

export type Labels = Record<string, string>;

export const isEnvironmentKind = (type: { apiVersion: string; kind: string }): boolean =>
  groupKind(type) === `${SCHEDULED_ENVIRONMENT.kind}.${GROUP}`;

/** The entries of `targetRefs` whose objects the override controller pauses. An environment holds its own changes back. */
export const pausedRefsOf = ({ targetRefs = [] }: WindowScope = {}): WindowTarget[] =>
  targetRefs.filter((ref) => !isEnvironmentKind(ref));

/** The labels of the Namespace `name` among `objects`, or undefined if it is not there. */
export function namespaceLabelsIn(objects: readonly KubeObject[], name = ''): Labels | undefined {
  const namespace = objects.find(({ kind, metadata }) => kind === 'Namespace' && metadata.name === name);
  // The API server gives every namespace this label. One from a file lacks it.
  return namespace && { ...namespace.metadata.labels, 'kubernetes.io/metadata.name': name };
}

export function refSelects(ref: WindowTarget, object: KubeObject): boolean {
  const { name, labels } = object.metadata;
  return (
    ref.kind === object.kind &&
    (namesOf(ref)?.includes(name) ?? true) &&
    selectsLabels(ref.labelSelector ?? {}, labels) &&
    groupKind(ref) === groupKind(object)
  );
}

/** If the labels of the object's namespace are unknown, `namespaceSelector` counts as a match. */
export function scopeSelects(scope: WindowScope, object: KubeObject, namespaceLabels?: Labels): boolean {
  const { namespace = '', labels } = object.metadata;
  return (
    (scope.namespaces?.includes(namespace) ?? true) &&
    (scope.targetRefs?.some((ref) => refSelects(ref, object)) ?? isEnvironmentKind(object)) &&
    selectsLabels(scope.selector ?? {}, labels) &&
    (namespace !== '' || !scope.namespaceSelector) &&
    (!namespaceLabels || selectsLabels(scope.namespaceSelector ?? {}, namespaceLabels))
  );
}

const areDisjoint = (one?: string[], other?: string[]): boolean =>
  Boolean(one && other && !one.some((item) => other.includes(item)));

const contradict = (one: LabelSelector = {}, { matchLabels = {} }: LabelSelector = {}): boolean =>
  Object.entries(one.matchLabels ?? {}).some(([key, value]) => (matchLabels[key] ?? value) !== value);

/** False if no paused object can be selected by both. */
export function mayOverlap(one: WindowScope, other: WindowScope): boolean {
  const refsOverlap = (a: WindowTarget, b: WindowTarget): boolean =>
    groupKind(a) === groupKind(b) &&
    !areDisjoint(namesOf(a), namesOf(b)) &&
    !contradict(a.labelSelector, b.labelSelector);
  return (
    !areDisjoint(one.namespaces, other.namespaces) &&
    !contradict(one.namespaceSelector, other.namespaceSelector) &&
    !contradict(one.selector, other.selector) &&
    pausedRefsOf(one).some((a) => pausedRefsOf(other).some((b) => refsOverlap(a, b)))
  );
}
