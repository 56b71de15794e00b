/** KEDA's cron triggers. Each asks for a number of replicas while it is active, and the highest number wins. */
import { groupOf, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { fields, freeForm, integer, list, optional, type Static, text } from '../../api/schema.ts';
import { conform, conformSpec } from '../../api/validation.ts';
import type { ImportContext, Importer } from './conversion.ts';
import { activityOf, overlapAdjacentWindows } from './keda-times.ts';
import { NEEDS_OVERRIDES, scalingsOf, type Timing, warnOfTargetKind } from './scalings.ts';

const count = optional(integer('', { minimum: 0 }));
const anything = optional({});

const ScaledObjectSpecSchema = fields('', {
  scaleTargetRef: fields('', {
    apiVersion: optional(text()),
    kind: optional(text()),
    name: text(),
    envSourceContainerName: anything,
  }),
  minReplicaCount: count,
  maxReplicaCount: count,
  idleReplicaCount: count,
  cooldownPeriod: count,
  initialCooldownPeriod: anything,
  pollingInterval: anything,
  fallback: anything,
  advanced: anything,
  triggers: list('', freeForm('')),
});
type ScaledObjectSpec = Static<typeof ScaledObjectSpecSchema>;

const CronTriggerSchema = fields('', { timezone: text(), start: text(), end: text(), desiredReplicas: anything });

const isCron = (trigger: unknown): boolean => valueAt(trigger, ['type']) === 'cron';

/** Each window, with the replicas that KEDA's HPA gives the workload for it. */
function windowsOf(spec: ScaledObjectSpec, context: ImportContext): (Timing & { count: number })[] {
  const { minReplicaCount = 0, maxReplicaCount = 100 } = spec;
  const triggers = spec.triggers.flatMap((given, index) => {
    if (!isCron(given)) return [];
    const field = `spec.triggers[${index}]`;
    if ((given.metricType ?? 'AverageValue') !== 'AverageValue') {
      throw new SpecError(
        `${field}.metricType`,
        `${quote(given.metricType)} multiplies the replicas, which has no counterpart`,
      );
    }
    const trigger = conform(CronTriggerSchema, given.metadata, `${field}.metadata`);
    const place = `${field}.metadata.desiredReplicas`;
    const desired = Number(/^\s*\d+\s*$/.exec(String(trigger.desiredReplicas))?.[0]);
    if (desired === 0)
      throw new SpecError(place, 'is 0, which scales nothing down and which KEDA refuses; remove the trigger');
    if (!desired) throw new SpecError(place, `must be a whole number, not ${quote(trigger.desiredReplicas)}`);
    const count = Math.min(Math.max(desired, minReplicaCount), maxReplicaCount);
    if (count !== desired) context.warn(place, `KEDA keeps within its bounds, so ${desired} becomes ${count}`);
    return { ...activityOf(trigger, `${field}.metadata`, context), count };
  });
  return overlapAdjacentWindows(triggers);
}

function checkCounterpart({ kind, metadata, spec }: KubeObject): void {
  if (kind === 'ScaledJob') {
    throw new SpecError('kind', 'a ScaledJob keeps starting Jobs while a trigger is active, which has no counterpart');
  }
  if (valueAt(spec, ['advanced', 'scalingModifiers', 'formula'])) {
    throw new SpecError('spec.advanced.scalingModifiers', 'a formula over triggers has no counterpart');
  }
  const [pause] =
    Object.entries(metadata.annotations ?? {}).find(
      ([key, value]) => /^autoscaling\.keda\.sh\/(paused|force-activation)/.test(key) && String(value) !== 'false',
    ) ?? [];
  if (pause)
    throw new SpecError(
      `metadata.annotations.${pause}`,
      'overrides the triggers; remove this annotation before you import the object',
    );
}

function convert(scaledObject: KubeObject, context: ImportContext): KubeObject[] {
  const { warn } = context;
  checkCounterpart(scaledObject);
  const { metadata } = scaledObject;
  const spec = conformSpec(ScaledObjectSpecSchema, scaledObject.spec);
  const windows = windowsOf(spec, context);
  const idle = spec.idleReplicaCount ?? spec.minReplicaCount ?? 0;
  const others = spec.triggers.filter((trigger) => !isCron(trigger));
  const { apiVersion = 'apps/v1', kind = 'Deployment', name } = spec.scaleTargetRef;
  const target =
    others.length > 0
      ? { apiVersion: scaledObject.apiVersion, kind: scaledObject.kind, name: metadata.name }
      : { apiVersion, kind, name };
  warnOfTargetKind(target, others.length > 0 ? 'kind' : 'spec.scaleTargetRef.kind', warn);
  const scalings = (effectOf: (count: number) => JsonMap): KubeObject[] =>
    scalingsOf(
      metadata,
      windows.map(({ count, ...timing }) => ({ ...timing, targetRefs: [target], ...effectOf(count), priority: count })),
    );
  const floors = (): KubeObject[] => scalings((minReplicas) => ({ minReplicas }));
  // CPU and memory triggers never make a ScaledObject active, so with only those it is idle between the cron windows.
  const onlyBounds = others.every(({ type }) => type === 'cpu' || type === 'memory');
  if (others.length > 0 && !(onlyBounds && idle === 0)) {
    warn('spec.triggers', 'take the cron triggers out, and keep the ScaledObject for the others');
    return floors();
  }
  const between = scalingsOf({ ...metadata, name: `${metadata.name}-idle` }, [
    { targetRefs: [target], replicas: idle },
  ]);
  if (idle === 0 && spec.cooldownPeriod) {
    warn(
      'spec.cooldownPeriod',
      `the workload is scaled down at the end of a window, and not ${spec.cooldownPeriod} s later`,
    );
  }
  if (others.length > 0) {
    const edit = 'take the cron triggers and any idleReplicaCount out, and set minReplicaCount to at least 1';
    warn('spec.triggers', `${edit}; ${metadata.name}-idle pauses the ScaledObject at 0 between the windows`);
    return [...floors(), ...between];
  }
  if (valueAt(spec.advanced, ['horizontalPodAutoscalerConfig', 'behavior'])) {
    warn(
      'spec.advanced.horizontalPodAutoscalerConfig.behavior',
      'is not carried over: the replicas change in one step',
    );
  }
  return [...scalings((replicas) => ({ replicas })), ...between];
}

export const KEDA_IMPORTER: Importer = {
  sources: ['keda'],
  accepts: ({ apiVersion, kind, spec }) =>
    groupOf(apiVersion).startsWith('keda.') &&
    ['ScaledObject', 'ScaledJob'].includes(kind) &&
    [valueAt(spec, ['triggers'])].flat().some(isCron),
  convert,
  advice: [
    'Delete each ScaledObject that has only cron triggers. A window here ends on time, where KEDA waits five minutes by default.',
    NEEDS_OVERRIDES,
  ],
};
