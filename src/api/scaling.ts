import type { KindDefinition } from './kind-definition.ts';
import { ForwardedNotifySchema, NotifySchema } from './notify.ts';
import { type KubeObject, valueAt } from './objects.ts';
import { OptOutOptionsSchema } from './opt-out.ts';
import { overrideFields, overrideRules } from './override.ts';
import { RUN_COLUMNS, runStatusFields } from './run-status.ts';
import { SavingsSchema } from './savings.ts';
import { ScheduleSchema, WHEN } from './schedule.ts';
import { type CelRule, celRules, choice, fields, flag, optional, type Static } from './schema.ts';

export const WINDOW_NEEDED = 'needs duration or until, or else only startTime and endTime';

/** Each would be about the schedule's windows to the reader, and about the gaps between them to the controller. */
export const NOT_WITH_OUTSIDE = ['maxCount', 'scheduleWindow'] as const;

/** The fields of a ScheduledScaling's spec, which a ClusterScheduledScaling has too. */
export const scalingFields = {
  schedule: ScheduleSchema,
  when: optional(
    choice('Whether the targets are held while a window is open, or while none is. Default: `Inside`.', WHEN),
  ),
  ...overrideFields,
  suspend: optional(flag('Holds no targets, and puts back those that are held.')),
  optOutOptions: optional(OptOutOptionsSchema),
};

/** What the API server can check of `scalingFields`. */
export const scalingRules: CelRule[] = [
  ...overrideRules,
  {
    rule: 'has(self.schedule.duration) || has(self.schedule.until) || has(self.schedule.endTime) && !has(self.schedule.cron) && !has(self.schedule.crons) && !has(self.schedule.repeatInterval)',
    message: `schedule ${WINDOW_NEEDED}`,
  },
  { rule: '!has(self.schedule.replicas)', message: 'replicas goes beside schedule, not inside it' },
  ...NOT_WITH_OUTSIDE.map((key) => ({
    rule: `!has(self.when) || self.when != 'Outside' || !has(self.schedule.${key})`,
    message: `schedule.${key} cannot be set together with when: Outside`,
  })),
];

export const ScheduledScalingSpecSchema = fields(
  'When to override which objects, and with what.',
  { ...scalingFields, notify: optional(NotifySchema), notifyPolicy: optional(ForwardedNotifySchema) },
  celRules(...scalingRules),
);
export type ScheduledScalingSpec = Static<typeof ScheduledScalingSpecSchema>;

export const ScalingStatusSchema = fields('Which windows were held, what comes next, and what was saved.', {
  ...runStatusFields,
  targetState: optional(
    choice('Whether the targets have their own values, are being changed, are held, or are being put back.', [
      'Free',
      'Applying',
      'Held',
      'Restoring',
    ]),
  ),
  savings: optional(SavingsSchema),
});
export type ScalingStatus = Static<typeof ScalingStatusSchema>;

export const SCHEDULED_SCALING: KindDefinition = {
  kind: 'ScheduledScaling',
  plural: 'scheduledscalings',
  shortNames: ['sscale'],
  namespaced: true,
  description: 'Scales or patches existing objects while a window is open, and puts them back afterwards.',
  spec: ScheduledScalingSpecSchema,
  status: ScalingStatusSchema,
  columns: RUN_COLUMNS,
};

export const putsToSleep = (parent: KubeObject): boolean =>
  parent.kind === SCHEDULED_SCALING.kind && valueAt(parent, ['spec', 'replicas']) === 0;
