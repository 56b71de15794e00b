import { checkLabelSelector } from '../../api/label-selector.ts';
import {
  EFFECT_NEEDED,
  type Effect,
  type ExcludeRef,
  namesOf,
  ONE_WAY_TO_SELECT,
  type OverrideSpec,
  OverrideSpecSchema,
  type TargetRef,
} from '../../api/override.ts';
import { hasValues, stopsTargets } from '../../api/override-values.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { parseQuantity } from '../../api/quantity.ts';
import { conformSpec } from '../../api/validation.ts';
import { optionalDuration } from '../../time/duration.ts';
import { MINUTE } from '../../time/instants.ts';
import { staggerOffset } from '../../time/stagger.ts';
import { parseTime } from '../../time/timestamp.ts';
import { UTC } from '../../time/zone.ts';
import { checkPatch, withParsedPatch } from './patches.ts';
import { isBuiltIn } from './scalers.ts';

export interface CompiledOverride {
  spec: OverrideSpec;
  /** For each entry of `spec.targetRefs`. */
  effects: Map<TargetRef, Effect>;
  stopsTargets: boolean;
  endTime?: number;
  /** Whether the targets are in more than one wave. */
  hasWaves: boolean;
  waveTimeout: number;
}

export const DEFAULT_WAVE_TIMEOUT = 5 * MINUTE;

function checkRef(ref: ExcludeRef, field: string): void {
  if (ref.labelSelector) checkLabelSelector(ref.labelSelector, `${field}.labelSelector`);
  // An exclusion of `db-*` would match nothing, and the databases would be scaled.
  const pattern = namesOf(ref)?.find((name) => /[\s*?/,]/.test(name));
  if (pattern !== undefined) {
    throw new SpecError(
      field,
      `${quote(pattern)} is not the name of one object; use names or labelSelector for several`,
    );
  }
}

function checkRefs({ targetRefs, excludeRefs = [] }: OverrideSpec): void {
  targetRefs.forEach((ref, index) => {
    const field = `spec.targetRefs[${index}]`;
    if ([ref.name, ref.names, ref.labelSelector].filter(Boolean).length !== 1)
      throw new SpecError(field, ONE_WAY_TO_SELECT);
    checkRef(ref, field);
  });
  excludeRefs.forEach((ref, index) => {
    const field = `spec.excludeRefs[${index}]`;
    if (!(ref.kind || namesOf(ref) || ref.labelSelector))
      throw new SpecError(field, 'set kind, name, names or labelSelector');
    checkRef(ref, field);
  });
}

function checkResources(minResources: NonNullable<Effect['minResources']>): void {
  minResources.forEach(({ containerName, resources }, index) => {
    const field = `spec.minResources[${index}]`;
    if (minResources.findIndex((other) => other.containerName === containerName) < index) {
      throw new SpecError(`${field}.containerName`, `${quote(containerName)} is listed twice`);
    }
    if (Object.keys(resources).length === 0) throw new SpecError(`${field}.resources`, 'must not be empty');
    for (const [name, quantity] of Object.entries(resources)) {
      if (!/^(cpu|memory|ephemeral-storage|hugepages-.+|.+\/.+)$/.test(name)) {
        throw new SpecError(
          `${field}.resources`,
          `${quote(name)} is not a resource; use cpu, memory, ephemeral-storage, hugepages-SIZE or DOMAIN/NAME`,
        );
      }
      if (!parseQuantity(quantity)) {
        throw new SpecError(
          `${field}.resources.${name}`,
          `${quote(quantity)} is not a quantity above 0, such as 2, 500m or 4Gi`,
        );
      }
    }
  });
}

/** Throws a SpecError for what the schema lets through. */
export function checkEffect(effect: Effect, field = 'spec'): void {
  const { replicas, minReplicas, maxReplicas, minResources } = effect;
  if (!hasValues(effect)) throw new SpecError(field, EFFECT_NEEDED);
  for (const bound of ['minReplicas', 'maxReplicas'] as const) {
    if (replicas !== undefined && effect[bound])
      throw new SpecError(`${field}.${bound}`, `set replicas or ${bound}, not both`);
  }
  if (minReplicas && maxReplicas && minReplicas > maxReplicas) {
    throw new SpecError(`${field}.minReplicas`, 'must not be above maxReplicas');
  }
  if (minResources) checkResources(minResources);
  checkPatch(effect, field);
}

function compileEffect(given: Effect, field: string): Effect {
  const effect = withParsedPatch(given, field);
  checkEffect(effect, field);
  return effect;
}

function effectsOf(entries: TargetRef[], ofSpec: Effect): Map<TargetRef, Effect> {
  const { onChange, priority } = ofSpec;
  const isUnused = entries.every(hasValues) && !hasValues(ofSpec) && !ofSpec.patchType;
  const shared = isUnused ? {} : compileEffect(ofSpec, 'spec');
  return new Map(
    entries.map((entry, index) => {
      const { apiVersion, kind, name, names, labelSelector, wave, ...own } = entry;
      const field = Object.keys(own).length > 0 ? `spec.targetRefs[${index}]` : 'spec';
      if (own.patchType && !hasValues(own)) throw new SpecError(`${field}.patchType`, 'needs patch');
      const effect = hasValues(own) ? compileEffect({ ...own, onChange, priority }, field) : shared;
      if (effect.patchType === 'Strategic' && !isBuiltIn(entry)) {
        throw new SpecError(`${field}.patchType`, `Strategic is for built-in kinds; for ${kind} use Merge or JSON`);
      }
      return [entry, effect];
    }),
  );
}

/** Checks the spec of a ResourceOverride, which is also those fields of a ScheduledScaling. Throws a SpecError. */
export function compileOverride(value: unknown): CompiledOverride {
  const spec = conformSpec(OverrideSpecSchema, value);
  const { description, targetRefs, excludeRefs, clusterScoped, staggered, waveTimeout, endTime, ...given } = spec;
  checkRefs(spec);
  const effects = effectsOf(targetRefs, given);
  staggerOffset(staggered, [], 'spec.staggered');
  const timeout = optionalDuration(waveTimeout, 'spec.waveTimeout') ?? DEFAULT_WAVE_TIMEOUT;
  return {
    spec,
    effects,
    stopsTargets: stopsTargets(spec),
    endTime: endTime === undefined ? undefined : parseTime(endTime, UTC, 'spec.endTime'),
    hasWaves: new Set(targetRefs.map(({ wave = 0 }) => wave)).size > 1,
    waveTimeout: timeout,
  };
}
