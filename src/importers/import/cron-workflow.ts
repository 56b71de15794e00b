/** Converts Argo's CronWorkflow. The CronResource creates the Workflows, and Argo still runs them. */
import { groupOf, type JsonMap, type KubeObject } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { choice, fields, freeForm, list, optional, type Static, text } from '../../api/schema.ts';
import { conformSpec } from '../../api/validation.ts';
import type { Warn } from '../../documents/findings.ts';
import { formatDuration } from '../../time/duration.ts';
import { SECOND } from '../../time/instants.ts';
import { literal } from '../literal.ts';
import { convertedObject, type ImportContext, type Importer } from './conversion.ts';
import { type Given, retentionOf, runFields, scheduleOf, warnOfOwner } from './runs.ts';

const CronWorkflowSpecSchema = fields('', {
  schedule: optional(text()),
  schedules: optional(list('', text())),
  timezone: optional(text()),
  ...runFields,
  concurrencyPolicy: optional(choice('', ['Allow', 'Forbid', 'Replace', ''])),
  when: optional(text()),
  stopStrategy: optional(freeForm('')),
  workflowMetadata: optional(freeForm('')),
  workflowSpec: freeForm(''),
});
type CronWorkflowSpec = Static<typeof CronWorkflowSpecSchema>;

/** Argo hands these from a CronWorkflow to its Workflows. */
const INHERITED_LABEL = /^workflows\.argoproj\.io\/(controller-instanceid|creator(-email|-preferred-username)?)$/;

/**
 * Argo's deadline applies only to late starts. `scheduleWindow` applies to every start, so it must allow for a normal
 * delay.
 */
const LEAST_WINDOW_SECONDS = 60;
/** A Workflow that is deleted sooner may be gone before any sync has seen how it ended. */
const LEAST_TTL_SECONDS = 60;

const inPhase = (...values: string[]): JsonMap => ({
  selectorTerms: [{ matchFieldExpressions: [{ key: 'status.phase', operator: 'In', values }] }],
});

function expressionsOf({ schedule, schedules = [] }: CronWorkflowSpec): Given[] {
  if (schedule && schedules.length > 0) throw new SpecError('spec.schedule', 'Argo refuses it beside schedules');
  if (schedule) return [[schedule, 'spec.schedule']];
  if (schedules.length === 0) throw new SpecError('spec.schedules', 'is required');
  return schedules.map((each, index) => [each, `spec.schedules[${index}]`]);
}

function checkConditions({ when, stopStrategy }: CronWorkflowSpec): void {
  if (when) {
    throw new SpecError(
      'spec.when',
      'has no counterpart; remove it, and see eligibleDays, excludeDates and repeatInterval',
    );
  }
  if (stopStrategy) {
    throw new SpecError('spec.stopStrategy', 'has no counterpart; remove it, and see maxCount and pauseAfterFailures');
  }
}

function workflowOf({ apiVersion, metadata }: KubeObject, spec: CronWorkflowSpec, warn: Warn): JsonMap {
  const { workflowSpec, workflowMetadata: { labels, annotations, finalizers } = {} } = spec;
  for (const [key, seconds] of Object.entries(workflowSpec.ttlStrategy ?? {})) {
    if (Number(seconds) >= LEAST_TTL_SECONDS) continue;
    warn(
      `spec.workflowSpec.ttlStrategy.${key}`,
      `Argo may delete a Workflow before its outcome is seen, and the run is then Lost; use ${LEAST_TTL_SECONDS} or more`,
    );
  }
  if (JSON.stringify(workflowSpec).includes('workflows.argoproj.io/cron-workflow')) {
    warn('spec.workflowSpec', 'uses the label workflows.argoproj.io/cron-workflow, which the Workflows no longer have');
  }
  const inherited = Object.entries(metadata.labels ?? {}).filter(([key]) => INHERITED_LABEL.test(key));
  return {
    apiVersion,
    kind: 'Workflow',
    metadata: {
      labels: labels || inherited.length > 0 ? { ...Object.fromEntries(inherited), ...(labels as JsonMap) } : undefined,
      // Argo fills {{workflow.scheduledTime}} from this.
      annotations: { 'workflows.argoproj.io/scheduled-time': '${run.startTime}', ...(annotations as JsonMap) },
      finalizers,
    },
    spec: workflowSpec,
  };
}

function convert(cronWorkflow: KubeObject, context: ImportContext): KubeObject[] {
  const { warn } = context;
  const spec = conformSpec(CronWorkflowSpecSchema, literal(cronWorkflow.spec));
  checkConditions(spec);
  const schedule = scheduleOf(expressionsOf(spec), [spec.timezone, 'spec.timezone'], context);
  const seconds = Math.max(spec.startingDeadlineSeconds ?? 0, LEAST_WINDOW_SECONDS);
  warnOfOwner(cronWorkflow, warn);
  if (spec.concurrencyPolicy === 'Replace') {
    warn('spec.concurrencyPolicy', 'a Workflow that is replaced is deleted, where Argo terminates and keeps it');
  }
  return [
    convertedObject('CronResource', cronWorkflow.metadata, {
      schedule: { ...schedule, scheduleWindow: formatDuration(seconds * SECOND) },
      concurrencyPolicy: spec.concurrencyPolicy || 'Allow',
      retention: retentionOf(spec, 'Workflow', warn),
      paused: spec.suspend || undefined,
      completionCriteria: { selector: inPhase('Succeeded'), failureSelector: inPhase('Failed', 'Error') },
      template: { state: workflowOf(cronWorkflow, spec, warn) },
    }),
  ];
}

export const CRON_WORKFLOW_IMPORTER: Importer = {
  sources: ['argo'],
  accepts: ({ apiVersion, kind }) => kind === 'CronWorkflow' && groupOf(apiVersion) === 'argoproj.io',
  convert,
  advice: [
    'Suspend or delete each CronWorkflow as you apply its CronResource, or both will start a Workflow at each slot.',
    'An operator must enable Workflows: cronresource install --kinds Workflow.argoproj.io/v1alpha1:workflows:Namespaced',
  ],
};
