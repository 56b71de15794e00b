/**
 * The states of a notification: Pending, Requested, Sending, then Sent or Failed. Its Job is created only after the
 * parent's stored status has the record, and deleted only after that status has the outcome. So a stale sync never
 * sends it twice.
 */
import type { Notification } from '../../api/notify.ts';
import type { KubeObject } from '../../api/objects.ts';
import { APPEARANCE_TIMEOUT } from '../../api/planning.ts';
import { finishOf } from '../../kube/workload-state.ts';
import { type Alarm, formatTime, MINUTE, wholeSecond } from '../../time/instants.ts';

/** Long enough for a quota to free up, and short enough that a refused create is not retried for ever. */
const CREATE_TIMEOUT = 5 * MINUTE;
/** A finished Job is kept this long, so that its name blocks a second create by a sync with a lagging cache. */
const SHORTEST_LIFE = MINUTE;

export interface DeliveryContext {
  now: number;
  alarm: Alarm;
  /** False while Jobs are not watched, so that the absence of one means nothing. */
  seesJobs: boolean;
}

export const isOver = ({ state }: Notification): boolean => state === 'Sent' || state === 'Failed';

export function failed(notification: Notification, failure: string): Notification {
  return { ...notification, state: 'Failed', waitingSince: undefined, failure };
}

export function advanced(
  notification: Notification,
  job: KubeObject | undefined,
  { now, alarm, seesJobs }: DeliveryContext,
): Notification {
  if (job) {
    const finish = finishOf(job);
    if (finish && !finish.succeeded) {
      const { name, namespace } = job.metadata;
      return failed(
        notification,
        `see \`kubectl logs -n ${namespace} job/${name}\`; if its Pod never started, check its Secrets`,
      );
    }
    return { ...notification, state: finish ? 'Sent' : 'Sending', waitingSince: undefined, failure: undefined };
  }
  if (isOver(notification) || !seesJobs) return notification;
  const wasSeen = notification.state === 'Sending';
  const waitingSince = notification.waitingSince ?? formatTime(wholeSecond(now));
  const deadline = Date.parse(waitingSince) + (wasSeen ? APPEARANCE_TIMEOUT : CREATE_TIMEOUT);
  alarm.set(deadline);
  if (now < deadline) return { ...notification, state: wasSeen ? 'Sending' : 'Requested', waitingSince };
  return failed(
    notification,
    wasSeen
      ? 'its Job was deleted before it finished'
      : 'its Job was not created; `kubectl describe` on the schedule shows why',
  );
}

/** Whether a notification's Job can be deleted. `recorded` is its record in the parent's stored status. */
export function mayDeleteJob(
  job: KubeObject,
  recorded: Notification | undefined,
  { now, alarm }: DeliveryContext,
): boolean {
  if (!finishOf(job) || (recorded && !isOver(recorded))) return false;
  const from = (Date.parse(job.metadata.creationTimestamp ?? '') || 0) + SHORTEST_LIFE;
  alarm.set(from);
  return now >= from;
}
