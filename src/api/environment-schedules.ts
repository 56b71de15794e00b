import { labelSelector } from './label-selector.ts';
import { OptOutOptionsSchema } from './opt-out.ts';
import { slotFields, slotRules } from './schedule.ts';
import {
  celRules,
  choice,
  descriptionField,
  duration,
  fields,
  flag,
  list,
  optional,
  type Static,
  shortName,
} from './schema.ts';
import { VariablesSchema } from './template.ts';
import { UNIQUE_NAMES, WorkflowSchema } from './workflow.ts';

export const SCHEDULE_ACTIONS = ['deploy', 'destroy', 'workflows'] as const;

const NamedScheduleSchema = fields(
  'One schedule.',
  {
    name: shortName(
      'The name of the schedule. It must be unique among the schedules of the environment and its template.',
    ),
    description: descriptionField,
    type: choice(
      'What happens at each scheduled time. `deploy` creates the objects and lets pending changes roll out, `destroy` deletes the objects, and `workflows` runs tasks.',
      SCHEDULE_ACTIONS,
    ),
    schedule: fields(
      'The times at which the action is due.',
      {
        ...slotFields,
        scheduleWindow: optional(
          duration(
            'For `deploy`, how long after each scheduled time changes may roll out. For `workflows`, how late a run may start.',
          ),
        ),
      },
      celRules(...slotRules),
    ),
    enforced: optional(
      flag(
        "Only for a `destroy` schedule of a CronResourceTemplate. If true, an environment's own `deploy` schedules cannot undo the destroy. Only the template's `deploy` schedules or an accepted ScheduleOptOut can.",
      ),
    ),
    variables: optional(VariablesSchema),
    workflows: optional(WorkflowSchema),
    optOutOptions: optional(OptOutOptionsSchema),
  },
  celRules({
    rule: "has(self.workflows) == (self.type == 'workflows')",
    message: 'workflows is required with type workflows, and with no other type',
  }),
);
export type NamedSchedule = Static<typeof NamedScheduleSchema>;

const TargetOverrideSchema = fields('Sets when changes may roll out to the environments that have certain labels.', {
  description: descriptionField,
  selector: labelSelector('Selects ScheduledEnvironments by label. `{}` selects all.'),
  schedule: fields(
    'The times at which changes may roll out.',
    { ...slotFields, scheduleWindow: optional(duration('How long after each scheduled time changes may roll out.')) },
    celRules(...slotRules),
  ),
});

/** The schedule fields that a ScheduledEnvironment and a CronResourceTemplate share. */
export const scheduleRuleFields = {
  schedules: optional(
    list(
      'When a ScheduledEnvironment is deployed, is destroyed and runs workflows. The schedules of a template apply to every environment that uses the template.',
      NamedScheduleSchema,
      { maxItems: 32, ...UNIQUE_NAMES },
    ),
  ),
  targetOverrides: optional(
    list(
      'Rules for when changes may roll out. The first rule that selects a ScheduledEnvironment decides this in place of its `deploy` schedules. The rules of a template are tried first.',
      TargetOverrideSchema,
      { maxItems: 32 },
    ),
  ),
};

export const ScheduleRulesSchema = fields('Schedules and gates.', scheduleRuleFields);
export type ScheduleRules = Static<typeof ScheduleRulesSchema>;
