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

export const OptOutOptionsSchema = fields('Whether, and how far, a ScheduleOptOut may set this schedule aside.', {
  allowOptOut: optional(flag('Allows opt-outs. Default: false.')),
  maxAllowedDuration: optional(duration('The longest opt-out. Default: no limit.')),
  maxAllowedTimes: optional(
    integer('How many opt-outs may be used. Default: no limit.', { minimum: 0, maximum: LIMITS.optOutUses }),
  ),
  resetPeriod: optional(duration('Only opt-outs that start within this of each other count towards the limit.')),
  approval: optional(
    fields('Who must agree.', {
      required: optional(
        flag('An opt-out counts only once its `status.approval.approved` is true. Default: with `allowSelf: false`.'),
      ),
      requireNames: optional(flag('An opt-out must name its requester, and an approval its approver. Default: false.')),
      allowSelf: optional(flag('With false, nobody approves their own, and names are required. Default: true.')),
    }),
  ),
});
export type OptOutOptions = Static<typeof OptOutOptionsSchema>;

const STATES = ['Pending', 'Scheduled', 'Active', 'Expired', 'Rejected'] as const;

const OptOutStatusSchema = fields('One opt-out.', {
  name: text('Its name.'),
  uid: optional(text('Its UID.')),
  scheduleName: optional(text('The schedule that it names.')),
  state: choice('Where it stands.', STATES),
  message: text('Why.'),
  startTime: optional(timestamp('When it counts from, once accepted.')),
  endTime: optional(timestamp('When it ends.')),
  approvalTime: optional(timestamp('Under `countFrom: Approval`, when the approval was seen.')),
});
export type OptOutStatus = Static<typeof OptOutStatusSchema>;

const OptOutUseSchema = fields('One accepted opt-out.', {
  uid: text('Its UID.'),
  scheduleName: optional(text('The schedule that it named.')),
  startTime: timestamp('Its start.'),
});
export type OptOutUse = Static<typeof OptOutUseSchema>;

/** The status fields of every kind that takes opt-outs. */
export const optOutStatusFields = {
  optOuts: optional(list('The ScheduleOptOuts that name this object.', OptOutStatusSchema)),
  optOutUses: optional(list('The opt-outs that count towards `maxAllowedTimes`, deleted ones too.', OptOutUseSchema)),
};

const userName = (who: string): ReturnType<typeof optional<ReturnType<typeof text>>> =>
  optional(
    text(`${who}, as \`kubectl auth whoami\` names them. Admission refuses any other name.`, { maxLength: 1024 }),
  );

export const ONE_LENGTH = 'set either duration or slots';

export const ScheduleOptOutSpecSchema = fields(
  'What to set aside, and for how long. It cannot be edited.',
  {
    description: descriptionField,
    targetRef: fields('The object with the schedule, in the same namespace.', {
      kind: choice('Its kind.', ['CronResource', 'ScheduledEnvironment', 'ScheduledScaling']),
      name: objectName('Its name.'),
    }),
    scheduleName: optional(shortName('Which schedule of a ScheduledEnvironment.')),
    startTime: optional(
      text('RFC 3339; without an offset it is read in the zone of the schedule. Default: the creation.', {
        maxLength: 64,
      }),
    ),
    duration: optional(durationOrMinutes('How long it lasts, from `startTime`.')),
    slots: optional(
      integer('In place of `duration`: how many slots it skips. A window that is open counts as the first.', {
        minimum: 1,
        maximum: 100,
      }),
    ),
    countFrom: optional(
      choice(
        'With `Approval`, the duration or the slots count from the approval, if that is later. Default: `Start`.',
        ['Start', 'Approval'],
      ),
    ),
    reason: optional(text('Why, for the approver.', { maxLength: 4096 })),
    requester: userName('Who asks'),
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

const StandingSchema = fields('What its target says of it.', {
  state: optional(choice('Where it stands. Absent until its target has answered.', [...STATES, 'TargetNotFound'])),
  message: optional(text('Why.')),
  startTime: optional(timestamp('When it counts from, once accepted.')),
  endTime: optional(timestamp('When it ends.')),
});
export type OptOutStanding = Static<typeof StandingSchema>;

export const SCHEDULE_OPT_OUT: KindDefinition = {
  kind: 'ScheduleOptOut',
  plural: 'scheduleoptouts',
  shortNames: ['optout'],
  namespaced: true,
  description: 'Sets a schedule aside for a while.',
  spec: ScheduleOptOutSpecSchema,
  status: fields("Its state, and an approver's decision.", {
    ...commonStatusFields,
    ...StandingSchema.properties,
    approval: optional(
      fields('The decision, written through the status subresource.', {
        approved: optional(flag('True approves, and false declines.')),
        approver: userName('Who decided'),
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
