import type { KindDefinition } from './kind-definition.ts';
import { OptOutOptionsSchema } from './opt-out.ts';
import { overrideFields, overrideRules } from './override.ts';
import { RUN_COLUMNS, RunStatusSchema } from './run-status.ts';
import { ScheduleSchema } from './schedule.ts';
import { celRules, fields, flag, optional, type Static } from './schema.ts';

export const WINDOW_NEEDED = 'needs duration or until, or else only startTime and endTime';

export const ScheduledScalingSpecSchema = fields(
  'When to override which objects, and with what.',
  {
    schedule: ScheduleSchema,
    ...overrideFields,
    suspend: optional(flag('Opens no windows, and puts back what an open one has changed.')),
    optOutOptions: optional(OptOutOptionsSchema),
  },
  celRules(
    ...overrideRules,
    {
      rule: 'has(self.schedule.duration) || has(self.schedule.until) || has(self.schedule.endTime) && !has(self.schedule.cron) && !has(self.schedule.crons) && !has(self.schedule.repeatInterval)',
      message: `schedule ${WINDOW_NEEDED}`,
    },
    { rule: '!has(self.schedule.replicas)', message: 'replicas goes beside schedule, not inside it' },
  ),
);
export type ScheduledScalingSpec = Static<typeof ScheduledScalingSpecSchema>;

export const SCHEDULED_SCALING: KindDefinition = {
  kind: 'ScheduledScaling',
  plural: 'scheduledscalings',
  shortNames: ['sscale'],
  namespaced: true,
  description: 'Scales or patches existing objects while a window is open, and puts them back afterwards.',
  spec: ScheduledScalingSpecSchema,
  status: RunStatusSchema,
  columns: RUN_COLUMNS,
};
