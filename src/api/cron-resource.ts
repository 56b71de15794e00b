import { CompletionCriteriaSchema } from './completion.ts';
import type { KindDefinition } from './kind-definition.ts';
import { LIMITS } from './limits.ts';
import { OptOutOptionsSchema } from './opt-out.ts';
import { RUN_COLUMNS, RunStatusSchema } from './run-status.ts';
import { ScheduleSchema } from './schedule.ts';
import {
  celRules,
  choice,
  descriptionField,
  duration,
  fields,
  flag,
  integer,
  optional,
  type Static,
} from './schema.ts';
import { TemplateSchema, VariablesSchema } from './template.ts';

const RETAINED = { minimum: 0, maximum: LIMITS.retainedRuns };

const specFields = {
  description: descriptionField,
  schedule: ScheduleSchema,
  template: TemplateSchema,
  variables: optional(VariablesSchema),
  concurrencyPolicy: optional(
    choice('What a slot does while an earlier run is unfinished. Default: `Forbid`.', [
      'Forbid',
      'Replace',
      'Allow',
      'Extend',
    ]),
  ),
  completionCriteria: optional(CompletionCriteriaSchema),
  retention: optional(
    fields('How long the objects of runs that are over stay.', {
      successfulRuns: optional(integer('Successful runs to keep after a later run has started. Default: 0.', RETAINED)),
      failedRuns: optional(integer('Failed runs to keep after a later run has started. Default: 0.', RETAINED)),
      ttl: optional(duration('Delete them this long after the run finished, whatever else applies.')),
      afterWindow: optional(duration('Leave the objects of a closed window for this long.')),
    }),
  ),
  pauseAfterFailures: optional(
    integer('Start no more runs after this many failures or timeouts in a row, until an edit.', { minimum: 1 }),
  ),
  suspend: optional(flag('Starts no runs, and deletes the objects of all runs.')),
};

const specRules = celRules({
  rule: "!has(self.concurrencyPolicy) || self.concurrencyPolicy != 'Extend' || has(self.schedule.duration) || has(self.schedule.until)",
  message: 'concurrencyPolicy Extend needs schedule.duration or schedule.until',
});

export const CronResourceSpecSchema = fields(
  'What to create, and when.',
  { ...specFields, optOutOptions: optional(OptOutOptionsSchema) },
  specRules,
);
export type CronResourceSpec = Static<typeof CronResourceSpecSchema>;
export type ConcurrencyPolicy = NonNullable<CronResourceSpec['concurrencyPolicy']>;

export const ClusterCronResourceSpecSchema = fields('What to create, and when.', specFields, specRules);

export const CRON_RESOURCE: KindDefinition = {
  kind: 'CronResource',
  plural: 'cronresources',
  shortNames: ['cronres', 'cres'],
  namespaced: true,
  description: 'Creates objects on a schedule, and deletes them when they are done or their time is up.',
  spec: CronResourceSpecSchema,
  status: RunStatusSchema,
  columns: RUN_COLUMNS,
};

export const CLUSTER_CRON_RESOURCE: KindDefinition = {
  ...CRON_RESOURCE,
  kind: 'ClusterCronResource',
  plural: 'clustercronresources',
  shortNames: ['ccronres', 'ccres'],
  namespaced: false,
  description: 'A CronResource at cluster scope, for Namespaces and for objects in several namespaces.',
  spec: ClusterCronResourceSpecSchema,
};
