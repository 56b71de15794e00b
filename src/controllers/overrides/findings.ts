/** Why targets do not have the values that an override asks for. */
import { fieldAt, formatPath } from '../../api/field-path.ts';
import { kindKey } from '../../api/objects.ts';
import { type Effect, namesOf, type OverrideSpec, type TargetProblem, type TargetRef } from '../../api/override.ts';
import { allValuesOf, hasValues, valuesOf } from '../../api/override-values.ts';
import { clip, someOf } from '../../api/problems.ts';
import type { ApiError } from '../../kube/api-error.ts';
import { changesBetween, isIntact } from './changes.ts';
import { type Claim, entryFor, fitsScope, foreignOwner, isExcluded, refersTo, selects } from './claims.ts';
import { applyEffect, containerPath, lacksReplicas, whyNotApplicable } from './effects.ts';
import { groupKind, isPausedInPlace, isScaledObject, scalerOf } from './scalers.ts';
import { type Snapshot, subjectOf, workloadOf } from './snapshot.ts';
import { holderOf, isReachable, type Target, type TargetKind } from './target.ts';
import type { TargetPlan } from './target-plan.ts';

export interface Finding extends TargetProblem {
  /** Whether it makes `Ready` false. */
  isBlocking: boolean;
}

export function finding(target: string, reason: Finding['reason'], message: string, isBlocking = true): Finding {
  return { target, reason, message: clip(message, 500), isBlocking };
}

export function failure(target: string, error: ApiError, restoring: boolean): Finding {
  const { message } = error;
  // An admission webhook that is down also makes a restore fail. A timeout or a rate limit does not.
  if (restoring && error.status !== 0 && error.status !== 429) return finding(target, 'RestoreFailed', message);
  return finding(target, error.transient ? 'ApiUnavailable' : 'TargetRefused', message);
}

const hasFloor = ({ minReplicas, minResources }: Effect): boolean => Boolean(minReplicas ?? minResources);

/**
 * Whether a problem with this target makes `Ready` false. It does if the override names the target or sets a minimum.
 * A selector that scales a namespace down can do without one workload.
 */
function isNeeded(spec: OverrideSpec, { base }: Target): boolean {
  const entry = entryFor(spec, base);
  return entry ? !entry.labelSelector || hasFloor(valuesOf(spec, entry)) : allValuesOf(spec).some(hasFloor);
}

function ownedMessage(target: Target): string | undefined {
  const owner = foreignOwner(target);
  if (!owner) return undefined;
  const cure = isScaledObject(owner)
    ? 'enable ScaledObject as a target kind, and target the ScaledObject instead'
    : 'patch the owner instead';
  return `is controlled by ${owner.kind} ${owner.name}, which would undo a change; ${cure}`;
}

function scopeProblem(kind: TargetKind, spec: OverrideSpec, { namespace }: Snapshot): string | undefined {
  if (fitsScope(spec, kind) && isReachable(kind, namespace)) return undefined;
  return kind.namespaced
    ? `${kind.kind} is namespaced; list it in targetRefs, not in clusterTargetRefs`
    : `${kind.kind} is cluster-scoped; list it in the clusterTargetRefs of a ClusterScheduledScaling`;
}

/** Whether the override changes the object's owner, or the workload of an HPA that KEDA owns. */
function isReachedIndirectly(target: Target, spec: OverrideSpec, snapshot: Snapshot): boolean {
  const workload = workloadOf(target, snapshot);
  if (workload) return selects(spec, workload) && snapshot.autoscalers.get(workload.key) !== target;
  const reference = foreignOwner(target);
  const owner = reference && snapshot.targets.get(`${groupKind(reference)}/${reference.name}`);
  return owner !== undefined && selects(spec, owner);
}

function refFindings(ref: TargetRef, index: number, spec: OverrideSpec, snapshot: Snapshot): Finding[] {
  const label = `targetRefs[${index}]`;
  const kind = snapshot.kinds.find((enabled) => groupKind(enabled) === groupKind(ref));
  if (!kind) {
    const enabled = snapshot.kinds.map(kindKey).join(', ');
    const message = `${kindKey(ref)} is not enabled. An operator enables a kind with \`cronresource install --target-kinds\` or the chart's values. Enabled: ${enabled}`;
    return [finding(label, 'KindNotEnabled', message)];
  }
  const problem = scopeProblem(kind, spec, snapshot);
  if (problem) return [finding(label, 'KindNotEnabled', problem)];
  if (snapshot.unreadable.has(kind)) return [];
  const missing = namesOf(ref)
    ?.map((name) => `${groupKind(ref)}/${name}`)
    .filter((key) => !snapshot.targets.has(key));
  if (missing) return missing.map((key) => finding(key, 'TargetNotFound', 'does not exist'));
  if ([...snapshot.targets.values()].some(({ base }) => refersTo(ref, base))) return [];
  const floorIsIdle =
    hasFloor(valuesOf(spec, ref)) && ![...snapshot.targets.values()].some((target) => selects(spec, target));
  return [finding(label, 'TargetNotFound', `selects no ${ref.kind}`, floorIsIdle)];
}

/**
 * Problems with the spec in this namespace: kinds that are not enabled, and targets or containers that are missing or
 * cannot be changed.
 */
export function specFindings(spec: OverrideSpec, snapshot: Snapshot): Finding[] {
  const findings = spec.targetRefs.flatMap((ref, index) => refFindings(ref, index, spec, snapshot));
  const matched = [...snapshot.targets.values()].filter(
    (target) => entryFor(spec, target.base) && fitsScope(spec, target.kind) && !isExcluded(spec, target),
  );
  for (const target of matched) {
    const owned = ownedMessage(target);
    if (owned && !isReachedIndirectly(target, spec, snapshot))
      findings.push(finding(target.key, 'TargetOwned', owned, isNeeded(spec, target)));
  }
  const inheriting = matched.filter(({ base }) => !hasValues(entryFor(spec, base) ?? {}));
  spec.minResources?.forEach(({ containerName }, index) => {
    if (inheriting.length === 0 || snapshot.unreadable.size > 0) return;
    if (inheriting.some(({ base }) => containerPath(base, containerName))) return;
    findings.push(
      finding(`minResources[${index}]`, 'NotApplicable', `no target has a container named ${containerName}`),
    );
  });
  return findings;
}

/** Why a workload's autoscaler cannot be given the override's replica settings. */
function autoscalerFinding(
  { target, subject }: TargetPlan,
  { effect }: Claim,
  spec: OverrideSpec,
  snapshot: Snapshot,
): Finding | undefined {
  const autoscaler = snapshot.autoscalers.get(target.key);
  const { replicas, minReplicas, maxReplicas } = effect;
  if (!autoscaler || !(replicas || minReplicas || maxReplicas || (replicas === 0 && subject.scaledBy === 'Keda'))) {
    return undefined;
  }
  const found = (reason: Finding['reason'], why: string): Finding =>
    finding(target.key, reason, `is scaled by ${autoscaler.key}, which ${why}`, isNeeded(spec, target));
  const owned = ownedMessage(autoscaler);
  if (owned) return found('TargetOwned', owned);
  if (isExcluded(spec, autoscaler)) return found('NotApplicable', 'is in excludeRefs');
  const isHpaIdle = minReplicas && subject.scaledBy === 'Hpa' && scalerOf(subject)?.range(target.base)[0] === 0;
  return isHpaIdle ? found('NotApplicable', 'does nothing while the workload has 0 replicas') : undefined;
}

/** Why an autoscaler ignores the bounds that the override gave it. */
function idleBounds(
  { target, subject }: TargetPlan,
  { effect }: Claim,
  spec: OverrideSpec,
  snapshot: Snapshot,
): Finding | undefined {
  const floor = effect.minReplicas ?? effect.replicas;
  if (isScaledObject(target.kind) && (floor ?? effect.maxReplicas) && isPausedInPlace(target.live)) {
    const message =
      'is paused by the annotation autoscaling.keda.sh/paused, so its bounds have no effect; remove the annotation';
    return finding(target.key, 'NotApplicable', message);
  }
  if (!floor) return undefined;
  if (isScaledObject(target.kind)) {
    const paused = (scalerOf(subject)?.range(target.live)[1] ?? 0) < floor;
    return paused
      ? finding(target.key, 'NotApplicable', 'is paused at fewer replicas than the override asks for')
      : undefined;
  }
  const workload = workloadOf(target, snapshot);
  if (!workload || selects(spec, workload) || scalerOf(subjectOf(workload, snapshot))?.range(workload.live)[0] !== 0) {
    return undefined;
  }
  const message = `does nothing while ${workload.key} has 0 replicas; add that workload to targetRefs to outrank an override that holds it at 0`;
  return finding(target.key, 'NotApplicable', message, isNeeded(spec, target));
}

function isOutranked({ desired, subject }: TargetPlan, { effect }: Claim): boolean {
  // Other effects can be applied again to test whether they still hold. A JSON patch cannot, because it is not
  // idempotent.
  const [repeatable, once] = effect.patchType === 'JSON' ? [{ ...effect, patch: undefined }, effect] : [effect];
  if (changesBetween(desired, applyEffect(desired, repeatable, subject)).length > 0) return true;
  const { base } = subject;
  const patched = once
    ? changesBetween(base, applyEffect(base, { patch: once.patch, patchType: 'JSON' }, subject))
    : [];
  return patched.some((change) => !Array.isArray(change.value) && !isIntact(desired, change));
}

/** What keeps an override from having its effect on a target that needs no write. */
export function claimFinding(
  plan: TargetPlan,
  claim: Claim,
  spec: OverrideSpec,
  snapshot: Snapshot,
): Finding | undefined {
  const { target, desired, subject, claims } = plan;
  const problem = whyNotApplicable(subject, claim.effect);
  if (problem)
    return finding(
      target.key,
      'NotApplicable',
      problem,
      isNeeded(spec, target) || lacksReplicas(subject, claim.effect),
    );
  const yielded = claim.effect.onChange === 'Yield' && holderOf(target, claim.override)?.overruled;
  if (yielded) {
    const paths = someOf(yielded.map(({ path }) => formatPath(path)));
    return finding(target.key, 'Yielded', `keeps what someone else put in ${paths}`, false);
  }
  const stronger = claims.slice(claims.indexOf(claim) + 1).filter(({ active }) => active);
  if (stronger.length > 0 && isOutranked(plan, claim)) {
    return finding(
      target.key,
      'Outranked',
      `follows ${stronger.map(({ override }) => override.name).join(', ')}`,
      false,
    );
  }
  const altered = changesBetween(target.base, desired).find(
    ({ path, value }) => typeof value === 'number' && value !== Number(fieldAt(target.live, path) ?? 0),
  );
  if (altered && /^spec\.(r|minR|maxR)eplicas$/.test(formatPath(altered.path))) {
    const message = `admission stored ${fieldAt(target.live, altered.path)} in ${formatPath(altered.path)}`;
    return finding(target.key, 'TargetRefused', `${message}, not ${altered.value}`);
  }
  return autoscalerFinding(plan, claim, spec, snapshot) ?? idleBounds(plan, claim, spec, snapshot);
}
