/** Turns hooks and sync waves into the annotations that order an environment's objects. */
import { type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { canFinish } from '../../kube/workload-state.ts';
import {
  INSTALL_WAVE_ANNOTATION,
  RUN_ONCE_ANNOTATION,
  WAIT_ANNOTATION,
  WAVE_ANNOTATION,
} from '../../template/waves.ts';
import { hookOf, type Moment, weightOf } from './hooks.ts';

/**
 * A `pre-upgrade` Job, such as a migration, expects its database and configuration to exist. Under Helm they do, but an
 * environment may wake from nothing with a new revision. So those objects (`support`) go before such a Job.
 */
const PHASES = ['before', 'support', 'before-upgrade', 'with', 'after'] as const;
type Phase = (typeof PHASES)[number];

const SUPPORTING_KINDS = ['ConfigMap', 'ServiceAccount', 'Role', 'RoleBinding', 'Service', 'NetworkPolicy'];

/** Kinds that start no Pods when they are created, and are healthy as soon as they exist. */
export const PASSIVE_KINDS = [
  ...SUPPORTING_KINDS,
  ...['Secret', 'Ingress', 'PodDisruptionBudget', 'HorizontalPodAutoscaler', 'CronJob', 'LimitRange', 'ResourceQuota'],
];

function podSpecList(object: KubeObject, list: string): JsonMap[] {
  const items = valueAt(podTemplateOf(object) ?? object, ['spec', list]);
  return Array.isArray(items) ? items : [];
}

const imagesOf = (object: KubeObject): string[] =>
  podSpecList(object, 'containers').map((container) => String(container?.image).replace(/(:[^/@]*)?(@.*)?$/, ''));

export function runsOnlyBeforeUpgrade(object: KubeObject): boolean {
  const hook = hookOf(object);
  return canFinish(object) && hook?.upgrade === 'before' && hook.install !== 'before';
}

/** The ordinary objects that go before the `pre-upgrade` Jobs. */
export function supportingObjects(objects: readonly KubeObject[]): KubeObject[] {
  const plain = objects.filter((object) => !hookOf(object));
  // Sync waves are an order that the author chose, so they are left as they are.
  if (!objects.some(runsOnlyBeforeUpgrade) || plain.some((object) => weightOf(object) !== 0)) return [];
  // A StatefulSet with the image of a hook is the application, which must not be updated before its migration.
  const hookImages = new Set(objects.filter((object) => hookOf(object) && canFinish(object)).flatMap(imagesOf));
  const databases = plain.filter(
    (object) => object.kind === 'StatefulSet' && !imagesOf(object).some((image) => hookImages.has(image)),
  );
  // A claim may stay unbound until a Pod mounts it, so it goes early only with a StatefulSet that mounts it.
  const mounted = databases
    .flatMap((object) => podSpecList(object, 'volumes'))
    .map((volume) => valueAt(volume, ['persistentVolumeClaim', 'claimName']));
  const isNeeded = ({ kind, metadata }: KubeObject): boolean =>
    SUPPORTING_KINDS.includes(kind) || (kind === 'PersistentVolumeClaim' && mounted.includes(metadata.name));
  return [...databases, ...plain.filter(isNeeded)];
}

/** A position of an object in the order of a rollout. A Job may have one for an install and another for an upgrade. */
interface Step {
  object: KubeObject;
  phase: Phase;
  weight: number;
  /** Helm waits for each Job before it creates the next hook, so such a Job has a wave to itself. */
  isAlone: boolean;
}

/** The object's step in an upgrade, and then its step in an install if that is another one. */
function stepsOf(object: KubeObject, support: ReadonlySet<KubeObject>): Step[] {
  const hook = hookOf(object);
  const step = (phase: Phase): Step => ({
    object,
    phase,
    weight: weightOf(object),
    isAlone: hook?.tool === 'Helm' && canFinish(object),
  });
  if (!hook) return [step(support.has(object) ? 'support' : 'with')];
  const { install } = hook;
  const upgrade: Phase | undefined = hook.upgrade === 'before' && support.size > 0 ? 'before-upgrade' : hook.upgrade;
  const phases: Phase[] = [...new Set([upgrade, install])].filter((phase) => phase !== undefined);
  // Any other object stays once it is created, so it goes where it is first needed.
  return (canFinish(object) ? phases : PHASES.filter((phase) => phases.includes(phase)).slice(0, 1)).map(step);
}

/**
 * Helm sorts the hooks of one weight by name, and then by kind. Here the hooks that are not Jobs always come first. That
 * is never later than under Helm, and it needs fewer waves.
 */
function compareSteps(a: Step, b: Step): number {
  const [one, other] = [a, b].map(({ object, isAlone }) =>
    isAlone ? `${object.metadata.name ?? ''} ${object.kind === 'Job'}` : '',
  ) as [string, string];
  const byName = one < other ? -1 : Number(one > other);
  return PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.weight - b.weight || byName;
}

/** The wave of each step. Ordinary objects without a sync wave are in wave 0. */
function wavesOf(steps: Step[]): Map<Step, number> {
  const origin: Step = { ...(steps[0] as Step), phase: 'with', weight: 0, isAlone: false };
  const waves = new Map<Step, number>();
  let wave = 0;
  [origin, ...steps].sort(compareSteps).forEach((step, index, sorted) => {
    if (index > 0 && (step.isAlone || compareSteps(step, sorted[index - 1] as Step) !== 0)) wave++;
    waves.set(step, wave);
  });
  return new Map(steps.map((step) => [step, Number(waves.get(step)) - Number(waves.get(origin))]));
}

function runOnceValue(install: Moment | undefined, upgrade: Moment | undefined): string {
  if (install && upgrade) return 'true';
  return install ? 'install' : 'upgrade';
}

/** For each of `objects`, the annotations that give it its place. `waits` is the meaning of Helm's `--wait`. */
export function orderingAnnotations(objects: readonly KubeObject[], waits: boolean): Record<string, string>[] {
  const support = new Set(supportingObjects(objects));
  const steps = objects.map((object) => stepsOf(object, support));
  const all = steps.flat();
  const waves = wavesOf(all);
  // Helm starts its post hooks as soon as the other objects exist, and a chart's Pods may wait for such a hook. Argo CD
  // starts them when the other objects are healthy.
  const postHooks = all.filter(({ phase }) => phase === 'after').map(({ object }) => hookOf(object)?.tool);
  const startsEarly = !waits && postHooks.includes('Helm') && !postHooks.includes('Argo CD');
  const lastWeight = Math.max(...all.filter(({ phase }) => phase === 'with').map(({ weight }) => weight));
  return objects.map((object, index) => {
    const [step, installStep] = steps[index] as [Step, Step?];
    const hook = hookOf(object);
    const marks: Record<string, string> = {};
    if (waves.get(step) !== 0) marks[WAVE_ANNOTATION] = String(waves.get(step));
    if (installStep) marks[INSTALL_WAVE_ANNOTATION] = String(waves.get(installStep));
    if (hook && canFinish(object)) marks[RUN_ONCE_ANNOTATION] = runOnceValue(hook.install, hook.upgrade);
    const isUnawaited =
      step.phase === 'with' ? startsEarly && step.weight === lastWeight : hook?.tool === 'Helm' && !canFinish(object);
    if (isUnawaited && !PASSIVE_KINDS.includes(object.kind)) marks[WAIT_ANNOTATION] = 'false';
    return marks;
  });
}
