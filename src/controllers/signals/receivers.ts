/** The items of `spec.notify`, and the Job that sends a notification to one. */

import { CLUSTER_SCHEDULED_SCALING } from '../../api/cluster-scaling.ts';
import { CLUSTER_CRON_RESOURCE } from '../../api/cron-resource.ts';
import { digest } from '../../api/hash.ts';
import { PARENT_LABEL } from '../../api/markers.ts';
import {
  ClusterNotifySchema,
  ForwardedNotifySchema,
  NOTIFICATION_LABEL,
  type Notification,
  type NotifyRule,
  NotifySchema,
  type Occasion,
  PolicyNotifySchema,
} from '../../api/notify.ts';
import { type KubeObject, kindKey, valueAt } from '../../api/objects.ts';
import type { Observation } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { conformSpec } from '../../api/validation.ts';
import { parseDuration } from '../../time/duration.ts';
import { requestJobSpec } from '../environments/http-task.ts';
import { bodyOf } from './bodies.ts';

export interface Receiver {
  /** Identifies where and how it is sent, whatever the item's place in the list. */
  id: string;
  field: string;
  occasions: Occasion[];
  before: number;
  /** Absent on a policy's copy, for a receiver that the policy sends to. */
  rule?: NotifyRule;
}

/** The ID by which a copy refers to a receiver of its policy. It reveals nothing about the URL or the headers. */
export const forwardingIdOf = ({ occasions, before }: Pick<Receiver, 'occasions' | 'before'>): string =>
  digest([occasions, before]);

type Context = Pick<Observation, 'parent' | 'settings'>;

export const JOB_KIND = 'Job.batch/v1';

/** A Job of a template has the parent label, even if it was pasted from a notification. */
export function isNotificationJob(object: KubeObject): boolean {
  const { name, labels } = object.metadata;
  return labels?.[NOTIFICATION_LABEL] === name && labels[PARENT_LABEL] === undefined && kindKey(object) === JOB_KIND;
}

/** Throws a SpecError. */
export function notificationJob(
  rule: NotifyRule,
  field: string,
  notification: Notification,
  { parent, settings }: Context,
): KubeObject {
  const { format: _format, headers = [], ...http } = rule.http;
  const hasType = headers.some(({ name }) => name.toLowerCase() === 'content-type');
  const request = {
    ...http,
    headers: hasType ? headers : [...headers, { name: 'Content-Type', value: 'application/json' }],
    body: bodyOf(rule.http, notification, parent, `${field}.http`),
  };
  const { job: name } = notification;
  const [installNamespace] = settings.systemNamespaces;
  const namespace = parent.metadata.namespace ?? rule.namespace ?? installNamespace;
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, namespace, labels: { [NOTIFICATION_LABEL]: name } },
    // Unlike a workflow task, a notification is retried: receiving it twice is better than not at all.
    spec: { ...requestJobSpec(request, settings.curlImage, `${field}.http`), backoffLimit: 2 },
  };
}

const SAMPLE: Notification = { job: 'job', occasion: 'Failed', message: '', time: '', receiver: '', state: 'Pending' };

function occasionsOf(rule: Omit<NotifyRule, 'http'>, field: string): Pick<Receiver, 'field' | 'occasions' | 'before'> {
  if ((rule.on === undefined) === (rule.true === undefined)) throw new SpecError(`${field}.on`, 'is required, once');
  const occasions = [rule.on ?? rule.true ?? []].flat();
  if (rule.before !== undefined && !occasions.includes('EndingSoon')) {
    throw new SpecError(`${field}.before`, 'needs EndingSoon in on');
  }
  return { field, occasions, before: parseDuration(rule.before ?? '15m', `${field}.before`) };
}

function receiverOf(rule: NotifyRule, field: string, context: Context): Receiver {
  const receiver = { id: digest([rule.http, rule.namespace]), ...occasionsOf(rule, field), rule };
  // Build a sample Job now, so that a mistake is reported when the spec is applied and not at the first failure.
  notificationJob(rule, field, SAMPLE, context);
  return receiver;
}

const SCHEMAS = {
  [CLUSTER_CRON_RESOURCE.kind]: ClusterNotifySchema,
  [CLUSTER_SCHEDULED_SCALING.kind]: PolicyNotifySchema,
};

/** Each item, or what is wrong with it. */
export function receiversOf(notify: unknown, context: Context & Pick<Observation, 'kinds'>): (Receiver | SpecError)[] {
  if (notify === undefined) return [];
  const schema = SCHEMAS[context.parent.kind] ?? NotifySchema;
  const rules = attempt((): NotifyRule[] => conformSpec(schema, notify, 'spec.notify'));
  if (rules instanceof SpecError) return [rules];
  const receivers = rules.map((rule, index) => attempt(() => receiverOf(rule, `spec.notify[${index}]`, context)));
  if (rules.length === 0 || context.kinds.watched.has(JOB_KIND)) return receivers;
  return [
    new SpecError('spec.notify', 'is sent by Jobs, and that kind is not enabled', 'KindNotEnabled'),
    ...receivers,
  ];
}

/** The receivers of a copy's `notifyPolicy`. One that is wrong is left out, since the policy reports it. */
export function forwardedReceiversOf(parent: KubeObject): Receiver[] {
  const given = valueAt(parent, ['spec', 'notifyPolicy']);
  if (given === undefined) return [];
  const rules = attempt(() => conformSpec(ForwardedNotifySchema, given));
  return (rules instanceof SpecError ? [] : rules).flatMap((rule) => {
    const receiver = attempt(() => occasionsOf(rule, 'spec.notifyPolicy'));
    return receiver instanceof SpecError ? [] : { ...receiver, id: forwardingIdOf(receiver) };
  });
}
