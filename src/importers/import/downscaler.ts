/** The `downscaler/` annotations of kube-downscaler and GoKubeDownscaler, on Namespaces and on workloads. */
import { isDeepStrictEqual } from 'node:util';
import { BoundedCache } from '../../api/bounded-cache.ts';
import { type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { isNamespace } from '../../controllers/cluster-scaling/policy.ts';
import { groupKind } from '../../controllers/overrides/scalers.ts';
import { parseZone } from '../../time/zone.ts';
import { type ImportContext, type Importer, warnOfClockChanges } from './conversion.ts';
import { fieldOf, foreignKeys, PREFIX, REPLICAS_KEYS, RULE_KEYS, ruleOf, type Settings } from './downscaler-rules.ts';
import { DOWNSCALERS, type Downscaler, RejectedByTool } from './downscaler-spans.ts';
import { downTimings } from './downscaler-times.ts';
import { scaledObjectNameOf, scaledObjectOf } from './keda-scaled.ts';
import { NEEDS_OVERRIDES, scalingsOf, type Target, type Timing, warnOfTargetKind } from './scalings.ts';

/** By their names in the downscalers' `--include-resources`. */
export const DOWNSCALED_KINDS = {
  deployments: { apiVersion: 'apps/v1', kind: 'Deployment' },
  statefulsets: { apiVersion: 'apps/v1', kind: 'StatefulSet' },
  daemonsets: { apiVersion: 'apps/v1', kind: 'DaemonSet' },
  cronjobs: { apiVersion: 'batch/v1', kind: 'CronJob' },
  rollouts: { apiVersion: 'argoproj.io/v1alpha1', kind: 'Rollout' },
  scaledobjects: { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' },
};

function settingsOf(object: KubeObject | undefined): Settings {
  const entries = Object.entries(object?.metadata.annotations ?? {}).filter(([key]) => key.startsWith(PREFIX));
  return Object.fromEntries(entries.map(([key, value]) => [key.slice(PREFIX.length), String(value)]));
}

const hasRules = (object: KubeObject): boolean => RULE_KEYS.some((key) => key in settingsOf(object));
const isOfKind = (object: Target, target: Target): boolean => groupKind(object) === groupKind(target);

/** Undefined where the tool leaves the kind as it is. Throws a SpecError for a kind without a counterpart. */
function effectOn(target: Target, replicas: number, tool: Downscaler): JsonMap | undefined {
  const { kind } = target;
  if (kind === 'HorizontalPodAutoscaler') {
    if (replicas === 0) throw new SpecError(fieldOf(REPLICAS_KEYS[tool]), 'must be 1 or more for an HPA');
    const isAbove = Number(valueAt(target, ['spec', 'minReplicas'])) > replicas;
    return isAbove ? { patch: { spec: { minReplicas: replicas } } } : undefined;
  }
  if (!Object.values(DOWNSCALED_KINDS).some((known) => isOfKind(target, known))) {
    throw new SpecError(
      'kind',
      `what a downscaler does to a ${kind} is not imported; write a ScheduledScaling with a patch`,
    );
  }
  if (replicas === 0 || kind === 'ScaledObject') return { replicas };
  if (kind !== 'CronJob' && kind !== 'DaemonSet') return { maxReplicas: replicas };
  return tool === 'gokubedownscaler' ? { replicas: 0 } : undefined;
}

/**
 * A namespace's schedule targets every workload of a kind, except those with their own annotations, which get their own
 * schedule.
 */
function refsOf(object: KubeObject, targets: Target[], { input }: ImportContext): JsonMap {
  const { apiVersion, kind, metadata } = object;
  // KEDA undoes any number of replicas that is set on the workload itself.
  const scaledObject = scaledObjectOf(object, input);
  if (scaledObject) return { targetRefs: [{ ...DOWNSCALED_KINDS.scaledobjects, name: scaledObject }] };
  if (!isNamespace(object)) return { targetRefs: [{ apiVersion, kind, name: metadata.name }] };
  const own = input.filter((each) => each.metadata.namespace === metadata.name && hasRules(each));
  const excludeRefs = targets.flatMap((target) => {
    const names = new Set(own.filter((each) => isOfKind(each, target)).map((each) => each.metadata.name));
    return names.size > 0 ? { ...target, names: [...names] } : [];
  });
  return {
    targetRefs: targets.map((target) => ({ ...target, labelSelector: {} })),
    excludeRefs: excludeRefs.length > 0 ? excludeRefs : undefined,
  };
}

const kindsOf = ({ includeResources = ['deployments'] }: ImportContext): Target[] =>
  includeResources.map((plural) => DOWNSCALED_KINDS[plural as keyof typeof DOWNSCALED_KINDS]);

/** The annotations of the workload and of its namespace. A Namespace object stands for its workloads that have none. */
function scopesOf(object: KubeObject, { input }: ImportContext): [Settings, Settings] {
  if (isNamespace(object)) return [{}, settingsOf(object)];
  const home = input.findLast((each) => isNamespace(each) && each.metadata.name === object.metadata.namespace);
  return [settingsOf(object), settingsOf(home)];
}

type Spec = Timing & JsonMap;

/** A cache, because most workloads share a few rules, and converting a rule evaluates every minute of a week. */
const known = new BoundedCache<string, ReturnType<typeof downTimings>>(256);

/** Throws a SpecError. */
function specsUnder(tool: Downscaler, object: KubeObject, context: ImportContext): Spec[] {
  const [workload, namespace] = scopesOf(object, context);
  const rule = ruleOf(tool, workload, namespace, context.controllerZone);
  const { timings, yields } = known.get(
    JSON.stringify([tool, workload, namespace, context.controllerZone, context.now]),
    () => downTimings(rule, context.now, 'uptime' in workload || 'uptime' in namespace),
  );
  if (timings.length === 0) return [];
  const byEffect = new Map<string, Target[]>();
  for (const target of isNamespace(object) ? kindsOf(context) : [object]) {
    const effect = JSON.stringify(effectOn(target, rule.replicas, tool));
    if (effect) byEffect.set(effect, [...(byEffect.get(effect) ?? []), target]);
  }
  return [...byEffect].flatMap(([effect, targets]) =>
    timings.map((timing) => ({
      ...timing,
      ...refsOf(object, targets, context),
      ...JSON.parse(effect),
      onChange: yields ? 'Yield' : undefined,
    })),
  );
}

/** The downscalers for which the annotations may have been written. */
function candidates(object: KubeObject, context: ImportContext): readonly Downscaler[] {
  const named = DOWNSCALERS.filter((tool) => tool === context.from);
  if (named.length > 0) return named;
  const scopes = scopesOf(object, context);
  const addressed = DOWNSCALERS.filter((tool) => scopes.some((scope) => REPLICAS_KEYS[tool] in scope));
  const possible = addressed.length > 0 ? addressed : DOWNSCALERS;
  const able = possible.filter(
    (tool) => !(attempt(() => ruleOf(tool, ...scopes, context.controllerZone)) instanceof RejectedByTool),
  );
  return able.length > 0 ? able : possible;
}

/** Throws a SpecError, also if the two downscalers would behave differently and `--from` does not choose one. */
function specsOf(object: KubeObject, context: ImportContext): Spec[] {
  const tools = candidates(object, context);
  for (const tool of tools.length === 1 ? tools : []) {
    for (const key of foreignKeys(tool, settingsOf(object), !isNamespace(object))) {
      context.warn(fieldOf(key), `${tool} ignores this annotation here, so it is not imported`);
    }
  }
  const readings = tools.map((tool) => attempt(() => specsUnder(tool, object, context)));
  const [first] = readings as [Spec[] | SpecError];
  if (readings.every((reading) => reading instanceof SpecError)) throw first;
  if (readings.every((reading) => isDeepStrictEqual(reading, first))) return first as Spec[];
  throw new SpecError(
    'metadata.annotations',
    `kube-downscaler and GoKubeDownscaler read these differently; say which you run, with --from ${DOWNSCALERS.join(' or --from ')}`,
  );
}

const ENABLE_SCALED_OBJECTS = 'an operator must enable ScaledObjects: cronresource install --target-kinds ScaledObject';

function warnOfSurroundings(object: KubeObject, context: ImportContext): void {
  const { warn, input } = context;
  const { name, ownerReferences } = object.metadata;
  const scaledObject = scaledObjectOf(object, input);
  if (scaledObject) {
    warn('kind', `KEDA scales it, so the schedule targets the ScaledObject ${scaledObject}; ${ENABLE_SCALED_OBJECTS}`);
    return;
  }
  if (!isNamespace(object)) {
    warnOfTargetKind(object, 'kind', warn);
    if (!ownerReferences?.some?.((owner) => owner?.controller)) return;
    warn(
      'metadata.ownerReferences',
      'an override does not change an object that a controller owns; target the owner instead',
    );
    return;
  }
  const kinds = kindsOf(context);
  for (const target of kinds) warnOfTargetKind(target, 'metadata.annotations', warn);
  const hasKeda = input.some((each) => each.metadata.namespace === name && scaledObjectNameOf(each));
  if (hasKeda && !kinds.includes(DOWNSCALED_KINDS.scaledobjects))
    warn(
      'metadata.annotations',
      `KEDA scales workloads in this namespace; to scale them down, ${ENABLE_SCALED_OBJECTS}`,
    );
  if (!input.some((each) => each.metadata.namespace === name && kinds.some((target) => isOfKind(each, target)))) {
    warn('metadata.name', 'none of its workloads is in the input with this namespace, so none is excluded');
  }
}

function warnOfTimes({ schedule }: Spec, context: ImportContext): void {
  if (!schedule?.until) return;
  const { cron, crons = [], until, timeZone } = schedule;
  const wording = { skipped: 'the original acts as the clocks jump', repeated: 'the original follows the clock back' };
  for (const each of [cron ?? crons, until].flat()) {
    warnOfClockChanges(each, parseZone(timeZone, ''), 'metadata.annotations', context, wording);
  }
}

function convert(object: KubeObject, context: ImportContext): KubeObject[] {
  const { warn, input } = context;
  const { kind, metadata } = object;
  if (kind === 'Pod') {
    throw new SpecError(
      'metadata.annotations',
      'a Pod cannot keep workloads up here; use an opt-out, or `cronresource wake`',
    );
  }
  const settings = settingsOf(object);
  for (const key of Object.keys(settings).filter((each) => ![...RULE_KEYS, 'upscale-excluded'].includes(each))) {
    const isAsleep = key === 'original-replicas';
    warn(
      fieldOf(key),
      isAsleep ? 'it is scaled down now; let it come up before you apply this' : 'is not carried over',
    );
  }
  if (!hasRules(object)) return [];
  if (!isNamespace(object) && !metadata.namespace && input.some((each) => isNamespace(each) && hasRules(each))) {
    warn('metadata.namespace', 'not set, so it neither inherits from a Namespace in the input nor is excluded there');
  }
  const specs = specsOf(object, context);
  if (specs.length === 0) {
    if (!/^true$/i.test(settings.exclude ?? ''))
      warn('metadata.annotations', 'these never scale anything down from now on, so nothing is written');
    return [];
  }
  warnOfSurroundings(object, context);
  for (const spec of specs) warnOfTimes(spec, context);
  if (isNamespace(object)) return scalingsOf({ name: 'downtime', namespace: metadata.name }, specs);
  return scalingsOf({ name: `${metadata.name}-${kind.toLowerCase()}-downtime`, namespace: metadata.namespace }, specs);
}

export const DOWNSCALER_IMPORTER: Importer = {
  sources: DOWNSCALERS,
  // A ReplicaSet only has a copy of its Deployment's annotations.
  accepts: (object) => object.kind !== 'ReplicaSet' && Object.keys(settingsOf(object)).length > 0,
  convert,
  advice: [
    'Stop the downscaler while all is up, or 0 replicas is saved as the value to put back. Its own settings, such as DEFAULT_UPTIME and --exclude-deployments, are not read: write them as annotations first.',
    'If KEDA scales any of these workloads, include the ScaledObjects in the input.',
    NEEDS_OVERRIDES,
  ],
};
