/** `spec.notify`, and the status fields for Events and notifications. */
import { calendarStatusFields } from './remembered-calendars.ts';
import { choice, duration, fields, flag, list, optional, type Static, shortName, text, timestamp } from './schema.ts';
import { userRequestStatusFields } from './user-request.ts';
import { httpRequestFields, ONE_ENDPOINT } from './workflow.ts';

export const OCCASIONS = ['Failed', 'Missed', 'Recovered', 'OptOutRequested', 'EndingSoon'] as const;
export type Occasion = (typeof OCCASIONS)[number];

/** On the Job of a notification, with the Job's own name as its value. */
export const NOTIFICATION_LABEL = 'cronresource.io/notification';

const occasions = (description: string): ReturnType<typeof list<ReturnType<typeof choice<typeof OCCASIONS>>>> =>
  list(description, choice('', OCCASIONS), {
    type: ['string', 'array'],
    pattern: `^(${OCCASIONS.join('|')})$`,
    hint: `use any of ${OCCASIONS.join(', ')}`,
    minItems: 1,
    maxItems: OCCASIONS.length,
  });

const NotifyRequestSchema = fields(
  'The HTTP request to send. A response status of 300 or more counts as a failure.',
  {
    ...httpRequestFields,
    method: optional(choice('The HTTP method. Default: `POST`.', ['POST', 'PUT', 'PATCH'])),
    format: optional(choice('The built-in format of the request body. Default: `JSON`.', ['JSON', 'Slack'])),
    body: optional(
      text(
        'A custom JSON body. Inside a string, `${notification.FIELD}` is replaced by that field of the `JSON` format.',
        {
          maxLength: 16_384,
        },
      ),
    ),
  },
  ONE_ENDPOINT,
);

const ruleFields = {
  on: optional(occasions(`When to send: one or a list of ${OCCASIONS.map((one) => `\`${one}\``).join(', ')}.`)),
  true: optional(occasions('The same as `on`, which kubectl and Helm turn into `true` unless it is in quotes.')),
  before: optional(duration('For `EndingSoon`, how long before the end the notification is sent. Default: `15m`.')),
  http: NotifyRequestSchema,
};
const ONE_SPELLING = { crd: { oneOf: [{ required: ['on'] }, { required: ['true'] }] } };

const RuleSchema = fields('One receiver.', ruleFields, ONE_SPELLING);
const ClusterRuleSchema = fields(
  'One receiver.',
  {
    ...ruleFields,
    namespace: shortName(
      'The namespace in which the Job that sends the request runs, and from which its Secrets are read.',
    ),
  },
  ONE_SPELLING,
);
const PolicyRuleSchema = fields(
  'One receiver. By default, the ScheduledScaling in each namespace sends its own notifications, with Secrets from that namespace. If the item has an inline `endpoint`, an inline header or a `namespace`, the policy sends them instead, and the item is not copied to the namespaces.',
  {
    ...ruleFields,
    namespace: optional(
      shortName(
        'The namespace in which the Job that sends the request runs, and from which its Secrets are read. Default: the namespace where CronResource is installed.',
      ),
    ),
  },
  ONE_SPELLING,
);
export type NotifyRule = Static<typeof RuleSchema> & { namespace?: string };

const WHOM =
  'HTTP endpoints to notify of failures, missed runs, recoveries, opt-out requests and windows that end soon.';
export const NotifySchema = list(WHOM, RuleSchema, { maxItems: 8 });
export const ClusterNotifySchema = list(WHOM, ClusterRuleSchema, { maxItems: 8 });
export const PolicyNotifySchema = list(WHOM, PolicyRuleSchema, { maxItems: 8 });
export const ForwardedNotifySchema = list(
  'Internal. Set by a ClusterScheduledScaling. The notifications to record in `status.notifications`, which the ClusterScheduledScaling then sends.',
  fields("One of the policy's receivers.", { on: ruleFields.on, before: ruleFields.before }),
  { maxItems: 8 },
);

const NotificationSchema = fields('One notification.', {
  job: text('The name of the Job that sends the notification.'),
  occasion: choice('The event that caused the notification.', OCCASIONS),
  namespace: optional(text('In a ClusterScheduledScaling, the namespace that the notification is about.')),
  subject: optional(text('The run, schedule, revision or opt-out that the notification is about.')),
  message: text('The text of the notification.'),
  time: timestamp('When the controller saw the event.'),
  endTime: optional(timestamp('For `EndingSoon`, the time of the end.')),
  receiver: text('Identifies the item of `spec.notify` that receives the notification.'),
  state: choice('The delivery state. `Forwarded` means that a ClusterScheduledScaling sends the notification.', [
    'Pending',
    'Requested',
    'Sending',
    'Sent',
    'Failed',
    'Forwarded',
  ]),
  waitingSince: optional(timestamp('When the controller began to wait for the Job to appear.')),
  failure: optional(text('Why the notification could not be sent.')),
});
export type Notification = Static<typeof NotificationSchema>;

const HeldEventSchema = fields('One Event.', {
  name: text('The name of the Event.'),
  reason: text('The reason of the Event.'),
  message: text('The message of the Event.'),
  warning: optional(flag('True for the type `Warning`.')),
  time: timestamp('When the event happened.'),
});
export type HeldEvent = Static<typeof HeldEventSchema>;

/** Status fields that are written after a planner has run, by the code for calendars, Events and notifications. */
export const signalStatusFields = {
  ...calendarStatusFields,
  notifications: optional(list('The latest notifications, newest first.', NotificationSchema)),
  unrecovered: optional(
    text('Internal. Identifies a failure for which no `Recovered` notification has been sent yet.'),
  ),
  notifiedReasons: optional(
    list('Internal. The reasons of the `Ready` condition that have been notified since the last recovery.', text('')),
  ),
  ...userRequestStatusFields,
  heldEvents: optional(
    list(
      'Internal. Events that will be created in the next sync, so that they do not delay the objects of a run.',
      HeldEventSchema,
    ),
  ),
};
