/** What the conversions to ScheduledScalings share. */
import type { JsonMap, KubeObject, Metadata } from '../../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import type { Schedule, When } from '../../api/schedule.ts';
import { groupKind } from '../../controllers/overrides/scalers.ts';
import type { Warn } from '../../documents/findings.ts';
import { successor } from './conversion.ts';
import { schedulesOf, type Week } from './week.ts';

export interface Target {
  apiVersion: string;
  kind: string;
}

/** When targets are held. Without a schedule, that is always. */
export interface Timing {
  when?: When;
  schedule?: Schedule;
}

export const NEEDS_OVERRIDES = 'A ScheduledScaling needs the overrides controller: cronresource manifests --overrides';

/** One schedule where that can be, and of two ways the one that is `preferred`. */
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

/** An object for each spec. The first has the name of `metadata`, and the others a number after it. */
export function holdsOf(metadata: Metadata, specs: (Timing & JsonMap)[]): KubeObject[] {
  return specs.map((spec, index) => {
    const name = index === 0 ? metadata.name : `${metadata.name}-${index + 1}`;
    return successor(spec.schedule ? 'ScheduledScaling' : 'ResourceOverride', { ...metadata, name }, spec);
  });
}

export function warnOfTargetKind(target: Target, field: string, warn: Warn): void {
  if (DEFAULT_TARGET_KINDS.some((usual) => groupKind(usual) === groupKind(target))) return;
  warn(field, `an operator must enable ${target.kind} as a target kind of overrides`);
}
