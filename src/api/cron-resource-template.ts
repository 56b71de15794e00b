import { scheduleRuleFields } from './environment-schedules.ts';
import type { KindDefinition } from './kind-definition.ts';
import { choice, descriptionField, fields, list, optional, type Static, text } from './schema.ts';
import { declaredKinds, objectFields, VariablesSchema, versionName } from './template.ts';
import { UNIQUE_NAMES } from './workflow.ts';

const VersionSchema = fields(
  'One version of the template. Its fields replace those of the template, except that variables are merged by name.',
  {
    name: versionName('The name of the version, which `objectReference.version` refers to.'),
    description: descriptionField,
    versionState: optional(
      choice(
        'A `draft` version is used only by objects that name it in `objectReference.version`. A `disabled` version can be used only by objects that already use it. Default: `active`.',
        ['active', 'draft', 'disabled'],
      ),
    ),
    ...objectFields,
    variables: optional(VariablesSchema),
    ...scheduleRuleFields,
  },
);
export type TemplateVersion = Static<typeof VersionSchema>;

export const CronResourceTemplateSpecSchema = fields(
  'The objects, variables and schedules that this template shares.',
  {
    description: descriptionField,
    ...objectFields,
    variables: optional(VariablesSchema),
    allowedNamespaces: optional(
      list('The other namespaces that may refer to this template, or `"*"` for all.', text('', { maxLength: 63 }), {
        maxItems: 1000,
      }),
    ),
    kinds: optional(
      declaredKinds(
        'The only kinds that this template may create. If unset, the author of the template needs permission to create every enabled kind.',
      ),
    ),
    versions: optional(
      list('Named versions, oldest first.', VersionSchema, { minItems: 1, maxItems: 20, ...UNIQUE_NAMES }),
    ),
    ...scheduleRuleFields,
    versionState: optional(
      choice(
        'While this is `draft`, edits to `schedules` and `targetOverrides` do not reach an environment until that environment is edited or redeployed. Default: `active`.',
        ['active', 'draft'],
      ),
    ),
  },
);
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
