/**
 * Chooses the revision that the objects follow: the latest, or the last healthy one if the latest has failed. One sync
 * records the failure in the status, and a later sync rolls back, because the rollback removes the evidence of the
 * failure. The failed revision is kept, so that it is not rolled out again.
 */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { instantOf } from '../../time/instants.ts';
import { newRedeploy } from './requests.ts';
import type { Revision } from './revision-format.ts';
import { currentRevision, firstReadable, type LoadedRevision } from './stored-revisions.ts';
import type { Sync } from './sync.ts';

export interface RevisionChoice {
  /** The revision of the current spec. */
  wanted: Revision | undefined;
  /** The latest revision that the gate let through. */
  current: LoadedRevision | undefined;
  /** The last revision at which all objects were healthy. */
  healthy: LoadedRevision | undefined;
  /** The revision that the objects are reconciled to: `healthy` during a rollback, and otherwise the latest. */
  followed: LoadedRevision | undefined;
  failed: EnvironmentStatus['failedRevision'];
}

export function chooseRevisions({ parent, stored }: Sync, wanted?: Revision, rollback = true): RevisionChoice {
  const { healthyRevision, appliedRevision, failedRevision: failed } = parent.status ?? {};
  const current = currentRevision(parent, stored, wanted);
  const named = (name?: string): typeof stored => stored.filter((revision) => revision.name === name);
  const healthy = current?.name === healthyRevision ? current : firstReadable(parent, named(healthyRevision), wanted);
  const withoutRollback = { wanted, current, healthy, followed: current, failed: undefined };
  if (!failed || (!healthy && current?.name === appliedRevision && current !== undefined)) return withoutRollback;
  const isSuperseded = current && current !== healthy && current.takenAt !== instantOf(failed.takenTime);
  if (isSuperseded || (failed.abandoned && current && named(failed.name).length === 0)) return withoutRollback;
  const abandoned =
    failed.abandoned || !rollback || wanted?.name === healthyRevision || newRedeploy(parent) !== undefined;
  return { wanted, current, healthy, followed: healthy, failed: { ...failed, abandoned: abandoned || undefined } };
}

/** `status.failedRevision`. Setting it starts a rollback, so it is set only if another revision has been healthy. */
export function failureOf(
  { current, healthy, failed }: RevisionChoice,
  message: string | undefined,
): RevisionChoice['failed'] {
  if (failed || !message || !current || !healthy || current === healthy) return failed;
  return { name: current.name, takenTime: current.spec.takenTime, message };
}
