/**
 * Which revision is in force. That is read from the children, not from status: a revision exists only because the
 * gate let it be taken, so a status write that is lost or stale cannot undo a rollout.
 */
import { type RevisionSpec, RevisionSpecSchema } from '../api/environment-revision.ts';
import { type KubeObject, stubOf } from '../api/objects.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { conformStored } from '../api/validation.ts';
import { instantOf } from './clock.ts';
import type { EnvironmentResource } from './compile.ts';
import { type Revision, revisionChild, unpack } from './revision-format.ts';

export interface StoredRevision {
  name: string;
  spec: RevisionSpec;
  takenAt: number;
}

export type HeldRevision = StoredRevision & Revision;

/** The well-formed ones among observed revisions, latest first. */
export function storedRevisions(observed: KubeObject[]): StoredRevision[] {
  const stored = observed.flatMap(({ metadata: { name }, spec: given }) => {
    const spec = attempt(() => conformStored(RevisionSpecSchema, given, 'spec'));
    return spec instanceof SpecError ? [] : [{ name, spec, takenAt: Date.parse(spec.takenTime) }];
  });
  // Two that were taken out of sight of each other have their times from different clocks.
  return stored.sort(
    (a, b) => b.spec.generation - a.spec.generation || b.takenAt - a.takenAt || (a.name < b.name ? -1 : 1),
  );
}

/** The latest revision, unless status names a later one: that one is lost, or not yet in this request. */
export function heldRevision(
  parent: EnvironmentResource,
  stored: StoredRevision[],
  wanted?: Revision,
): HeldRevision | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  for (const revision of stored) {
    if (revision.name !== appliedRevision && revision.takenAt < (instantOf(appliedTime) ?? 0)) continue;
    const objects = revision.name === wanted?.name ? wanted.objects : unpack(revision.spec, parent.metadata.namespace);
    if (objects) return { ...revision, objects };
  }
  return undefined;
}

export interface RevisionRequest {
  parent: EnvironmentResource;
  observed: KubeObject[];
  held: HeldRevision | undefined;
  wanted: Revision | undefined;
  gateOpen: boolean;
  now: number;
}

/** When the wanted revision counts as taken, if it may be. */
function takingTime({ parent, held, wanted, gateOpen, now }: RevisionRequest): number | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  if (!wanted || wanted.name === held?.name) return undefined;
  // Someone deleted the revision, and it can be made again just as it was.
  if (!held && wanted.name === appliedRevision) return instantOf(appliedTime) ?? now;
  // A parent from a stale cache would take its old spec for an edit.
  if (!gateOpen || (parent.metadata.generation ?? 1) < (held?.spec.generation ?? 1)) return undefined;
  return Math.max(Math.floor(now), (held?.takenAt ?? instantOf(appliedTime) ?? 0) + 1);
}

/** The revisions to keep and to create, and whether the wanted one is on its way. */
export function planRevisions(request: RevisionRequest): { children: KubeObject[]; taking: boolean } {
  const { parent, observed, held, wanted } = request;
  // The one before stays until status names the new one.
  const needed = held ? [held.name, parent.status?.appliedRevision] : [];
  const children = observed.filter(({ metadata }) => needed.includes(metadata.name)).map(stubOf);
  const takenAt = takingTime(request);
  if (takenAt === undefined || !wanted) return { children, taking: false };
  // After a quick revert an earlier revision has the name. It goes first, since revisions cannot be edited.
  const isNameFree = !observed.some(({ metadata }) => metadata.name === wanted.name);
  if (isNameFree) children.push(revisionChild(wanted, parent, takenAt));
  return { children, taking: true };
}
