import type { KubeObject } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { fields, freeForm, optional, text } from '../../api/schema.ts';
import { conformSpec } from '../../api/validation.ts';
import { formatDuration } from '../../time/duration.ts';
import { SECOND } from '../../time/instants.ts';
import { literal } from '../literal.ts';
import { convertedObject, type ImportContext, type Importer } from './conversion.ts';
import { retentionOf, runFields, scheduleOf, warnOfOwner } from './runs.ts';

const CronJobSpecSchema = fields('', {
  schedule: text(),
  timeZone: optional(text()),
  ...runFields,
  jobTemplate: fields('', { metadata: optional(freeForm('')), spec: freeForm('') }),
});

function convert(cronJob: KubeObject, context: ImportContext): KubeObject[] {
  const { warn } = context;
  const spec = conformSpec(CronJobSpecSchema, literal(cronJob.spec));
  const { startingDeadlineSeconds: deadline, concurrencyPolicy = 'Allow', suspend, jobTemplate } = spec;
  if (deadline === 0) {
    throw new SpecError('spec.startingDeadlineSeconds', 'is 0, which leaves no time to start; raise it or remove it');
  }
  const schedule = scheduleOf([[spec.schedule, 'spec.schedule']], [spec.timeZone, 'spec.timeZone'], context);
  warnOfOwner(cronJob, warn);
  if (suspend) {
    warn('spec.suspend', 'becomes paused; unlike a CronJob, it does not run the last missed slot when it is resumed');
  }
  if (concurrencyPolicy === 'Forbid') {
    warn(
      'spec.concurrencyPolicy',
      'a slot that Forbid blocks is skipped for good, where a CronJob starts it late, as Queue does here',
    );
  }
  // A CronJob takes nothing else from the metadata of its template, not even a name.
  const { labels, annotations } = jobTemplate.metadata ?? {};
  const metadata = labels || annotations ? { labels, annotations } : undefined;
  return [
    convertedObject('CronResource', cronJob.metadata, {
      schedule: { ...schedule, scheduleWindow: deadline && formatDuration(deadline * SECOND) },
      concurrencyPolicy,
      retention: retentionOf(spec, 'Job', warn),
      paused: suspend || undefined,
      template: { state: { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: jobTemplate.spec } },
    }),
  ];
}

export const CRON_JOB_IMPORTER: Importer = {
  sources: ['cronjob'],
  accepts: ({ apiVersion, kind }) => kind === 'CronJob' && /^batch\/v1(beta1)?$/.test(apiVersion),
  convert,
  advice: ['Suspend or delete each CronJob as you apply its CronResource, or both will start a Job at each slot.'],
};
