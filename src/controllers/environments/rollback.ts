/**
 * Which revision the objects follow: the held one, or the last healthy one if that has failed. The failure is
 * recorded first and acted on once it is read back, because going back removes the signs of it. The failed revision
 * stays, so that the gate does not let it through again.
 */
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import { instantOf } from '../../time/instants.ts';
import { newRedeploy } from './requests.ts';
import type { Revision } from './revision-format.ts';
import { firstSound, type HeldRevision, heldRevision } from './revisions.ts';
import type { Sync } from './sync.ts';

export interface Course {
  /** That of the present spec. */
  wanted: Revision | undefined;
  /** The latest that the gate let through. */
  held: HeldRevision | undefined;
  healthy: HeldRevision | undefined;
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

/** The record of a failure, which starts a rollback if the revision has never been healthy and another has. */
export function failureOf({ held, healthy, failed }: Course, message: string | undefined): Course['failed'] {
  if (failed || !message || !held || !healthy || held === healthy) return failed;
  return { name: held.name, takenTime: held.spec.takenTime, message };
}
