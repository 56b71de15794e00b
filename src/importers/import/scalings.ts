/** What the conversions to ScheduledScalings share. */
import type { JsonMap, KubeObject, Metadata } from '../../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import type { Schedule, When } from '../../api/schedule.ts';
import { groupKind } from '../../controllers/overrides/scalers.ts';
import type { Warn } from '../../documents/findings.ts';
import { convertedObject } from './conversion.ts';
import { schedulesOf, type Week } from './week.ts';

export interface Target {
  apiVersion: string;
  kind: string;
}

/** When the override applies. Without a schedule, it always applies. */
export interface Timing {
  when?: When;
  schedule?: Schedule;
}

export const NEEDS_OVERRIDES =
  'A ScheduledScaling needs the override controller; `cronresource doctor` says whether it is installed';

/**
 * The schedules for a week. Uses `when: Outside` if that needs only one schedule, and either `when: Inside` needs more
 * or `Outside` is `preferred`.
 */
export function timingsOf(week: Week, timeZone: string, preferred: When = 'Inside'): Timing[] {
  if (!week.includes(true)) return [];
  if (!week.includes(false)) return [{}];
  const inside = schedulesOf(week, timeZone).map((schedule) => ({ schedule }));
  const [schedule, another] = schedulesOf(
    week.map((isOn) => !isOn),
    timeZone,
  );
  return !another && (preferred === 'Outside' || inside.length > 1) ? [{ when: 'Outside', schedule }] : inside;
}

/**
 * A ScheduledScaling for each spec, or a ResourceOverride if it has no schedule. Names after the first end in -2, -3
 * and so on.
 */
export function scalingsOf(metadata: Metadata, specs: (Timing & JsonMap)[]): KubeObject[] {
  return specs.map((spec, index) => {
    const name = index === 0 ? metadata.name : `${metadata.name}-${index + 1}`;
    return convertedObject(spec.schedule ? 'ScheduledScaling' : 'ResourceOverride', { ...metadata, name }, spec);
  });
}

export function warnOfTargetKind(target: Target, field: string, warn: Warn): void {
  if (DEFAULT_TARGET_KINDS.some((usual) => groupKind(usual) === groupKind(target))) return;
  warn(field, `an operator must enable ${target.kind} as a target kind of overrides`);
}
