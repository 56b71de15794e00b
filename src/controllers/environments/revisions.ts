/**
 * Which revision is in force. That is read from the children, not from status: a revision exists only because the
 * gate let it be taken, so a status write that is lost or stale cannot undo a rollout.
 */

import { type RevisionSpec, RevisionSpecSchema } from '../../api/environment-revision.ts';
import { type KubeObject, stubOf } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { conformStored } from '../../api/validation.ts';
import { instantOf } from '../../time/instants.ts';
import type { EnvironmentResource } from './compile.ts';
import { type Revision, revisionChild, unpack } from './revision-format.ts';
import type { Course } from './rollback.ts';
import type { Sync } from './sync.ts';

export interface StoredRevision {
  name: string;
  spec: RevisionSpec;
  takenAt: number;
}

export type HeldRevision = StoredRevision & Revision;

/** The well-formed ones among observed revisions, latest first. */
export function storedRevisions(observed: KubeObject[], parent: EnvironmentResource): StoredRevision[] {
  const createdAt = Date.parse(parent.metadata.creationTimestamp);
  const stored = observed.flatMap(({ metadata: { name }, spec: given }) => {
    const spec = attempt(() => conformStored(RevisionSpecSchema, given, 'spec'));
    if (spec instanceof SpecError) return [];
    const takenAt = Date.parse(spec.takenTime);
    // A restored parent counts its generations from 1 again. 0.1.0 did not record the UID.
    const isFormer = spec.environmentUid ? spec.environmentUid !== parent.metadata.uid : takenAt < createdAt;
    return [{ name, spec: isFormer ? { ...spec, generation: 0 } : spec, takenAt }];
  });
  // Two that were taken out of sight of each other have their times from different clocks.
  return stored.sort(
    (a, b) => b.spec.generation - a.spec.generation || b.takenAt - a.takenAt || (a.name < b.name ? -1 : 1),
  );
}

/** The first of `stored` that can be read. */
export function firstSound(
  parent: EnvironmentResource,
  stored: StoredRevision[],
  wanted?: Revision,
): HeldRevision | undefined {
  for (const revision of stored) {
    const objects = revision.name === wanted?.name ? wanted.objects : unpack(revision.spec, parent.metadata.namespace);
    if (objects) return { ...revision, objects };
  }
  return undefined;
}

/** The latest revision, unless status names a later one: that one is lost, or not yet in this request. */
export function heldRevision(
  parent: EnvironmentResource,
  stored: StoredRevision[],
  wanted?: Revision,
): HeldRevision | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  const current = stored.filter(
    ({ name, takenAt }) => name === appliedRevision || takenAt >= (instantOf(appliedTime) ?? 0),
  );
  return firstSound(parent, current, wanted);
}

/** When the wanted revision counts as taken, if it may be. */
function takingTime({ parent, now }: Sync, { held, wanted }: Course, gateOpen: boolean): number | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  if (!wanted || wanted.name === held?.name) return undefined;
  // Someone deleted the revision, and it can be made again just as it was.
  if (!held && wanted.name === appliedRevision) return instantOf(appliedTime) ?? now;
  // A parent from a stale cache would take its old spec for an edit.
  if (!gateOpen || (parent.metadata.generation ?? 1) < (held?.spec.generation ?? 1)) return undefined;
  return Math.max(Math.floor(now), (held?.takenAt ?? instantOf(appliedTime) ?? 0) + 1);
}

/** The revisions to keep and to create, and the wanted one if it is on its way. `abandoned` has failed, and goes. */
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
    // The one before stays until status names the new one.
    held && appliedRevision,
    takenAt !== undefined && wanted?.name === healthyRevision ? undefined : healthyRevision,
  ];
  const children = observed.filter(({ metadata }) => needed.includes(metadata.name)).map(stubOf);
  if (takenAt === undefined || !wanted) return { children };
  // After a quick revert an earlier revision has the name. It goes first, since revisions cannot be edited.
  const isNameFree = !observed.some(({ metadata }) => metadata.name === wanted.name);
  const taking = revisionChild(wanted, parent, takenAt);
  return { children: isNameFree ? [...children, taking] : children, taking };
}
