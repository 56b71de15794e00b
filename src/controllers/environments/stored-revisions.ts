/**
 * Finds the current revision. It is read from the children and not from the status. A revision is created only when the
 * gate allows it, so a lost or stale status write cannot undo a rollout.
 */

import { type RevisionSpec, RevisionSpecSchema } from '../../api/environment-revision.ts';
import type { KubeObject } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { conformStored } from '../../api/validation.ts';
import { instantOf } from '../../time/instants.ts';
import type { EnvironmentResource } from './compiled-schedule.ts';
import { migratedRevision } from './migrate.ts';
import { type Revision, unpack } from './revision-format.ts';

export interface StoredRevision {
  name: string;
  spec: RevisionSpec;
  takenAt: number;
}

export type LoadedRevision = StoredRevision & Revision;

/** The observed revisions that have a valid spec, latest first. */
export function storedRevisions(observed: KubeObject[], parent: EnvironmentResource): StoredRevision[] {
  const stored = observed.flatMap(({ metadata: { name }, spec: given }) => {
    const spec = attempt(() => conformStored(RevisionSpecSchema, given, 'spec'));
    if (spec instanceof SpecError) return [];
    const takenAt = Date.parse(spec.takenTime);
    // A restored parent counts its generations from 1 again, so revisions from before the restore sort last.
    const isFormer = migratedRevision(spec, parent).environmentUid !== parent.metadata.uid;
    return [{ name, spec: isFormer ? { ...spec, generation: 0 } : spec, takenAt }];
  });
  // Sort by generation first. Two hook replicas may each have created a revision without seeing the other's, and their
  // clocks may differ.
  return stored.sort(
    (a, b) => b.spec.generation - a.spec.generation || b.takenAt - a.takenAt || (a.name < b.name ? -1 : 1),
  );
}

/** The first revision in `stored` whose objects can be read. */
export function firstReadable(
  parent: EnvironmentResource,
  stored: StoredRevision[],
  wanted?: Revision,
): LoadedRevision | undefined {
  for (const revision of stored) {
    const objects = revision.name === wanted?.name ? wanted.objects : unpack(revision.spec, parent.metadata.namespace);
    if (objects) return { ...revision, objects };
  }
  return undefined;
}

/** The latest revision. Undefined if the status names a later one, which was deleted or is not in the cache yet. */
export function currentRevision(
  parent: EnvironmentResource,
  stored: StoredRevision[],
  wanted?: Revision,
): LoadedRevision | undefined {
  const { appliedRevision, appliedTime } = parent.status ?? {};
  const current = stored.filter(
    ({ name, takenAt }) => name === appliedRevision || takenAt >= (instantOf(appliedTime) ?? 0),
  );
  return firstReadable(parent, current, wanted);
}
