import { scheduleRuleFields } from './environment-schedules.ts';
import { EnvironmentStatusSchema } from './environment-status.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { celRules, descriptionField, fields, flag, optional, type Static } from './schema.ts';
import { TemplateSchema, VariablesSchema } from './template.ts';

export const EnvironmentSpecSchema = fields(
  'What to keep deployed, and when it may change.',
  {
    description: descriptionField,
    template: optional(TemplateSchema),
    variables: optional(VariablesSchema),
    ...scheduleRuleFields,
    suspend: optional(flag("Holds everything as it is, except that a template's `destroy` still happens.")),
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
    { name: 'Next', type: 'string', jsonPath: '.status.nextScheduleTime' },
    { name: 'Gate', type: 'string', jsonPath: '.status.gate.rule', priority: 1 },
    { name: 'Opens', type: 'string', jsonPath: '.status.gate.nextOpenTime', priority: 1 },
    { name: 'Revision', type: 'string', jsonPath: '.status.appliedRevision', priority: 1 },
    { name: 'Pending', type: 'string', jsonPath: '.status.pendingRevision', priority: 1 },
  ],
};
