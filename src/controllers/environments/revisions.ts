import { type KubeObject, stubOf } from '../../api/objects.ts';
import { instantOf } from '../../time/instants.ts';
import { revisionChild } from './revision-format.ts';
import type { Course } from './rollback.ts';
import type { Sync } from './sync.ts';

/** The `takenTime` with which to create the wanted revision. Undefined if it must not be created now. */
function takingTime({ parent, now }: Sync, { held, wanted }: Course, gateOpen: boolean): number | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  if (!wanted || wanted.name === held?.name) return undefined;
  // Someone deleted the applied revision. The spec is unchanged, so the same revision can be created again.
  if (!held && wanted.name === appliedRevision) return instantOf(appliedTime) ?? now;
  // A stale cache may send an older generation of the parent. Its spec must not be mistaken for a new edit.
  if (!gateOpen || (parent.metadata.generation ?? 1) < (held?.spec.generation ?? 1)) return undefined;
  return Math.max(Math.floor(now), (held?.takenAt ?? instantOf(appliedTime) ?? 0) + 1);
}

/**
 * The revisions to keep or create. `taking` is the new revision that is awaited. `abandoned` names a failed revision to
 * delete.
 */
export function planRevisions(
  sync: Sync,
  course: Course,
  gateOpen: boolean,
  abandoned?: string,
): { children: KubeObject[]; taking?: KubeObject } {
  const [{ parent, revisions: observed }, { held, wanted }] = [sync, course];
  const { appliedRevision, healthyRevision } = parent.status ?? {};
  const takenAt = takingTime(sync, course, gateOpen);
  const needed = [
    held?.name === abandoned ? undefined : held?.name,
    // The previous revision stays until the status names the new one.
    held && appliedRevision,
    takenAt !== undefined && wanted?.name === healthyRevision ? undefined : healthyRevision,
  ];
  const children = observed.filter(({ metadata }) => needed.includes(metadata.name)).map(stubOf);
  if (takenAt === undefined || !wanted) return { children };
  // After a quick revert, an earlier revision still has this name. Revisions cannot be edited, so that one is deleted
  // first.
  const isNameFree = !observed.some(({ metadata }) => metadata.name === wanted.name);
  const taking = revisionChild(wanted, parent, takenAt);
  return { children: isNameFree ? [...children, taking] : children, taking };
}
