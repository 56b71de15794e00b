import { type KubeObject, stubOf } from '../../api/objects.ts';
import { instantOf } from '../../time/instants.ts';
import { revisionChild } from './revision-format.ts';
import type { RevisionChoice } from './rollback.ts';
import type { Sync } from './sync.ts';

/** The `takenTime` with which to create the wanted revision. Undefined if it must not be created now. */
function takenTimeOf(
  { parent, now }: Sync,
  { current, wanted }: RevisionChoice,
  gateOpen: boolean,
): number | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  if (!wanted || wanted.name === current?.name) return undefined;
  // Someone deleted the applied revision. The spec is unchanged, so the same revision can be created again.
  if (!current && wanted.name === appliedRevision) return instantOf(appliedTime) ?? now;
  // A stale cache may send an older generation of the parent. Its spec must not be mistaken for a new edit.
  if (!gateOpen || (parent.metadata.generation ?? 1) < (current?.spec.generation ?? 1)) return undefined;
  return Math.max(Math.floor(now), (current?.takenAt ?? instantOf(appliedTime) ?? 0) + 1);
}

/**
 * The revisions to keep or create. `awaitedRevision` is the new revision that is awaited. `isInstall` says whether it belongs to
 * the first rollout. `abandoned` names a failed revision to delete.
 */
export function planRevisions(
  sync: Sync,
  choice: RevisionChoice,
  gateOpen: boolean,
  isInstall: boolean,
  abandoned?: string,
): { children: KubeObject[]; awaitedRevision?: KubeObject } {
  const [{ parent, revisions: observed }, { current, wanted }] = [sync, choice];
  const { appliedRevision, healthyRevision } = parent.status ?? {};
  const takenAt = takenTimeOf(sync, choice, gateOpen);
  const needed = [
    current?.name === abandoned ? undefined : current?.name,
    // The previous revision stays until the status names the new one.
    current && appliedRevision,
    takenAt !== undefined && wanted?.name === healthyRevision ? undefined : healthyRevision,
  ];
  const children = observed.filter(({ metadata }) => needed.includes(metadata.name)).map(stubOf);
  if (takenAt === undefined || !wanted) return { children };
  // After a quick revert, an earlier revision still has this name. Revisions cannot be edited, so that one is deleted
  // first.
  const isNameFree = !observed.some(({ metadata }) => metadata.name === wanted.name);
  const awaitedRevision = revisionChild(wanted, parent, takenAt, isInstall);
  return { children: isNameFree ? [...children, awaitedRevision] : children, awaitedRevision };
}
