/** Converts Helm's hook and resource-policy annotations to ours. */
import { KEEP_ANNOTATION } from '../../api/markers.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { RUN_ONCE_ANNOTATION, WAVE_ANNOTATION } from '../../template/waves.ts';

export const HOOK = 'helm.sh/hook';

const annotationOf = (object: KubeObject, key: string): string | undefined => {
  const value = valueAt(object, ['metadata', 'annotations', key]);
  return value === undefined ? undefined : String(value).trim().toLowerCase();
};

/** Undefined for an object that is no hook. */
export function eventsOf(object: KubeObject): string[] | undefined {
  return annotationOf(object, HOOK)?.split(/\s*,\s*/);
}

/**
 * Helm orders an install and an upgrade differently, but an environment has one order for every rollout. A
 * `pre-upgrade` hook, such as a migration, expects the database and configuration to exist. So those (`support`) go
 * before the hook, and the other workloads (`main`) after it.
 */
const PHASES = ['pre-install', 'support', 'pre-upgrade', 'main', 'post'] as const;
type Phase = (typeof PHASES)[number];

const SUPPORTING_KINDS = [
  ...['ConfigMap', 'ServiceAccount', 'Role', 'RoleBinding'],
  ...['Service', 'NetworkPolicy', 'StatefulSet'],
];

/** Undefined for a hook that has no counterpart, such as a test. */
export function phaseOf(events: readonly string[]): Phase | undefined {
  if (events.includes('pre-install')) return 'pre-install';
  if (events.includes('pre-upgrade')) return 'pre-upgrade';
  return events.includes('post-install') || events.includes('post-upgrade') ? 'post' : undefined;
}

/** A warning if the hook will run at other times than it does under Helm. */
export function differenceOf(events: readonly string[]): string | undefined {
  const phase = phaseOf(events);
  const side = phase === 'post' ? 'post' : 'pre';
  if (events.includes(`${side}-install`) && events.includes(`${side}-upgrade`)) return undefined;
  const when =
    phase === 'pre-upgrade'
      ? 'after the StatefulSets, Services and configuration, and before the other workloads'
      : `${side === 'pre' ? 'before' : 'after'} the other objects`;
  return `under Helm it runs at ${events.join(', ')}; here it runs for the first and each later revision, ${when}`;
}

/** Helm reads a weight that is not an integer as 0. */
function weightOf(object: KubeObject): number {
  const text = (eventsOf(object) && annotationOf(object, 'helm.sh/hook-weight')) ?? '';
  return /^[-+]?\d+$/.test(text) ? Number(text) : 0;
}

function phasesOf(objects: readonly KubeObject[]): Phase[] {
  const hooks = objects.map((object) => phaseOf(eventsOf(object) ?? []));
  if (!hooks.includes('pre-upgrade')) return hooks.map((phase) => phase ?? 'main');
  const phases = objects.map(
    ({ kind }, index) => hooks[index] ?? (SUPPORTING_KINDS.includes(kind) ? 'support' : 'main'),
  );
  // A claim may stay unbound until a Pod mounts it, so it goes early only with a StatefulSet that does.
  const mounted = JSON.stringify(objects.filter((_, index) => phases[index] === 'support'));
  return objects.map(({ kind, metadata }, index) =>
    kind === 'PersistentVolumeClaim' && !hooks[index] && mounted.includes(`"claimName":"${metadata.name}"`)
      ? 'support'
      : (phases[index] as Phase),
  );
}

/** For each of `objects`, the annotations that take the place of Helm's. Each weight of a phase becomes a wave. */
export function annotationsForHelmHooks(objects: readonly KubeObject[]): Record<string, string>[] {
  const phases = phasesOf(objects);
  const steps = PHASES.flatMap((phase) => {
    const weights = phase === 'main' ? [0] : objects.filter((_, index) => phases[index] === phase).map(weightOf);
    return [...new Set(weights)].sort((a, b) => a - b).map((weight) => `${phase} ${weight}`);
  });
  return objects.map((object, index) => {
    const marks: Record<string, string> = {};
    const wave = steps.indexOf(`${phases[index]} ${weightOf(object)}`) - steps.indexOf('main 0');
    if (wave !== 0) marks[WAVE_ANNOTATION] = String(wave);
    if (eventsOf(object) && object.kind === 'Job') marks[RUN_ONCE_ANNOTATION] = 'true';
    if (annotationOf(object, 'helm.sh/resource-policy') === 'keep') marks[KEEP_ANNOTATION] = 'always';
    return marks;
  });
}

/** These would tell Helm or Argo CD that the object is theirs to run or to delete. */
export function isHelmAnnotation(key: string): boolean {
  return key.startsWith(HOOK) || key.startsWith('meta.helm.sh/');
}
