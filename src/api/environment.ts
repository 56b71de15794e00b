import { scheduleRuleFields } from './environment-schedules.ts';
import { EnvironmentStatusSchema } from './environment-status.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { NotifySchema } from './notify.ts';
import { celRules, descriptionField, duration, fields, flag, list, optional, type Static, text } from './schema.ts';
import { TemplateSchema, VariablesSchema } from './template.ts';

/** Each new value lets one revision roll out while the gate is closed. The status shows the value as the reason. */
export const BYPASS_GATE_ANNOTATION = 'cronresource.io/bypass-gate';

const IgnoreRuleSchema = fields('The fields to ignore in the objects of one kind.', {
  kind: text('The kind of the objects, such as `Deployment`.', { minLength: 1, maxLength: 63 }),
  name: optional(text('The name of the object. Default: every object of the kind.', { minLength: 1, maxLength: 253 })),
  paths: list(
    'The paths of the fields, such as `spec.replicas` or `spec.template.spec.containers[web].image`.',
    text('', { maxLength: 512 }),
    {
      minItems: 1,
      maxItems: 20,
    },
  ),
});

export const EnvironmentSpecSchema = fields(
  'What to keep deployed, and when it may change.',
  {
    description: descriptionField,
    template: optional(TemplateSchema),
    variables: optional(VariablesSchema),
    ...scheduleRuleFields,
    ignoreFields: optional(
      list(
        'Fields that are set when an object is created and are never updated afterwards, so that another controller can manage them.',
        IgnoreRuleSchema,
        { maxItems: 100 },
      ),
    ),
    rollback: optional(flag('If true, the environment returns to the last healthy revision when a rollout fails.')),
    healthTimeout: optional(
      duration(
        'How long an object may stay unhealthy without progress, or take to be deleted, before `Ready` becomes False. Default: `10m`.',
      ),
    ),
    notify: optional(NotifySchema),
    suspend: optional(
      flag(
        'If true, the controller leaves all objects as they are. The `destroy` schedules of a CronResourceTemplate still apply.',
      ),
    ),
  },
  celRules({
    rule: "has(self.template) || (has(self.schedules) && self.schedules.all(s, s.type == 'workflows'))",
    message: 'template is required, unless all schedules are workflows',
  }),
);
export type EnvironmentSpec = Static<typeof EnvironmentSpecSchema>;

export const SCHEDULED_ENVIRONMENT: KindDefinition = {
  kind: 'ScheduledEnvironment',
  plural: 'scheduledenvironments',
  shortNames: ['senv'],
  namespaced: true,
  description: 'Keeps objects deployed, rolls changes out in windows, and destroys and restores them on schedules.',
  spec: EnvironmentSpecSchema,
  status: EnvironmentStatusSchema,
  columns: [
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    READY_COLUMN,
    { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: 'Healthy', type: 'string', jsonPath: '.status.conditions[?(@.type=="Healthy")].status' },
    { name: 'Outcome', type: 'string', jsonPath: '.status.conditions[?(@.type=="LastRunSucceeded")].reason' },
    { name: 'Next', type: 'string', jsonPath: '.status.nextScheduleTime' },
    { name: 'Gate', type: 'string', jsonPath: '.status.gate.rule', priority: 1 },
    { name: 'Opens', type: 'string', jsonPath: '.status.gate.nextOpenTime', priority: 1 },
    { name: 'Revision', type: 'string', jsonPath: '.status.appliedRevision', priority: 1 },
    { name: 'Pending', type: 'string', jsonPath: '.status.pendingRevision', priority: 1 },
  ],
};
