import { CompletionCriteriaSchema } from './completion.ts';
import type { KindDefinition } from './kind-definition.ts';
import { LIMITS } from './limits.ts';
import { ClusterNotifySchema, NotifySchema } from './notify.ts';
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
  list,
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
    choice(
      'What happens when a run is due and an earlier run is unfinished. `Forbid` skips the new run, `Replace` ends the earlier run, `Allow` runs both, `Extend` lengthens the open window, and `Queue` makes the new run wait. Default: `Forbid`.',
      ['Forbid', 'Replace', 'Allow', 'Extend', 'Queue'],
    ),
  ),
  maxQueued: optional(
    integer(
      'With `concurrencyPolicy: Queue`, how many runs may wait. When one more is due, the oldest is `Skipped`. Default: 1.',
      {
        minimum: 1,
        maximum: LIMITS.queuedRuns,
      },
    ),
  ),
  retry: optional(
    fields('Repeats a run that did not succeed. Each attempt has the same scheduled time and a new run name.', {
      limit: integer('The maximum number of attempts after the first.', { minimum: 0, maximum: LIMITS.retries }),
      backoff: optional(
        duration('The delay before the second attempt. It doubles for each later attempt. Default: `10s`.'),
      ),
      maxBackoff: optional(duration('The longest delay between two attempts. Default: `10m`.')),
      from: optional(
        choice(
          'Where a new attempt starts. `Start` runs every wave again. `FailedWave` leaves out the Jobs of the waves that succeeded. Default: `Start`.',
          ['Start', 'FailedWave'],
        ),
      ),
      outcomes: optional(
        list(
          'The outcomes that are retried. Default: `Failed` and `TimedOut`.',
          choice('', ['Failed', 'TimedOut', 'Lost']),
          { minItems: 1, maxItems: 3 },
        ),
      ),
    }),
  ),
  completionCriteria: optional(CompletionCriteriaSchema),
  retention: optional(
    fields('How long the objects of finished runs are kept.', {
      successfulRuns: optional(
        integer('How many successful runs keep their objects after a later run has started. Default: 0.', RETAINED),
      ),
      failedRuns: optional(
        integer(
          'How many failed runs keep their objects after a later run has started. Default: the latest failed run, for up to 7 days, unless a later run needs its names or its quota.',
          RETAINED,
        ),
      ),
      ttl: optional(
        duration(
          'Deletes the objects of a run this long after it finished, even if the other retention fields would keep them.',
        ),
      ),
      afterWindow: optional(duration('How long the objects of a window are kept after the window closes.')),
    }),
  ),
  pauseAfterFailures: optional(
    integer('Stops starting runs after this many failures or timeouts in a row. Edit the spec to resume.', {
      minimum: 1,
    }),
  ),
  paused: optional(
    flag(
      'If true, scheduled runs are skipped and nothing is deleted. Runs in progress, `run-now` requests and backfills continue.',
    ),
  ),
  suspend: optional(flag('If true, no runs start, and the objects of all runs are deleted.')),
};

const specRules = celRules(
  {
    rule: "!has(self.concurrencyPolicy) || self.concurrencyPolicy != 'Extend' || has(self.schedule.duration) || has(self.schedule.until)",
    message: 'concurrencyPolicy Extend needs schedule.duration or schedule.until',
  },
  {
    rule: "!has(self.concurrencyPolicy) || self.concurrencyPolicy != 'Queue' || !(has(self.schedule.duration) || has(self.schedule.until))",
    message: 'concurrencyPolicy Queue is for runs without schedule.duration or schedule.until',
  },
  {
    rule: "!has(self.schedule.catchUp) || self.schedule.catchUp != 'All' || has(self.schedule.scheduleWindow)",
    message: 'schedule.catchUp All needs schedule.scheduleWindow',
  },
);

export const CronResourceSpecSchema = fields(
  'What to create, and when.',
  { ...specFields, optOutOptions: optional(OptOutOptionsSchema), notify: optional(NotifySchema) },
  specRules,
);
export type CronResourceSpec = Static<typeof CronResourceSpecSchema>;
export type ConcurrencyPolicy = NonNullable<CronResourceSpec['concurrencyPolicy']>;

export const ClusterCronResourceSpecSchema = fields(
  'What to create, and when.',
  { ...specFields, notify: optional(ClusterNotifySchema) },
  specRules,
);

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
