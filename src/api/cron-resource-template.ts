import { scheduleRuleFields } from './environment-schedules.ts';
import type { KindDefinition } from './kind-definition.ts';
import { choice, descriptionField, fields, list, optional, type Static, text } from './schema.ts';
import { objectFields, VariablesSchema } from './template.ts';

export const CronResourceTemplateSpecSchema = fields('Objects and defaults to share.', {
  description: descriptionField,
  ...objectFields,
  variables: optional(VariablesSchema),
  allowedNamespaces: optional(
    list('The other namespaces that may refer to this template, or `"*"` for all.', text('', { maxLength: 63 }), {
      maxItems: 1000,
    }),
  ),
  ...scheduleRuleFields,
  versionState: optional(
    choice('While `draft`, environments keep the schedules and gates that they last took. Default: `active`.', [
      'active',
      'draft',
    ]),
  ),
});
export type CronResourceTemplateSpec = Static<typeof CronResourceTemplateSpecSchema>;

export const CRON_RESOURCE_TEMPLATE: KindDefinition = {
  kind: 'CronResourceTemplate',
  plural: 'cronresourcetemplates',
  shortNames: ['crtpl'],
  namespaced: true,
  description: 'Objects and schedules that several CronResources or ScheduledEnvironments share.',
  spec: CronResourceTemplateSpecSchema,
  columns: [{ name: 'Description', type: 'string', jsonPath: '.spec.description' }],
};
