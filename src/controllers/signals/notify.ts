/** `spec.notify`. Whatever goes wrong here shows in the condition `Notified`, and changes nothing of the planner's plan. */

import { CLUSTER_SCHEDULED_SCALING } from '../../api/cluster-scaling.ts';
import type { Verdict } from '../../api/conditions.ts';
import { digest } from '../../api/hash.ts';
import type { Notification, NotifyRule } from '../../api/notify.ts';
import { isMap, type KubeObject, kindKey, valueAt } from '../../api/objects.ts';
import type { Decision, Observation, Plan } from '../../api/planning.ts';
import { attempt, clip, SpecError } from '../../api/problems.ts';
import { SCHEDULED_SCALING } from '../../api/scaling.ts';
import { untouched } from '../../kube/untouched.ts';
import { deriveName } from '../../template/names.ts';
import { conditionsAt } from '../../template/readiness.ts';
import { Alarm, earliest, formatTime, wholeSecond } from '../../time/instants.ts';
import { isSentByPolicy } from '../cluster-scaling/notify.ts';
import { advanced, type DeliveryContext, failed, isOver as isDelivered, mayDeleteJob } from './delivery.ts';
import { endingsOf } from './endings.ts';
import { forwardedTo, noticesFor } from './forwarding.ts';
import { asksForRun, conditionIn, type Planner, type Status } from './layer.ts';
import { type Notice, noticesOf } from './notices.ts';
import {
  forwardedReceiversOf,
  isNotificationJob,
  JOB_KIND,
  notificationJob,
  type Receiver,
  receiversOf,
} from './receivers.ts';

const CONDITION = 'Notified';
/** For each receiver. */
const MOST_UNDER_WAY = 20;
const MOST_REMEMBERED = 10;

const isPolicy = ({ kind }: KubeObject): boolean => kind === CLUSTER_SCHEDULED_SCALING.kind;
const isOver = (record: Notification): boolean => record.state === 'Forwarded' || isDelivered(record);

/** The observation as it would be without `notify`. A policy keeps that field, to hand it to its copies. */
function forPlanner(observation: Observation<Status>, jobs: KubeObject[]): Observation<Status> {
  const { parent, children } = observation;
  const spec =
    isMap(parent.spec) && !isPolicy(parent)
      ? Object.fromEntries(Object.entries(parent.spec).filter(([key]) => key !== 'notify'))
      : parent.spec;
  const { notifications: _list, unrecovered: _id, notifiedReasons: _reasons, ...rest } = parent.status ?? {};
  const status = parent.status && { ...rest, conditions: rest.conditions?.filter(({ type }) => type !== CONDITION) };
  const hidden = new Set(jobs);
  return {
    ...observation,
    parent: { ...parent, spec, status },
    children: children.filter((child) => !hidden.has(child)),
  };
}

function withNotice(
  records: Notification[],
  { id, ...notice }: Notice,
  receiver: Receiver,
  { parent, now }: Observation,
): Notification[] {
  const job = deriveName(parent.metadata.name, `-notify-${digest([parent.metadata.uid, id, receiver.id], 10)}`);
  if (!receiver.occasions.includes(notice.occasion) || records.some((record) => record.job === job)) return records;
  const time = formatTime(wholeSecond(now));
  const record: Notification = {
    job,
    ...notice,
    message: clip(notice.message, 700),
    time,
    receiver: receiver.id,
    state: receiver.rule ? 'Pending' : 'Forwarded',
  };
  const underWay = records.filter((one) => one.receiver === receiver.id && !isOver(one)).length;
  return pruned(
    [underWay < MOST_UNDER_WAY ? record : failed(record, `${underWay} earlier ones were still under way`), ...records],
    now,
  );
}

/**
 * Keeps the newest records, unfinished ones, each receiver's last outcome, and `EndingSoon` warnings that would
 * otherwise be sent again.
 */
function pruned(records: Notification[], now: number): Notification[] {
  const lastOutcome = (receiver: string): Notification | undefined =>
    records.find((one) => one.receiver === receiver && isOver(one));
  return records.filter(
    (record, index) =>
      index < MOST_REMEMBERED ||
      !isOver(record) ||
      Date.parse(record.endTime ?? '') > now ||
      record === lastOutcome(record.receiver),
  );
}

function verdictOf(
  problem: SpecError | undefined,
  failure: Notification | undefined,
  records: Notification[],
): Verdict {
  if (problem) return { status: 'False', reason: problem.reason, message: problem.message };
  if (failure) {
    const message = `The notification ${failure.occasion} of ${failure.time} was not sent: ${failure.failure}.`;
    return { status: 'False', reason: 'NotificationFailed', message };
  }
  return records.some(isDelivered)
    ? { status: 'True', reason: 'Sent', message: 'The latest notification to each receiver was sent.' }
    : { status: 'Unknown', reason: 'NothingSentYet', message: 'No notification has had an outcome yet.' };
}

function notified(
  observation: Observation<Status>,
  planner: Planner,
  notify: unknown,
  jobs: KubeObject[],
): Plan<Status> {
  const { parent, now, kinds } = observation;
  const seen = forPlanner(observation, jobs);
  const plan = planner(seen);
  const items = receiversOf(notify, observation);
  const sendsTo = (item: Receiver | SpecError): item is Receiver =>
    !(item instanceof SpecError) && (!isPolicy(parent) || isSentByPolicy(item.rule as NotifyRule));
  const receivers = [...items.filter(sendsTo), ...forwardedReceiversOf(parent)];
  const receiverOf = (record: Notification): Receiver | undefined => receivers.find(({ id }) => id === record.receiver);
  const context: DeliveryContext = { now, alarm: new Alarm(now), seesJobs: kinds.watched.has(JOB_KIND) };
  const jobsByName = new Map(jobs.map((job) => [job.metadata.name, job]));
  const stored = new Map(parent.status?.notifications?.map((record) => [record.job, record]));

  const requests: KubeObject[] = [];
  // One at a time to each receiver, oldest first: they arrive in order, and take little of the quota that runs need.
  const busy = new Set<Receiver>();
  let records = [...stored.values()]
    .reverse()
    .flatMap((before) => {
      const receiver = receiverOf(before);
      if (!receiver) return [];
      const { rule, field } = receiver;
      if (!rule || (before.state === 'Pending' && busy.has(receiver))) return [before];
      const record = advanced(before, jobsByName.get(before.job), context);
      if (!isOver(record)) busy.add(receiver);
      if (record.state !== 'Requested' || !context.seesJobs || asksForRun(plan)) return [record];
      const job = attempt(() => notificationJob(rule, field, record, observation));
      if (job instanceof SpecError) return [failed(record, job.message)];
      requests.push(job);
      return [record];
    })
    .reverse();
  const { notices, ...failureState } = noticesOf(observation, plan, context.alarm);
  const wasTaken = new Set(parent.status?.forwarded);
  const taken: string[] = [];
  for (const receiver of context.seesJobs ? receivers : []) {
    const warns = receiver.occasions.includes('EndingSoon');
    const endings = warns ? endingsOf(seen, plan, planner, receiver.before, context.alarm) : [];
    // While a policy's receiver is busy, the records of the copies add up and can then be sent as one.
    const forwarded = (isPolicy(parent) ? forwardedTo(receiver, seen.children, now, context.alarm) : []).filter(
      ({ id }) => wasTaken.has(id) || !busy.has(receiver),
    );
    taken.push(...forwarded.map(({ id }) => id));
    const ofCopies = noticesFor(forwarded.filter(({ id }) => !wasTaken.has(id)));
    for (const notice of [...notices, ...endings, ...ofCopies])
      records = withNotice(records, notice, receiver, observation);
  }

  // The Job of a receiver's last outcome stays if it failed, for its log.
  const failures = receivers.flatMap(({ id }) => {
    const last = records.find((record) => record.receiver === id && isOver(record));
    return last?.state === 'Failed' ? [last] : [];
  });
  const staying = jobs.filter((job) => {
    const { name } = job.metadata;
    return (
      !isNotificationJob(job) ||
      failures.some((one) => one.job === name) ||
      !mayDeleteJob(job, stored.get(name), context)
    );
  });
  const problem = items.find((item) => item instanceof SpecError);
  const verdict = verdictOf(problem, failures[0], records);
  const condition = problem || items.some(sendsTo) ? conditionsAt(now, parent, { [CONDITION]: verdict }) : [];
  const isNewFailure = verdict.status === 'False' && verdict.message !== conditionIn(parent.status, CONDITION)?.message;
  // The message may quote the spec, and so belongs in the status alone.
  const decisions: Decision[] = isNewFailure
    ? [{ action: 'NotificationFailed', subject: failures[0]?.job, message: `Notified is false: ${verdict.reason}` }]
    : [];
  return {
    ...plan,
    status: {
      ...plan.status,
      conditions: [...(plan.status.conditions ?? []), ...condition],
      notifications: records.length > 0 ? records : undefined,
      ...((problem || receivers.length > 0) && failureState),
      ...(taken.length > 0 && { forwarded: taken }),
    },
    children: [...plan.children, ...staying.map((job) => untouched(job)), ...requests],
    wakeAt: earliest(plan.wakeAt, context.alarm.at),
    decisions: [...plan.decisions, ...decisions],
  };
}

export function withNotify(planner: Planner): Planner {
  return (observation) => {
    const { parent, children } = observation;
    const notify = isMap(parent.spec) ? parent.spec.notify : undefined;
    // The controllers of both kinds of scaling watch Jobs for this layer alone.
    const isScaling = parent.kind === SCHEDULED_SCALING.kind || isPolicy(parent);
    const jobs = children.filter(isScaling ? (child) => kindKey(child) === JOB_KIND : isNotificationJob);
    const hasReceivers = notify !== undefined || valueAt(parent.spec, ['notifyPolicy']) !== undefined;
    const hasEarlierNotifications =
      jobs.length > 0 || parent.status?.notifications || conditionIn(parent.status, CONDITION);
    return hasReceivers || hasEarlierNotifications
      ? notified(observation, planner, notify, jobs)
      : planner(observation);
  };
}
