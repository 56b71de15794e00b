/**
 * Chooses the revision that the objects follow: the latest, or the last healthy one if the latest has failed. One sync
 * records the failure in the status, and a later sync rolls back, because the rollback removes the evidence of the
 * failure. The failed revision is kept, so that it is not rolled out again.
 */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { instantOf } from '../../time/instants.ts';
import { newRedeploy } from './requests.ts';
import type { Revision } from './revision-format.ts';
import { firstSound, type HeldRevision, heldRevision } from './stored-revisions.ts';
import type { Sync } from './sync.ts';

export interface Course {
  /** The revision of the current spec. */
  wanted: Revision | undefined;
  /** The latest revision that the gate let through. */
  held: HeldRevision | undefined;
  /** The last revision at which all objects were healthy. */
  healthy: HeldRevision | undefined;
  /** The revision that the objects are reconciled to: `healthy` during a rollback, and otherwise the latest. */
  followed: HeldRevision | undefined;
  failed: EnvironmentStatus['failedRevision'];
}

export function courseOf({ parent, stored }: Sync, wanted?: Revision, rollback = true): Course {
  const { healthyRevision, appliedRevision, failedRevision: failed } = parent.status ?? {};
  const held = heldRevision(parent, stored, wanted);
  const named = (name?: string): typeof stored => stored.filter((revision) => revision.name === name);
  const healthy = held?.name === healthyRevision ? held : firstSound(parent, named(healthyRevision), wanted);
  const onward = { wanted, held, healthy, followed: held, failed: undefined };
  if (!failed || (!healthy && held?.name === appliedRevision && held !== undefined)) return onward;
  const isSuperseded = held && held !== healthy && held.takenAt !== instantOf(failed.takenTime);
  if (isSuperseded || (failed.abandoned && held && named(failed.name).length === 0)) return onward;
  const abandoned =
    failed.abandoned || !rollback || wanted?.name === healthyRevision || newRedeploy(parent) !== undefined;
  return { wanted, held, healthy, followed: healthy, failed: { ...failed, abandoned: abandoned || undefined } };
}

/** `status.failedRevision`. Setting it starts a rollback, so it is set only if another revision has been healthy. */
export function failureOf({ held, healthy, failed }: Course, message: string | undefined): Course['failed'] {
  if (failed || !message || !held || !healthy || held === healthy) return failed;
  return { name: held.name, takenTime: held.spec.takenTime, message };
}
