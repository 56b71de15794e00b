/** Which overrides apply to an object now. */
import { selectsLabels } from '../../api/label-selector.ts';
import { GROUP, groupOf, type KubeObject, type OwnerReference } from '../../api/objects.ts';
import { type Effect, type ExcludeRef, namesOf, type OverrideSpec, type TargetRef } from '../../api/override.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { staggerOffset } from '../../time/stagger.ts';
import { changesBetween } from './changes.ts';
import { type CompiledOverride, checkEffect } from './compile.ts';
import { applyEffect } from './effects.ts';
import { groupKind, isScaledObject } from './scalers.ts';
import { type Override, type Snapshot, subjectOf, workloadOf } from './snapshot.ts';
import { holderOf, scaledKey, type Target, withoutMarks } from './target.ts';

export interface Claim {
  override: Override;
  effect: Effect;
  /** False while it waits for its turn to go in. */
  active: boolean;
  /** When its turn comes, going in or coming out. */
  turnAt?: number;
}

/** Whether an override goes on as the target's record has it, whatever its spec now says. */
export type IsFrozen = (override: Override) => boolean;

function matchesNameAndLabels(ref: ExcludeRef, { metadata }: KubeObject): boolean {
  return (namesOf(ref)?.includes(metadata.name) ?? true) && selectsLabels(ref.labelSelector ?? {}, metadata.labels);
}

export function refersTo(ref: TargetRef, object: KubeObject): boolean {
  return ref.kind === object.kind && matchesNameAndLabels(ref, object) && groupKind(ref) === groupKind(object);
}

/** Lenient, since an exclusion that misses by a letter's case would scale what it was meant to protect. */
export function isExcluded({ excludeRefs = [] }: OverrideSpec, { base, kind: { plural } }: Target): boolean {
  return excludeRefs.some(
    (ref) =>
      (ref.kind === undefined || [base.kind.toLowerCase(), plural].includes(ref.kind.toLowerCase())) &&
      ['', groupOf(base.apiVersion)].includes(groupOf(ref.apiVersion ?? '')) &&
      matchesNameAndLabels(ref, base),
  );
}

/** The controller that would undo a change to this object. Ours do not. */
export function foreignOwner({ base }: Target): OwnerReference | undefined {
  return base.metadata.ownerReferences?.find((owner) => owner.controller && groupOf(owner.apiVersion) !== GROUP);
}

function mayChange(spec: OverrideSpec, target: Target): boolean {
  return !isExcluded(spec, target) && !foreignOwner(target);
}

export function selects(spec: OverrideSpec, target: Target): boolean {
  return spec.targetRefs.some((ref) => refersTo(ref, target.base)) && mayChange(spec, target);
}

/** The part of an effect that passes between a workload and its autoscaler. */
export function numbersOf({ replicas, minReplicas, maxReplicas, priority, onChange }: Effect): Effect {
  return { replicas, minReplicas, maxReplicas, priority, onChange };
}

/**
 * A workload's numbers go to its autoscaler too. An autoscaler's do not go to its workload, since admission has not
 * checked that their author may patch that. The exception is a workload that has left the number at which its
 * ScaledObject is paused: whoever may pause a ScaledObject may set that very number.
 */
function effectOn(target: Target, { spec, effect }: CompiledOverride, snapshot: Snapshot): Effect | undefined {
  if (selects(spec, target)) return effect;
  const { replicas, minReplicas, maxReplicas } = effect;
  const affectsAutoscaler = replicas || minReplicas || maxReplicas || (replicas === 0 && isScaledObject(target.kind));
  const isPaused = replicas !== undefined && replicas === subjectOf(target, snapshot).pausedAt;
  const source = isPaused ? snapshot.autoscalers.get(target.key) : affectsAutoscaler && workloadOf(target, snapshot);
  return source && selects(spec, source) && mayChange(spec, target) ? numbersOf(effect) : undefined;
}

function recordedClaim(target: Target, override: Override): Claim | undefined {
  const effect = holderOf(target, override)?.effect;
  if (!effect || attempt(() => checkEffect(effect)) instanceof SpecError) return undefined;
  return { override, effect, active: true };
}

/** Whether an effect asks for what a target has, or had. Left out, it would let another override make a dip. */
function movesNothing(target: Target, effect: Effect, snapshot: Snapshot): boolean {
  const subject = subjectOf(target, snapshot);
  return [target.base, withoutMarks(target.live)].some(
    (object) => changesBetween(object, applyEffect(object, effect, subject)).length === 0,
  );
}

function claimOf(target: Target, override: Override, snapshot: Snapshot, frozen: boolean): Claim | undefined {
  const { compiled, createdAt, endedAt } = override;
  const holder = holderOf(target, override);
  if (compiled instanceof SpecError) return endedAt === undefined ? recordedClaim(target, override) : undefined;
  if (frozen && holder) return recordedClaim(target, override);
  const effect = effectOn(target, compiled, snapshot);
  if (!effect || (frozen && !movesNothing(target, effect, snapshot))) return undefined;
  // An HPA takes the turn of its workload, or the two would disagree in between.
  const identity = [snapshot.namespace, scaledKey(target) ?? target.key];
  const offset = staggerOffset(compiled.spec.staggered, identity, 'spec.staggered');
  const turnAt = (endedAt ?? createdAt) + offset;
  // Without an offset the clocks are not compared: that of the API server may be ahead.
  const early = offset > 0 && snapshot.now < turnAt;
  if (endedAt !== undefined) {
    return holder && early ? { override, effect, active: true, turnAt } : undefined;
  }
  return early && !holder ? { override, effect, active: false, turnAt } : { override, effect, active: true };
}

/** The weakest first. An override with an invalid spec is frozen until it ends. */
export function claimsOn(target: Target, snapshot: Snapshot, frozen: IsFrozen): Claim[] {
  return snapshot.overrides
    .flatMap((override) => claimOf(target, override, snapshot, frozen(override)) ?? [])
    .sort((one, other) => (one.effect.priority ?? 0) - (other.effect.priority ?? 0));
}
