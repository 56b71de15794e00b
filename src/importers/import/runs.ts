/** What the conversions to CronResources share. */
import { LIMITS } from '../../api/limits.ts';
import type { JsonMap, KubeObject } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { choice, flag, integer, optional } from '../../api/schema.ts';
import type { Warn } from '../../documents/findings.ts';
import { everyInterval } from '../../time/slots.ts';
import { parseZone } from '../../time/zone.ts';
import { type ImportContext, warnOfClockChanges } from './conversion.ts';

const count = optional(integer('', { minimum: 0 }));

/** The fields that Argo took over from CronJob. */
export const runFields = {
  startingDeadlineSeconds: count,
  concurrencyPolicy: optional(choice('', ['Allow', 'Forbid', 'Replace'])),
  suspend: optional(flag('')),
  successfulJobsHistoryLimit: count,
  failedJobsHistoryLimit: count,
};

export type Given<T = string> = [value: T, field: string];

/** For one expression or more, each of which may name its zone. Throws a SpecError. */
export function scheduleOf(
  expressions: Given[],
  [givenZone, zoneField]: Given<string | undefined>,
  context: ImportContext,
): JsonMap {
  const { warn, controllerZone } = context;
  const zones: string[] = [];
  const crons = expressions.map(([expression, field]) => {
    const [, prefixZone, cron = ''] = /^(?:(?:CRON_)?TZ=(\S+)\s+)?(.*)$/s.exec(expression.trim()) ?? [];
    const timeZone = prefixZone ?? (givenZone || controllerZone);
    warnOfClockChanges(cron, parseZone(timeZone, prefixZone ? field : zoneField), field, context);
    if (everyInterval(cron) !== undefined) {
      warn(field, 'the interval starts anew when the CronResource is created; set startTime to keep its phase');
      return cron;
    }
    if (timeZone === undefined) {
      warn(zoneField, "not set, so it follows its controller's zone; UTC is assumed (see --time-zone)");
    }
    zones.push(timeZone ?? 'UTC');
    if (zones.at(-1) !== zones[0]) throw new SpecError(field, `is not in ${zones[0]}, and a schedule has one zone`);
    return cron;
  });
  const [cron = ''] = crons;
  if (crons.length > 1) return { crons, timeZone: zones[0] };
  return zones[0] ? { cron, timeZone: zones[0] } : { repeatInterval: everyInterval(cron) };
}

export function retentionOf(
  spec: { successfulJobsHistoryLimit?: number; failedJobsHistoryLimit?: number },
  kind: string,
  warn: Warn,
): JsonMap {
  const retained = (key: keyof typeof spec, otherwise: number): number => {
    const [limit, field] = [spec[key] ?? otherwise, `spec.${key}`];
    if (limit === 0) warn(field, `a finished ${kind} stays until the next run starts; retention.ttl removes it sooner`);
    if (limit > LIMITS.retainedRuns)
      warn(field, `lowered to ${LIMITS.retainedRuns}, the most runs that can be retained`);
    return Math.min(limit, LIMITS.retainedRuns);
  };
  return {
    successfulRuns: retained('successfulJobsHistoryLimit', 3),
    failedRuns: retained('failedJobsHistoryLimit', 1),
  };
}

export function warnOfOwner({ metadata }: KubeObject, warn: Warn): void {
  const owner = metadata.ownerReferences?.find?.((reference) => reference?.controller);
  if (owner) warn('metadata.ownerReferences', `${quote(owner.name)} owns it, and may bring it back if deleted`);
}
