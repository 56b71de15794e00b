/** `spec.notify`, and what Events and notifications keep in a status. */
import { calendarStatusFields } from './remembered-calendars.ts';
import { choice, duration, fields, flag, list, optional, type Static, shortName, text, timestamp } from './schema.ts';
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
  'The request. A status of 300 or more fails it.',
  {
    ...httpRequestFields,
    method: optional(choice('Default: `POST`.', ['POST', 'PUT', 'PATCH'])),
    format: optional(choice('Which ready body to send. Default: `JSON`.', ['JSON', 'Slack'])),
    body: optional(
      text('JSON of your own. `${notification.FIELD}`, inside a string, is a field of the `JSON` format.', {
        maxLength: 16_384,
      }),
    ),
  },
  ONE_ENDPOINT,
);

const ruleFields = {
  on: optional(occasions(`When to send: one or a list of ${OCCASIONS.map((one) => `\`${one}\``).join(', ')}.`)),
  true: optional(occasions('The same as `on`, which kubectl and Helm turn into `true` unless it is in quotes.')),
  before: optional(duration('For `EndingSoon`, how long before. Default: `15m`.')),
  http: NotifyRequestSchema,
};
const ONE_SPELLING = { crd: { oneOf: [{ required: ['on'] }, { required: ['true'] }] } };

const RuleSchema = fields('One receiver.', ruleFields, ONE_SPELLING);
const ClusterRuleSchema = fields(
  'One receiver.',
  { ...ruleFields, namespace: shortName('Where its Job runs, and its Secrets are.') },
  ONE_SPELLING,
);
const PolicyRuleSchema = fields(
  'One receiver. Each copy sends its own notifications, with the Secrets of its namespace, unless the item has an inline `endpoint`, an inline header or a `namespace`. Then the policy sends them, and teams cannot read the item.',
  {
    ...ruleFields,
    namespace: optional(
      shortName("Where the policy's Job runs, and its Secrets are. Default: the install's namespace."),
    ),
  },
  ONE_SPELLING,
);
export type NotifyRule = Static<typeof RuleSchema> & { namespace?: string };

const WHOM = 'Whom to tell of trouble, of opt-outs and of a coming end.';
export const NotifySchema = list(WHOM, RuleSchema, { maxItems: 8 });
export const ClusterNotifySchema = list(WHOM, ClusterRuleSchema, { maxItems: 8 });
export const PolicyNotifySchema = list(WHOM, PolicyRuleSchema, { maxItems: 8 });
export const ForwardedNotifySchema = list(
  'Set by a ClusterScheduledScaling on its copies: what to record in `status.notifications`, for the policy to send.',
  fields("One of the policy's receivers.", { on: ruleFields.on, before: ruleFields.before }),
  { maxItems: 8 },
);

const NotificationSchema = fields('One notification.', {
  job: text('The name of its Job.'),
  occasion: choice('What it is sent on.', OCCASIONS),
  namespace: optional(text("For a notification that a policy sends for one of its copies, the copy's namespace.")),
  subject: optional(text('The run, schedule, revision or opt-out concerned.')),
  message: text('What it says.'),
  time: timestamp('When that was seen.'),
  endTime: optional(timestamp('For `EndingSoon`, the end.')),
  receiver: text('Identifies the item of `notify`.'),
  state: choice('Where it stands. `Forwarded` means that the policy sends it.', [
    'Pending',
    'Requested',
    'Sending',
    'Sent',
    'Failed',
    'Forwarded',
  ]),
  waitingSince: optional(timestamp('Since when its Job has been awaited.')),
  failure: optional(text('Why it failed.')),
});
export type Notification = Static<typeof NotificationSchema>;

const HeldEventSchema = fields('One Event.', {
  name: text('Its name.'),
  reason: text('Its reason.'),
  message: text('Its message.'),
  warning: optional(flag('True for the type `Warning`.')),
  time: timestamp('When it happened.'),
});
export type HeldEvent = Static<typeof HeldEventSchema>;

/** The layers around a planner write these. */
export const signalStatusFields = {
  ...calendarStatusFields,
  notifications: optional(list('The latest notifications, newest first.', NotificationSchema)),
  unrecovered: optional(text('Under `notify`, identifies the trouble that `Recovered` is still to follow.')),
  notifiedReasons: optional(
    list('Under `notify`, the reasons of `Ready` that were sent since the last recovery.', text('')),
  ),
  heldEvents: optional(
    list("Events that wait for the next sync, so as not to delay this one's creates.", HeldEventSchema),
  ),
};
const SignalStatusSchema = fields('', signalStatusFields);
export type SignalStatus = Static<typeof SignalStatusSchema>;
