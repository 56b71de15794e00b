import { commonStatusFields } from './conditions.ts';
import type { KindDefinition } from './kind-definition.ts';
import { LIMITS } from './limits.ts';
import {
  celRules,
  choice,
  descriptionField,
  duration,
  durationOrMinutes,
  fields,
  flag,
  integer,
  list,
  objectName,
  optional,
  type Static,
  shortName,
  text,
  timestamp,
} from './schema.ts';

export const OptOutOptionsSchema = fields(
  'Whether a ScheduleOptOut may skip or postpone this schedule, and within which limits.',
  {
    allowOptOut: optional(flag('If true, ScheduleOptOuts are allowed. Default: false.')),
    maxAllowedDuration: optional(duration('The maximum duration of one opt-out. Default: no limit.')),
    maxAllowedTimes: optional(
      integer('How many opt-outs may be used. Default: no limit.', { minimum: 0, maximum: LIMITS.optOutUses }),
    ),
    resetPeriod: optional(
      duration(
        'The period that `maxAllowedTimes` applies to. Only opt-outs that start within this time of a new opt-out are counted. Default: all are counted.',
      ),
    ),
    approval: optional(
      fields('Whether opt-outs need approval, and by whom.', {
        required: optional(
          flag(
            'If true, an opt-out takes effect only after its `status.approval.approved` is set to true. Default: true if `allowSelf` is false, otherwise false.',
          ),
        ),
        requireNames: optional(
          flag(
            'If true, an opt-out must set `spec.requester`, and an approval must set `status.approval.approver`. Default: false.',
          ),
        ),
        allowSelf: optional(
          flag('If false, requesters cannot approve their own opt-outs, and `requireNames` is implied. Default: true.'),
        ),
      }),
    ),
  },
);
export type OptOutOptions = Static<typeof OptOutOptionsSchema>;

const STATES = ['Pending', 'Scheduled', 'Active', 'Expired', 'Rejected'] as const;

const OptOutStatusSchema = fields('One opt-out.', {
  name: text('The name of the ScheduleOptOut.'),
  uid: optional(text('The UID of the ScheduleOptOut.')),
  scheduleName: optional(text('The schedule that the opt-out applies to.')),
  state: choice('The state of the opt-out.', STATES),
  message: text('An explanation of the state.'),
  startTime: optional(timestamp('When the opt-out takes effect. Set once it is accepted.')),
  endTime: optional(timestamp('When the opt-out ends.')),
  wake: optional(flag('True if the opt-out has `spec.wake`.')),
  approvalTime: optional(timestamp('With `countFrom: Approval`, when the controller saw the approval.')),
});
export type OptOutStatus = Static<typeof OptOutStatusSchema>;

const OptOutUseSchema = fields('One accepted opt-out.', {
  uid: text('The UID of the ScheduleOptOut.'),
  scheduleName: optional(text('The schedule that the opt-out applied to.')),
  startTime: timestamp('When the opt-out started.'),
});
export type OptOutUse = Static<typeof OptOutUseSchema>;

/** The status fields of every kind that takes opt-outs. */
export const optOutStatusFields = {
  optOuts: optional(list('The ScheduleOptOuts whose `targetRef` is this object.', OptOutStatusSchema)),
  optOutUses: optional(
    list('The opt-outs that count towards `maxAllowedTimes`, including those that have been deleted.', OptOutUseSchema),
  ),
};

const userName = (who: string): ReturnType<typeof optional<ReturnType<typeof text>>> =>
  optional(
    text(`${who}, as shown by \`kubectl auth whoami\`. The admission policy rejects any name but your own.`, {
      maxLength: 1024,
    }),
  );

export const ONE_LENGTH = 'set either duration or slots';

export const ScheduleOptOutSpecSchema = fields(
  'Which schedule to skip or postpone, and for how long. It cannot be edited.',
  {
    description: descriptionField,
    targetRef: fields('The object that has the schedule. It must be in the same namespace.', {
      kind: choice('The kind of the object.', ['CronResource', 'ScheduledEnvironment', 'ScheduledScaling']),
      name: objectName('The name of the object.'),
    }),
    scheduleName: optional(
      shortName('The name of the schedule. Required for a ScheduledEnvironment, and not allowed for other kinds.'),
    ),
    startTime: optional(
      text(
        'When the opt-out starts, in RFC 3339. A time without an offset is in the time zone of the schedule. Default: when the opt-out is created.',
        {
          maxLength: 64,
        },
      ),
    ),
    duration: optional(durationOrMinutes('How long the opt-out lasts, from `startTime`. Set either this or `slots`.')),
    slots: optional(
      integer(
        'How many scheduled times to skip. A window that is already open counts as the first. Set either this or `duration`.',
        {
          minimum: 1,
          maximum: 100,
        },
      ),
    ),
    countFrom: optional(
      choice(
        'With `Approval`, `duration` or `slots` counts from the time of approval, if that is later than `startTime`. Default: `Start`.',
        ['Start', 'Approval'],
      ),
    ),
    wake: optional(
      flag(
        'For a `destroy` schedule, together with `duration`. If true, an environment that is already destroyed is deployed for as long as the opt-out lasts. Default: false.',
      ),
    ),
    reason: optional(text('Why the opt-out is needed, for the approver to read.', { maxLength: 4096 })),
    requester: userName('The user who requests the opt-out'),
  },
  celRules(
    { rule: 'self == oldSelf', message: 'an opt-out cannot be edited; delete it and create another' },
    { rule: 'has(self.duration) != has(self.slots)', message: ONE_LENGTH },
    {
      rule: "has(self.scheduleName) == (self.targetRef.kind == 'ScheduledEnvironment')",
      message: 'scheduleName is required for a ScheduledEnvironment, and for no other kind',
    },
  ),
);
export type ScheduleOptOutSpec = Static<typeof ScheduleOptOutSpecSchema>;

const StandingSchema = fields('The state of the opt-out, as its target reports it.', {
  state: optional(
    choice('The state of the opt-out. Absent until the controller of the target has processed it.', [
      ...STATES,
      'TargetNotFound',
    ]),
  ),
  message: optional(text('An explanation of the state.')),
  startTime: optional(timestamp('When the opt-out takes effect. Set once it is accepted.')),
  endTime: optional(timestamp('When the opt-out ends.')),
});
export type OptOutStanding = Static<typeof StandingSchema>;

export const SCHEDULE_OPT_OUT: KindDefinition = {
  kind: 'ScheduleOptOut',
  plural: 'scheduleoptouts',
  shortNames: ['optout'],
  namespaced: true,
  description:
    'Skips or postpones the schedule of a CronResource, ScheduledScaling or ScheduledEnvironment for a limited time.',
  spec: ScheduleOptOutSpecSchema,
  status: fields('The state of the opt-out, and the decision of an approver.', {
    ...commonStatusFields,
    ...StandingSchema.properties,
    approval: optional(
      fields('The decision of an approver, who writes it through the status subresource.', {
        approved: optional(flag('Set to true to approve the opt-out, or to false to decline it.')),
        approver: userName('The user who made the decision'),
        message: optional(text('A note from the approver.', { maxLength: 4096 })),
      }),
    ),
  }),
  columns: [
    { name: 'Kind', type: 'string', jsonPath: '.spec.targetRef.kind' },
    { name: 'Target', type: 'string', jsonPath: '.spec.targetRef.name' },
    { name: 'Schedule', type: 'string', jsonPath: '.spec.scheduleName' },
    { name: 'Duration', type: 'string', jsonPath: '.spec.duration' },
    { name: 'State', type: 'string', jsonPath: '.status.state' },
    { name: 'Message', type: 'string', jsonPath: '.status.message' },
    { name: 'Slots', type: 'integer', jsonPath: '.spec.slots', priority: 1 },
    { name: 'Requester', type: 'string', jsonPath: '.spec.requester', priority: 1 },
    { name: 'Approved', type: 'boolean', jsonPath: '.status.approval.approved', priority: 1 },
    { name: 'Approver', type: 'string', jsonPath: '.status.approval.approver', priority: 1 },
  ],
};
