/**
 * After restoring its targets, a deleted override keeps its finalizer while their Pods start, so that its
 * ScheduledScaling can report whether they did. It goes at once if the schedule is deleted, its next window has begun,
 * or we are being uninstalled.
 */
import type { ChildKind } from '../../api/child-kinds.ts';
import { fieldAt } from '../../api/field-path.ts';
import { API_VERSION } from '../../api/objects.ts';
import { ApiError } from '../../kube/api-error.ts';
import { DAY, SECOND } from '../../time/instants.ts';
import type { OverrideApi } from './api.ts';
import { CONTROLLER_KIND, SCHEDULES_CONTROLLER } from './ending.ts';
import { type Override, scheduleOf } from './snapshot.ts';

const SCHEDULE_KIND: ChildKind = {
  apiVersion: API_VERSION,
  kind: 'ScheduledScaling',
  plural: 'scheduledscalings',
  namespaced: true,
};

/**
 * Metacontroller deletes the override first, and then writes the schedule's status. For a moment, therefore, the
 * schedule still shows the window that has just ended. Most Pods are also ready by then, which saves the requests.
 */
const GRACE_PERIOD = 10 * SECOND;
const LONGEST_DELAY = 7 * DAY;

export async function mayDelayDeletion(api: OverrideApi, { stored }: Override, now: number): Promise<boolean> {
  const { namespace = '', deletionTimestamp = '' } = stored.metadata;
  const owner = scheduleOf(stored);
  const elapsed = now - Date.parse(deletionTimestamp);
  if (!owner || elapsed >= LONGEST_DELAY) return false;
  if (elapsed < GRACE_PERIOD) return true;
  try {
    // An uninstall begins by deleting the controller of ScheduledScalings.
    const [schedule] = await Promise.all([
      api.get(SCHEDULE_KIND, namespace, owner.name),
      api.get(CONTROLLER_KIND, undefined, SCHEDULES_CONTROLLER),
    ]);
    const { uid, deletionTimestamp: deleted } = schedule.metadata;
    return uid === owner.uid && !deleted && fieldAt(schedule, ['status', 'phase']) !== 'Active';
  } catch (error) {
    if (error instanceof ApiError) return error.transient;
    throw error;
  }
}
