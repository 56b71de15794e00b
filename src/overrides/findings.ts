/** Why targets do not have the values that an override asks for. */
import { fieldAt, formatPath } from '../api/field-path.ts';
import { kindKey } from '../api/objects.ts';
import { namesOf, type OverrideSpec, type TargetProblem, type TargetRef } from '../api/override.ts';
import { clip } from '../api/problems.ts';
import type { ApiError } from './api.ts';
import { changesBetween } from './changes.ts';
import { type Claim, foreignOwner, isExcluded, refersTo, selects } from './claims.ts';
import { applyEffect, containerPath, misfit, replicasOf } from './effects.ts';
import { groupKind, type Scene, type Target } from './scene.ts';
import type { TargetPlan } from './target-plan.ts';

export interface Finding extends TargetProblem {
  /** Whether it makes `Ready` false. */
  grave: boolean;
}

export function finding(target: string, reason: Finding['reason'], message: string, grave = true): Finding {
  return { target, reason, message: clip(message, 500), grave };
}

export function failure(target: string, error: ApiError): Finding {
  // Of a patch that it cannot decode, the API server quotes the whole target, which may be a Secret, before the cause.
  const message = error.message.replace(/^.*?patch: Invalid value: ".*[}\]]": /s, '');
  return finding(target, error.transient ? 'ApiUnavailable' : 'TargetRefused', message);
}

const hasFloor = (spec: OverrideSpec): boolean => Boolean(spec.minReplicas ?? spec.minResources);

/** Those who name an object, or set a floor, count on it; those who put a namespace to sleep can spare one. */
function isNeeded(spec: OverrideSpec, { base }: Target): boolean {
  return hasFloor(spec) || spec.targetRefs.some((ref) => !ref.labelSelector && refersTo(ref, base));
}

function ownedMessage(target: Target): string | undefined {
  const owner = foreignOwner(target);
  return owner && `is controlled by ${owner.kind} ${owner.name}, which would undo a change; use a patch on that`;
}

function refFindings(ref: TargetRef, index: number, spec: OverrideSpec, scene: Scene): Finding[] {
  const label = `targetRefs[${index}]`;
  const kind = scene.kinds.find((enabled) => groupKind(enabled) === groupKind(ref));
  if (!kind) {
    const enabled = scene.kinds.map(kindKey).join(', ');
    const message = `${kindKey(ref)} is not enabled; --target-kinds of serve-overrides has ${enabled}`;
    return [finding(label, 'KindNotEnabled', message)];
  }
  if (scene.unreadable.has(kind)) return [];
  const missing = namesOf(ref)
    ?.map((name) => `${groupKind(ref)}/${name}`)
    .filter((key) => !scene.targets.has(key));
  if (missing) return missing.map((key) => finding(key, 'TargetNotFound', 'does not exist'));
  if ([...scene.targets.values()].some(({ base }) => refersTo(ref, base))) return [];
  const floorIsIdle = hasFloor(spec) && ![...scene.targets.values()].some((target) => selects(spec, target));
  return [finding(label, 'TargetNotFound', `selects no ${ref.kind}`, floorIsIdle)];
}

/** What the spec asks for and the namespace does not offer. */
export function specFindings(spec: OverrideSpec, scene: Scene): Finding[] {
  const findings = spec.targetRefs.flatMap((ref, index) => refFindings(ref, index, spec, scene));
  const matched = [...scene.targets.values()].filter(
    (target) => spec.targetRefs.some((ref) => refersTo(ref, target.base)) && !isExcluded(spec, target),
  );
  for (const target of matched) {
    const owned = ownedMessage(target);
    if (owned) findings.push(finding(target.key, 'TargetOwned', owned, isNeeded(spec, target)));
  }
  spec.minResources?.forEach(({ containerName }, index) => {
    if (matched.length === 0 || scene.unreadable.size > 0) return;
    if (matched.some(({ base }) => containerPath(base, containerName))) return;
    findings.push(
      finding(`minResources[${index}]`, 'NotApplicable', `no target has a container named ${containerName}`),
    );
  });
  return findings;
}

/** Why the HPA of a workload does not give it its floor. */
function autoscalerFinding({ key, base }: Target, autoscaler: Target, spec: OverrideSpec): Finding | undefined {
  const owned = ownedMessage(autoscaler);
  const scaledBy = `is scaled by ${autoscaler.key}, which`;
  if (owned) return finding(key, 'TargetOwned', `${scaledBy} ${owned}`);
  if (isExcluded(spec, autoscaler)) return finding(key, 'NotApplicable', `${scaledBy} is in excludeRefs`);
  return replicasOf(base) === 0
    ? finding(key, 'NotApplicable', `${scaledBy} rests while it has 0 replicas`)
    : undefined;
}

/** What keeps an override from having its effect on a target that needs no write. */
export function claimFinding(plan: TargetPlan, claim: Claim, spec: OverrideSpec, scene: Scene): Finding | undefined {
  const { target, desired, subject, claims } = plan;
  const unfit = misfit(target.base, claim.effect);
  if (unfit) return finding(target.key, 'NotApplicable', unfit, isNeeded(spec, target));
  if (changesBetween(desired, applyEffect(desired, claim.effect, subject)).length > 0) {
    const stronger = claims.slice(claims.indexOf(claim) + 1).filter(({ active }) => active);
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
  const autoscaler = claim.effect.minReplicas && scene.autoscalers.get(target.key);
  return autoscaler ? autoscalerFinding(target, autoscaler, spec) : undefined;
}
