/** Compiles a ClusterScheduledScaling's spec: which namespaces it selects, and the copy that each gets. */
import {
  type ClusterScalingSpec,
  ClusterScalingSpecSchema,
  POLICY_LABEL,
  POLICY_LIMITS,
  POLICY_SIZE_ANNOTATION,
  SELECTOR_NEEDED,
  SPEC_HASH_ANNOTATION,
  TARGETS_NEEDED,
  TIME_ZONE_ANNOTATION,
} from '../../api/cluster-scaling.ts';
import { digest } from '../../api/hash.ts';
import { checkLabelSelector, selectsLabels } from '../../api/label-selector.ts';
import { checkLabelSyntax } from '../../api/label-syntax.ts';
import { LIMITS, observedSize } from '../../api/limits.ts';
import { API_VERSION, type KubeObject, type Resource } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { REMEMBERED } from '../../api/remembered-calendars.ts';
import { SCHEDULED_SCALING, type ScheduledScalingSpec } from '../../api/scaling.ts';
import { conformSpec } from '../../api/validation.ts';
import { parentLabel } from '../../template/names.ts';
import { parseZone } from '../../time/zone.ts';
import { asChildSpec } from '../overrides/child-spec.ts';
import { compileScaling, type ScalingRules } from '../scaling/rules.ts';
import { notifyOfCopies } from './notify.ts';

export interface Policy {
  spec: ClusterScalingSpec;
  /** The spec of a copy, in the policy's own zone. Without `targetRefs` no namespace is selected, and it is not used. */
  copy: ScheduledScalingSpec;
  /** The spec of the copy for `clusterTargetRefs`, which goes into the install's namespace. */
  clusterCopy?: ScheduledScalingSpec;
  /** The hash of `copy` without its time zone. */
  hash: string;
  rules: ScalingRules;
  /** How many copies it may have. All of them come back in each request, which must stay small enough to answer. */
  capacity: number;
}

/** The size of a copy's status with a full history, not counting the holiday calendars stored in it. */
const STATUS_BYTES = 3 * 1024;

type Compiled = Pick<Policy, 'copy' | 'rules'>;

function compileCopy(parent: Resource, spec: ScheduledScalingSpec, related: KubeObject[]): Compiled {
  const metadata = { ...parent.metadata, namespace: 'default' };
  const rules = compileScaling({ ...parent, kind: SCHEDULED_SCALING.kind, metadata, spec }, related);
  return { rules, copy: { ...asChildSpec(spec), ...notifyOfCopies((parent.spec as ClusterScalingSpec).notify) } };
}

/** It has no stagger, so that a node pool has its capacity back before the first namespace wakes. */
function compileClusterCopy(parent: Resource, spec: ScheduledScalingSpec, related: KubeObject[]): Compiled {
  const { staggered: _ofTargets, wakeOnVisit: _page, ...fields } = spec;
  const { staggered: _ofSchedule, ...schedule } = spec.schedule;
  const compiled = attempt(() => compileCopy(parent, { ...fields, schedule, clusterScoped: true }, related));
  if (!(compiled instanceof SpecError)) return compiled;
  const { field, problem, reason } = compiled;
  throw new SpecError(field.replace('spec.targetRefs', 'spec.clusterTargetRefs'), problem, reason);
}

/** Every check of a ClusterScheduledScaling. Throws a SpecError. */
export function compilePolicy(parent: Resource, related: KubeObject[]): Policy {
  const spec = conformSpec(ClusterScalingSpecSchema, parent.spec);
  const { namespaceSelector, excludeNamespaces, timeZoneFromNamespace, notify, ...scaling } = spec;
  const { targetRefs, clusterTargetRefs, ...fields } = scaling;
  if (!targetRefs !== !namespaceSelector) throw new SpecError('spec.namespaceSelector', SELECTOR_NEEDED);
  checkLabelSelector(namespaceSelector ?? {}, 'spec.namespaceSelector');
  checkLabelSyntax(namespaceSelector ?? {}, 'spec.namespaceSelector');
  const ofNamespaces = targetRefs && compileCopy(parent, { ...fields, targetRefs }, related);
  const ofCluster =
    clusterTargetRefs && compileClusterCopy(parent, { ...fields, targetRefs: clusterTargetRefs }, related);
  const compiled = ofNamespaces ?? ofCluster;
  if (!compiled) throw new SpecError('spec', TARGETS_NEEDED);
  const { copy, rules } = compiled;
  const calendars = rules.calendar.holidays.flatMap(({ dates, workingDays }) =>
    [dates, [...workingDays.keys()]].flatMap((list) => list.slice(0, REMEMBERED.dates)),
  );
  const bytes =
    observedSize(1, Buffer.byteLength(JSON.stringify(copy))) + STATUS_BYTES + JSON.stringify(calendars).length;
  return {
    spec,
    copy,
    clusterCopy: ofCluster?.copy,
    hash: digest({ ...copy, schedule: { ...copy.schedule, timeZone: undefined } }),
    rules,
    capacity: Math.min(POLICY_LIMITS.namespaces, Math.floor(LIMITS.observedBytes / bytes)),
  };
}

export function isNamespace({ apiVersion, kind }: KubeObject): boolean {
  return apiVersion === 'v1' && kind === 'Namespace';
}

export function namespaceTest(
  { namespaceSelector, excludeNamespaces = [] }: ClusterScalingSpec,
  systemNamespaces: readonly string[],
): (namespace: KubeObject) => boolean {
  const excluded = new Set([...excludeNamespaces, ...systemNamespaces]);
  return ({ metadata: { name, labels } }) =>
    namespaceSelector !== undefined &&
    !name.startsWith('kube-') &&
    !excluded.has(name) &&
    // The API server gives every namespace this label; one from a file lacks it.
    selectsLabels(namespaceSelector, { ...labels, 'kubernetes.io/metadata.name': name });
}

/** The `timeZone` of a namespace's copy. Throws a SpecError. */
export function zoneFor({ spec }: Policy, { metadata }: KubeObject): string | undefined {
  const given = spec.timeZoneFromNamespace ? metadata.annotations?.[TIME_ZONE_ANNOTATION]?.trim() : undefined;
  return given ? parseZone(given, `annotation ${TIME_ZONE_ANNOTATION}`).name : spec.schedule.timeZone;
}

interface Content {
  spec: unknown;
  hash: string | undefined;
  /** The value of `POLICY_SIZE_ANNOTATION`. */
  size?: string;
}

export function contentIn({ copy, hash }: Policy, timeZone: string | undefined): Content {
  const spec = { ...copy, schedule: { ...copy.schedule, timeZone } };
  return { spec, hash: timeZone === undefined ? hash : `${hash} ${timeZone}` };
}

export function copyOf(
  { metadata: { name } }: KubeObject,
  namespace: string | undefined,
  { spec, hash, size }: Content,
): KubeObject {
  const labels = { [POLICY_LABEL]: parentLabel(name) };
  const annotations =
    hash === undefined ? undefined : { [SPEC_HASH_ANNOTATION]: hash, ...(size && { [POLICY_SIZE_ANNOTATION]: size }) };
  return {
    apiVersion: API_VERSION,
    kind: SCHEDULED_SCALING.kind,
    metadata: { name, namespace, labels, annotations },
    spec,
  };
}
