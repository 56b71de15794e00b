/** What one object should look like, given every override that affects it. */
import { isDeepStrictEqual } from 'node:util';
import { type FieldPath, fieldAt, formatPath, isWithin, withField } from '../../api/field-path.ts';
import { canonicalJson, digest } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import { type Change, type Holder, labelOf, OVERRIDDEN_LABEL, type OverrideRecord } from '../../api/override-record.ts';
import type { ApiError } from '../../kube/api-error.ts';
import { MINUTE, SECOND } from '../../time/instants.ts';
import { changesBetween, isIntact, sameValue, undo } from './changes.ts';
import { type Claim, claimsOn, type IsFrozen } from './claims.ts';
import { applyEffect } from './effects.ts';
import { managersOf, RECORD_PATH } from './field-managers.ts';
import { withoutDriftDetection } from './flux.ts';
import { overridesWithOutdatedCopy } from './record-copy.ts';
import { podsBefore } from './released.ts';
import { deletesClaims, isRetained, sameOrdinals, WHEN_SCALED } from './retention.ts';
import { groupKind, isAutoscaler, isScaledObject, STATEFUL_SET, type Subject, scalerOf } from './scalers.ts';
import { mostPods, type Snapshot, subjectOf, workloadOf } from './snapshot.ts';
import { holderOf, scaledKey, type Target, withoutMarks } from './target.ts';

/**
 * When someone else changes an overridden field, the override is reapplied at once the first few times. Two
 * controllers that undo each other at full speed would restart Pods without end, so after that the pause doubles each
 * time. It resets when the field is left alone.
 */
const REAPPLY_BACKOFF = { freeRounds: 5, firstPause: 2 * SECOND, longestPause: MINUTE, resetAfter: 2 * MINUTE };

/** After this many rounds the pause is at its longest, and the target has the other side's values most of the time. */
const ROUNDS_UNTIL_REPORTED = 10;

/** If another controller keeps undoing an override: when that stops being reported, unless it happens again. */
export function contestedUntil({ record }: Target): number | undefined {
  const { time = '', count = 0 } = record?.contested ?? {};
  return count >= ROUNDS_UNTIL_REPORTED ? Date.parse(time) + REAPPLY_BACKOFF.resetAfter : undefined;
}

export type Write =
  | {
      action: 'Overridden' | 'Reapplied' | 'Restored';
      /** Without the record. */
      object: KubeObject;
      /** Without managers. One with no holders is stored only if a handover is to follow. */
      record: OverrideRecord;
      /** The changes whose fields must still be returned to their previous managers. */
      owed: Change[];
      /** Whether only the API server can say what will be stored, so that the record needs a dry run. */
      needsDryRun: boolean;
    }
  | { action: 'HandedBack' };

export interface TargetPlan {
  target: Target;
  subject: Subject;
  frozen: IsFrozen;
  claims: Claim[];
  /** The overrides that the record is to name. */
  holders: Holder[];
  desired: KubeObject;
  write?: Write;
  /** While we back off: when the override is next reapplied. */
  reapplyAt?: number;
  /** A failed read that makes it impossible to plan this object. */
  blockedBy?: ApiError;
  /** For a StatefulSet: no override scales it any more, but `whenScaled: Delete` could still delete a claim. */
  awaitsScaleDown?: boolean;
  /** For an autoscaler: its write is withheld, because its StatefulSet is not yet known to keep its claims. */
  awaitsRetain?: boolean;
}

/** Replica settings go either to a workload or to its autoscaler, and both must be readable to decide which. */
function blockingReadError(target: Target, claims: Claim[], snapshot: Snapshot): ApiError | undefined {
  const workload = scaledKey(target);
  const staying = (target.record?.holders ?? []).filter(({ name }) =>
    snapshot.overrides.some((override) => override.name === name && override.endedAt === undefined),
  );
  const effects = [...claims, ...staying].map(({ effect }) => effect);
  const bounded = effects.some(({ minReplicas, maxReplicas }) => minReplicas ?? maxReplicas);
  const exact = effects.some(({ replicas }) => replicas !== undefined);
  for (const [kind, error] of snapshot.unreadable) {
    if (workload ? effects.length > 0 && workload.startsWith(`${groupKind(kind)}/`) : bounded && isAutoscaler(kind)) {
      return error;
    }
    // A 403 for ScaledObjects is permanent, and must not prevent every workload from being scaled down.
    if (!workload && exact && isScaledObject(kind) && error.transient) return error;
  }
  return undefined;
}

/** A holder's `overruled`, with what has happened since the record was written. */
function overruledOf({ theirs }: Target, holder: Holder | undefined, onChange = 'Adopt'): Change[] {
  if (!holder || onChange === 'Adopt') return [];
  const { overruled = [] } = holder;
  return [
    ...overruled,
    ...theirs.filter(({ path }) => !overruled.some((first) => isDeepStrictEqual(first.path, path))),
  ];
}

function applyHolder(object: KubeObject, { effect, overruled = [] }: Holder, subject: Subject): KubeObject {
  const result = applyEffect(object, effect, subject);
  if (effect.onChange !== 'Yield') return result;
  return undo(
    result,
    overruled.map((change) => ({ ...change, original: fieldAt(object, change.path) })),
  );
}

/** Revert and Yield must notice a change of the replicas even where those were as asked to begin with. */
function watchedPaths(holders: Holder[], subject: Subject): FieldPath[] {
  const watches = holders.some(
    ({ effect }) => effect.replicas !== undefined && (effect.onChange ?? 'Adopt') !== 'Adopt',
  );
  return (watches && !subject.scaledBy && scalerOf(subject)?.paths) || [];
}

/** The record's fields, for an object that is stored as `stored`. */
export function fieldsOf({ base, ...subject }: Subject, holders: Holder[], stored: KubeObject): Change[] {
  const changes = changesBetween(base, stored);
  const unchanged = watchedPaths(holders, { base, ...subject }).filter(
    (path) => !changes.some((change) => isWithin(path, change.path)),
  );
  return [
    ...changes,
    ...unchanged.map((path) => ({ path, original: fieldAt(base, path), value: fieldAt(base, path) })),
  ];
}

function contest(
  { live, record }: Target,
  { path }: Change,
  now: number,
): { contested: OverrideRecord['contested']; dueAt: number } {
  const last = record?.contested ? Date.parse(record.contested.time) : Number.NEGATIVE_INFINITY;
  const rounds = now - last < REAPPLY_BACKOFF.resetAfter ? (record?.contested?.count ?? 1) : 0;
  const pause = Math.min(
    REAPPLY_BACKOFF.firstPause * 2 ** (rounds - REAPPLY_BACKOFF.freeRounds),
    REAPPLY_BACKOFF.longestPause,
  );
  const manager = managersOf(live, path, true)[0]?.manager;
  return {
    contested: { time: new Date(now).toISOString(), field: formatPath(path), manager, count: rounds + 1 },
    dueAt: rounds < REAPPLY_BACKOFF.freeRounds ? now : last + pause,
  };
}

function decide(plan: TargetPlan, owed: Change[], snapshot: Snapshot): Pick<TargetPlan, 'write' | 'reapplyAt'> {
  const { target, subject, holders, desired } = plan;
  const { live, record, theirs } = target;
  const { base } = subject;
  const label = live.metadata.labels?.[OVERRIDDEN_LABEL];
  const blank = { kind: live.kind, name: live.metadata.name, holders: [], fields: [], asked: '' };
  const fields = fieldsOf(subject, holders, desired);
  // Overrides whose effects cancel out are recorded too, because either may later need its recorded effect.
  const needsRecord = ({ effect, overruled }: Holder): boolean =>
    overruled !== undefined || changesBetween(base, applyEffect(base, effect, subject)).length > 0;
  if (fields.length === 0 && !holders.some(needsRecord)) {
    if (!record && label === undefined) return {};
    // The handover removes the record. It waits for these overrides, whose next status write triggers another sync.
    const awaited = overridesWithOutdatedCopy(snapshot.overrides, target, base).map(({ name }) => name);
    if (record?.handover && record.holders.length === 0) {
      return awaited.length > 0 ? {} : { write: { action: 'HandedBack' } };
    }
    const handover = awaited.length > 0 ? { to: [], from: awaited } : undefined;
    return { write: { action: 'Restored', object: base, record: { ...blank, handover }, owed, needsDryRun: false } };
  }

  const pods = record?.pods ?? podsBefore(target, snapshot);
  const next: OverrideRecord = { ...blank, holders, fields, asked: digest(fields), pods, contested: record?.contested };
  const drifted = record?.fields.filter((change) => theirs.includes(change) || !isIntact(live, change)) ?? [];
  if (record?.asked === next.asked && drifted.length === 0 && !target.unmarked) {
    if (canonicalJson(holders) === canonicalJson(record.holders) && label === labelOf(record)) {
      return record.handover ? { write: { action: 'HandedBack' } } : {};
    }
    const kept = { ...next, fields: record.fields };
    return { write: { action: 'Overridden', object: withoutMarks(live), record: kept, owed, needsDryRun: false } };
  }

  const write = { object: desired, record: next, owed, needsDryRun: holders.some(({ effect }) => effect.patch) };
  const undone = drifted.find(({ path }) => !sameValue(path, fieldAt(live, path), fieldAt(desired, path)));
  const disputed = undone ?? (target.unmarked && { path: RECORD_PATH });
  if (!disputed) return { write: { action: 'Overridden', ...write } };
  const { contested, dueAt } = contest(target, disputed, snapshot.now);
  const asks = (each: Holder[] = []): string => canonicalJson(each.map(({ uid, effect }) => [uid, effect]));
  // If someone has set `whenScaled: Delete` again, an autoscaler could scale the StatefulSet down during the pause.
  const mayPause = !(subject.scaledBy && deletesClaims(live) && !deletesClaims(desired));
  if (mayPause && snapshot.now < dueAt && asks(holders) === asks(record?.holders)) return { reapplyAt: dueAt };
  return { write: { action: 'Reapplied', ...write, record: { ...next, contested } } };
}

/**
 * Adds `whenScaled: Retain` to the plan of a StatefulSet while an override scales it or changes its autoscaler, and
 * afterwards until it has scaled down. An override that has nothing else on the StatefulSet is recorded with no effect.
 */
function withClaimsRetained(plan: TargetPlan, snapshot: Snapshot): TargetPlan {
  const { target, subject, desired, frozen } = plan;
  if (!deletesClaims(subject.base) || !deletesClaims(desired)) return plan;
  const autoscaler = snapshot.autoscalers.get(target.key);
  const next = autoscaler && planTarget(autoscaler, snapshot, frozen);
  const autoscalerHolders = next && changesBetween(next.subject.base, next.desired).length > 0 ? next.holders : [];
  const leaving = autoscaler?.ours.length ? (autoscaler.record?.holders ?? []) : [];
  const isScaled = autoscalerHolders.length > 0 || !sameOrdinals(desired, subject.base);
  const exceedsBounds =
    autoscaler && mostPods(target, target.live, snapshot) > mostPods(autoscaler, autoscaler.live, snapshot);
  const isScalingDown =
    leaving.length > 0 ||
    !sameOrdinals(desired, target.live) ||
    (isRetained(target) && (exceedsBounds || !snapshot.scaledDown.has(target)));
  if (!isScaled && !isScalingDown) return plan;

  const causes = isScaled ? autoscalerHolders : [...leaving, ...(target.record?.holders ?? [])];
  const others = new Map(causes.map(({ name, uid }): [string, Holder] => [name, { name, uid, effect: {} }]));
  for (const { name } of plan.holders) others.delete(name);
  const holders = [...others.values(), ...plan.holders];
  return { ...plan, holders, desired: withField(desired, WHEN_SCALED, 'Retain'), awaitsScaleDown: !isScaled };
}

/** Whether the plan lowers the upper bound of an autoscaler whose StatefulSet might then delete claims. */
function endangersClaims({ target, desired }: TargetPlan, snapshot: Snapshot): boolean {
  if (!scaledKey(target)?.startsWith(`${STATEFUL_SET}/`)) return false;
  if (mostPods(target, desired, snapshot) >= mostPods(target, target.live, snapshot)) return false;
  const workload = workloadOf(target, snapshot);
  if (workload) return deletesClaims(workload.live) && deletesClaims(workload.base);
  const isReadable = snapshot.kinds.some((kind) => groupKind(kind) === STATEFUL_SET && !snapshot.unreadable.has(kind));
  // Without the right to read StatefulSets, an autoscaler must still get its own bounds back.
  return !isReadable && mostPods(target, desired, snapshot) < mostPods(target, target.base, snapshot);
}

export function planTarget(target: Target, snapshot: Snapshot, frozen: IsFrozen): TargetPlan {
  const claims = claimsOn(target, snapshot, frozen);
  const holders = claims
    .filter(({ active }) => active)
    .map(({ override: { name, uid }, effect }): Holder => {
      const overruled = overruledOf(target, holderOf(target, { name }), effect.onChange);
      return { name, uid, effect, overruled: overruled.length > 0 ? overruled : undefined };
    });
  const reverted = (target.record?.holders ?? [])
    .filter(({ name, effect }) => effect.onChange === 'Revert' && !holders.some((holder) => holder.name === name))
    .flatMap((holder) => overruledOf(target, holder, 'Revert'));
  const subject = { ...subjectOf(target, snapshot), base: undo(target.base, reverted) };
  const desired = holders.reduce((object, holder) => applyHolder(object, holder, subject), subject.base);
  const blockedBy = blockingReadError(target, claims, snapshot);
  const retained = withClaimsRetained({ target, subject, frozen, claims, holders, desired, blockedBy }, snapshot);
  const plan = { ...retained, desired: withoutDriftDetection(retained.desired, subject.base) };
  if (target.damage || blockedBy) return plan;
  if (endangersClaims(plan, snapshot)) return { ...plan, awaitsRetain: true };
  const owed = [
    ...target.ours.filter(({ path }) => !reverted.some((first) => isWithin(path, first.path))),
    ...reverted,
  ];
  return { ...plan, ...decide(plan, owed, snapshot) };
}
