/** What one sync has to notify about: failures, recoveries and new opt-outs. */

import { CLUSTER_SCHEDULED_SCALING } from '../../api/cluster-scaling.ts';
import { messageWithCause } from '../../api/failure-cause.ts';
import { digest } from '../../api/hash.ts';
import type { Occasion } from '../../api/notify.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import type { Decision, Observation, Plan } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import { SCHEDULED_SCALING } from '../../api/scaling.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { type Alarm, MINUTE } from '../../time/instants.ts';
import { conditionIn, identityOf, type Status } from './layer.ts';

export interface Notice {
  /** The same whenever a sync finds the same thing. */
  id: string;
  occasion: Occasion;
  /** Of the copy, for a notice that a policy sends on its behalf. */
  namespace?: string;
  subject?: string;
  message: string;
  endTime?: string;
}

const ENDS = new Set(['Failed', 'TimedOut', 'Lost', 'Ended']);

function failureOccasionOf({ action, healthy }: Decision): Occasion | undefined {
  if (['RolloutFailed', 'RolledBack', 'BackfillFailed'].includes(action)) return 'Failed';
  // `healthy` is unset for an attempt that will be retried and for a backfill's run, which is reported at its end.
  if (healthy !== false) return undefined;
  return action === 'Missed' ? 'Missed' : ENDS.has(action) ? 'Failed' : undefined;
}

function isHealthy(status: Status): boolean {
  const [ready, lastRun, healthy] = ['Ready', 'LastRunSucceeded', 'Healthy'].map(
    (type) => conditionIn(status, type)?.status,
  );
  return ready === 'True' && lastRun !== 'False' && !status.needsRerun && (healthy ?? 'True') === 'True';
}

function newOptOuts({ parent, related }: Observation<Status>, { optOuts = [] }: Status): Notice[] {
  const known = new Set(parent.status?.optOuts?.map(({ uid, name }) => uid ?? name));
  const fresh = optOuts.filter(({ uid, name, state }) => !known.has(uid ?? name) && state !== 'Expired');
  const requests = new Map(fresh.length > 0 ? related.map((object) => [object.metadata.uid, object]) : []);
  return fresh.map(({ uid, name, state, message }) => {
    const [requester, reason] = ['requester', 'reason'].map((key) => valueAt(requests.get(uid), ['spec', key]));
    const who = requester ? ` by ${clip(String(requester), 100)}` : '';
    const why = reason ? `. Its reason: ${clip(String(reason), 300)}` : '';
    return {
      id: uid ?? name,
      occasion: 'OptOutRequested',
      subject: name,
      message: `an opt-out${who} is ${state}; ${message}${why}`,
    };
  });
}

/** The notice for `Ready` turning false. Each reason is sent once until the schedule has recovered. */
function notReadyNotice(observation: Observation<Status>, { decisions, status }: Plan<Status>): Notice | undefined {
  const decision = decisions.find(({ action }) => action === 'NotReady');
  const ready = conditionIn(status, 'Ready');
  if (!decision || !ready || observation.parent.status?.notifiedReasons?.includes(ready.reason)) return undefined;
  // A policy repeats the reason of a copy, which sends its own notice.
  const isOfCopy = (child: KubeObject): boolean =>
    child.kind === SCHEDULED_SCALING.kind && conditionOf(child)?.reason === ready.reason;
  if (observation.parent.kind === CLUSTER_SCHEDULED_SCALING.kind && observation.children.some(isOfCopy))
    return undefined;
  // This message may quote a template, which may hold a Secret.
  const cause = ready.reason === 'InvalidSpec' ? 'the Ready condition names the field that is wrong' : ready.message;
  return { id: identityOf(decision, observation, status), occasion: 'Failed', subject: ready.reason, message: cause };
}

/**
 * `Ready` can be true between two attempts that fail alike: each new run has five minutes to start a Pod, for example.
 * It has to stay true for longer than that to count as a recovery.
 */
const RECOVERY_TIME = 10 * MINUTE;

/** `unrecovered` is the ID of the first failure since the schedule was last healthy. */
export function noticesOf(
  observation: Observation<Status>,
  plan: Plan<Status>,
  alarm: Alarm,
): { notices: Notice[] } & Pick<Status, 'unrecovered' | 'notifiedReasons'> {
  const { decisions, status } = plan;
  const stored = observation.parent.status;
  const failureNotices = decisions.flatMap((decision): Notice[] => {
    const occasion = failureOccasionOf(decision);
    if (!occasion) return [];
    const { action, subject } = decision;
    const message = messageWithCause(decision);
    const text = action === occasion ? message : `${action}: ${message}`;
    return [{ id: identityOf(decision, observation, status), occasion, subject, message: text }];
  });
  const notReady = notReadyNotice(observation, plan);
  if (notReady) failureNotices.push(notReady);
  const notifiedReasons = notReady
    ? [...(stored?.notifiedReasons ?? []), String(notReady.subject)]
    : stored?.notifiedReasons;
  const notices = [...failureNotices, ...newOptOuts(observation, status)];
  const unrecovered = stored?.unrecovered ?? failureNotices[0]?.id;
  const unchanged = { notices, unrecovered, notifiedReasons };
  if (unrecovered === undefined || failureNotices.length > 0 || !isHealthy(status)) return unchanged;

  const ready = conditionIn(status, 'Ready');
  const recoveredAt = Date.parse(ready?.lastTransitionTime ?? '') + RECOVERY_TIME;
  if (notifiedReasons && observation.now < recoveredAt) {
    alarm.set(recoveredAt);
    return unchanged;
  }
  const evidence = notifiedReasons
    ? ready
    : (conditionIn(status, 'Healthy') ?? conditionIn(status, 'LastRunSucceeded'));
  return {
    notices: [...notices, { id: digest(unrecovered), occasion: 'Recovered', message: evidence?.message ?? '' }],
  };
}
