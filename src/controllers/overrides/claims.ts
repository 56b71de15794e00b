/** Which overrides apply to an object now. */
import { selectsLabels } from '../../api/label-selector.ts';
import { GROUP, groupOf, type KubeObject, type OwnerReference } from '../../api/objects.ts';
import { type Effect, type ExcludeRef, namesOf, type OverrideSpec, type TargetRef } from '../../api/override.ts';
import { hasValues } from '../../api/override-values.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { staggerOffset } from '../../time/stagger.ts';
import { changesBetween } from './changes.ts';
import { type CompiledOverride, checkEffect } from './compile.ts';
import { applyEffect } from './effects.ts';
import { groupKind, isScaledObject } from './scalers.ts';
import { type Override, type Snapshot, subjectOf, workloadOf } from './snapshot.ts';
import { holderOf, scaledKey, type Target, type TargetKind, withoutMarks } from './target.ts';

export interface Claim {
  override: Override;
  effect: Effect;
  /** False while a staggered override waits for this target's turn. */
  active: boolean;
  /** With `staggered`: when the target is due to be changed or restored. */
  turnAt?: number;
}

/** Whether to keep an override's effect as the target's record has it, and ignore the override's current spec. */
export type IsFrozen = (override: Override) => boolean;

function matchesNameAndLabels(ref: ExcludeRef, { metadata }: KubeObject): boolean {
  return (namesOf(ref)?.includes(metadata.name) ?? true) && selectsLabels(ref.labelSelector ?? {}, metadata.labels);
}

export function refersTo(ref: TargetRef, object: KubeObject): boolean {
  return ref.kind === object.kind && matchesNameAndLabels(ref, object) && groupKind(ref) === groupKind(object);
}

/**
 * Accepts a kind in any case, or its plural. An exclusion that failed on spelling would scale the object that it was
 * meant to protect.
 */
export function isExcluded({ excludeRefs = [] }: OverrideSpec, { base, kind: { plural } }: Target): boolean {
  return excludeRefs.some(
    (ref) =>
      (ref.kind === undefined || [base.kind.toLowerCase(), plural].includes(ref.kind.toLowerCase())) &&
      ['', groupOf(base.apiVersion)].includes(groupOf(ref.apiVersion ?? '')) &&
      matchesNameAndLabels(ref, base),
  );
}

/** The object's controller, which would undo any change to it. Our own controllers do not, so they are left out. */
export function foreignOwner({ base }: Target): OwnerReference | undefined {
  return base.metadata.ownerReferences?.find((owner) => owner.controller && groupOf(owner.apiVersion) !== GROUP);
}

/** Whether the spec is for objects of this kind's scope. One override never has targets of both scopes. */
export const fitsScope = ({ clusterScoped = false }: OverrideSpec, kind: TargetKind): boolean =>
  clusterScoped !== kind.namespaced;

/** The entry that gives an object its wave and its values: the first that names it, or else the first that selects it. */
export function entryFor({ targetRefs }: OverrideSpec, object: KubeObject): TargetRef | undefined {
  const entries = targetRefs.filter((ref) => refersTo(ref, object));
  return entries.find(({ labelSelector }) => !labelSelector) ?? entries[0];
}

function mayChange(spec: OverrideSpec, target: Target): boolean {
  return fitsScope(spec, target.kind) && !isExcluded(spec, target) && !foreignOwner(target);
}

export function selects(spec: OverrideSpec, target: Target): boolean {
  return spec.targetRefs.some((ref) => refersTo(ref, target.base)) && mayChange(spec, target);
}

/** The part of an effect that passes between a workload and its autoscaler. */
export function numbersOf({ replicas, minReplicas, maxReplicas, priority, onChange }: Effect): Effect {
  return { replicas, minReplicas, maxReplicas, priority, onChange };
}

/**
 * An override that selects a workload also applies its replica settings to the workload's autoscaler. The reverse is
 * not true, because admission has not checked that the override's author may patch the workload. There is one
 * exception: if a selected ScaledObject is paused at a number of replicas, its workload is held at that number, which
 * the author could set through the pause anyway.
 */
function effectOn(target: Target, { spec, effects }: CompiledOverride, snapshot: Snapshot): Effect | undefined {
  if (!mayChange(spec, target)) return undefined;
  const entryOf = (each: Target | undefined): TargetRef | undefined =>
    each && selects(spec, each) ? entryFor(spec, each.base) : undefined;
  const own = entryOf(target);
  const ofWorkload = entryOf(workloadOf(target, snapshot));
  // A workload's own values come before those that its autoscaler takes from the spec.
  if (own && (hasValues(own) || !ofWorkload || !hasValues(ofWorkload))) return effects.get(own);
  const source = ofWorkload ?? entryOf(snapshot.autoscalers.get(target.key));
  const effect = source && effects.get(source);
  if (!effect) return undefined;
  const { replicas, minReplicas, maxReplicas } = effect;
  const passesOn = ofWorkload
    ? replicas || minReplicas || maxReplicas || (replicas === 0 && isScaledObject(target.kind))
    : replicas !== undefined && replicas === subjectOf(target, snapshot).pausedAt;
  return passesOn ? numbersOf(effect) : undefined;
}

function recordedClaim(target: Target, override: Override): Claim | undefined {
  const effect = holderOf(target, override)?.effect;
  if (!effect || attempt(() => checkEffect(effect)) instanceof SpecError) return undefined;
  return { override, effect, active: true };
}

/**
 * Whether an effect matches the target's original or current values. Such an effect must count even while its override
 * is frozen, or a weaker override could briefly scale the target down.
 */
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
  // An HPA gets the same offset as its workload, so that both change at the same time.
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

/** Sorted by rising priority. An override with an invalid spec keeps its recorded effect until it ends. */
export function claimsOn(target: Target, snapshot: Snapshot, frozen: IsFrozen): Claim[] {
  return snapshot.overrides
    .flatMap((override) => claimOf(target, override, snapshot, frozen(override)) ?? [])
    .sort((one, other) => (one.effect.priority ?? 0) - (other.effect.priority ?? 0));
}
