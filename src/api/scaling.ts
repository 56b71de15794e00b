import type { KindDefinition } from './kind-definition.ts';
import { ForwardedNotifySchema, NotifySchema } from './notify.ts';
import type { KubeObject } from './objects.ts';
import { OptOutOptionsSchema } from './opt-out.ts';
import { clusterScopedField, overrideFields, overrideRules } from './override.ts';
import { stopsTargets } from './override-values.ts';
import { RUN_COLUMNS, runStatusFields } from './run-status.ts';
import { SavingsSchema } from './savings.ts';
import { ScheduleSchema, WHEN } from './schedule.ts';
import { type CelRule, celRules, choice, fields, flag, optional, type Static } from './schema.ts';
import { WAKE_ON_VISIT_RULE, WakeOnVisitSchema } from './wake-on-visit.ts';

export const WINDOW_NEEDED = 'needs duration or until, or else only startTime and endTime';

/**
 * Not allowed with `when: Outside`. A reader would expect them to apply to the windows, but they would apply to the
 * gaps between them.
 */
export const NOT_WITH_OUTSIDE = ['maxCount', 'scheduleWindow'] as const;

/** The fields of a ScheduledScaling's spec, which a ClusterScheduledScaling has too. */
export const scalingFields = {
  schedule: ScheduleSchema,
  when: optional(
    choice(
      'With `Inside`, the targets are overridden while a window of the schedule is open. With `Outside`, they are overridden while no window is open. Default: `Inside`.',
      WHEN,
    ),
  ),
  ...overrideFields,
  suspend: optional(flag('If true, the original values of all targets are restored, and no target is overridden.')),
  optOutOptions: optional(OptOutOptionsSchema),
  wakeOnVisit: optional(WakeOnVisitSchema),
};

/** What the API server can check of `scalingFields`. */
export const scalingRules: CelRule[] = [
  ...overrideRules,
  WAKE_ON_VISIT_RULE,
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
  'Which objects to override, with which values, and when.',
  {
    ...scalingFields,
    clusterScoped: clusterScopedField,
    notify: optional(NotifySchema),
    notifyPolicy: optional(ForwardedNotifySchema),
  },
  celRules(...scalingRules),
);
export type ScheduledScalingSpec = Static<typeof ScheduledScalingSpecSchema>;

const ScalingStatusSchema = fields('The current and past windows, the next window, and the resources saved.', {
  ...runStatusFields,
  targetState: optional(
    choice(
      '`Free`: the targets have their original values. `Applying`: they are being changed. `Held`: they are overridden. `Restoring`: their original values are being restored.',
      ['Free', 'Applying', 'Held', 'Restoring'],
    ),
  ),
  savings: optional(SavingsSchema),
});
export type ScalingStatus = Static<typeof ScalingStatusSchema>;

export const SCHEDULED_SCALING: KindDefinition = {
  kind: 'ScheduledScaling',
  plural: 'scheduledscalings',
  shortNames: ['sscale'],
  namespaced: true,
  description: 'Scales or patches existing objects on a schedule, and restores their original values afterwards.',
  spec: ScheduledScalingSpecSchema,
  status: ScalingStatusSchema,
  columns: RUN_COLUMNS,
};

export const putsToSleep = (parent: KubeObject): boolean =>
  parent.kind === SCHEDULED_SCALING.kind && stopsTargets(parent.spec);
