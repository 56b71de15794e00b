import { enabledKinds } from '../../api/child-kinds.ts';
import { type KubeObject, type Resource, valueAt } from '../../api/objects.ts';
import type { OverrideSpec } from '../../api/override.ts';
import { SpecError } from '../../api/problems.ts';
import { NOT_WITH_OUTSIDE, ScheduledScalingSpecSchema, WINDOW_NEEDED } from '../../api/scaling.ts';
import type { Schedule, When } from '../../api/schedule.ts';
import { conformSpec } from '../../api/validation.ts';
import { OVERRIDE_KIND } from '../overrides/api.ts';
import { asChildSpec } from '../overrides/child-spec.ts';
import { compileOverride } from '../overrides/compile.ts';
import { calendarOf, type Rules, rulesOf, type Timing } from '../runs/rules.ts';
import { salvageTiming } from '../runs/salvage.ts';
import { checkWakeOnVisit } from './wake-on-visit.ts';

export interface ScalingRules extends Rules {
  override: OverrideSpec;
}

const KINDS = enabledKinds([OVERRIDE_KIND]);
/** The spec is put in afterwards, so that a patch which looks like a placeholder stays as it is. */
const TEMPLATE = { state: { apiVersion: OVERRIDE_KIND.apiVersion, kind: OVERRIDE_KIND.kind } };
/** The longest duration there is, which `endTime` then cuts short. */
const UNTIL_THE_END = '36525d';

function asWindowSchedule(schedule: Schedule, when: When | undefined): Schedule {
  const conflicting = when === 'Outside' && NOT_WITH_OUTSIDE.find((key) => schedule[key] !== undefined);
  if (conflicting) throw new SpecError(`spec.schedule.${conflicting}`, 'cannot be set together with when: Outside');
  if (schedule.replicas !== undefined)
    throw new SpecError('spec.schedule.replicas', 'goes beside schedule, not inside it');
  const { cron, crons, repeatInterval, startTime, endTime, duration, until } = schedule;
  const repeats = (cron ?? crons ?? repeatInterval) !== undefined;
  if (duration !== undefined || until !== undefined) {
    // Other kinds repeat hourly by default. Here that would make a window of an hour or more hold the targets for
    // ever.
    return repeats || startTime === undefined
      ? schedule
      : { ...schedule, scheduleType: schedule.scheduleType ?? 'Once' };
  }
  const { scheduleType = startTime === undefined ? 'ImmediatelyOnce' : 'Once' } = schedule;
  if (endTime === undefined || repeats || !scheduleType.endsWith('Once'))
    throw new SpecError('spec.schedule', WINDOW_NEEDED);
  return { ...schedule, scheduleType, duration: UNTIL_THE_END };
}

/**
 * Validates a ScheduledScaling, and compiles it to a CronResource with `concurrencyPolicy: Extend` whose only object
 * is an override.
 */
export function compileScaling(parent: Resource, related: KubeObject[] = []): ScalingRules {
  const {
    schedule: given,
    when,
    suspend,
    optOutOptions,
    wakeOnVisit,
    notify: _notify,
    notifyPolicy: _notifyPolicy,
    ...fields
  } = conformSpec(ScheduledScalingSpecSchema, parent.spec);
  checkWakeOnVisit(wakeOnVisit, optOutOptions);
  const schedule = asWindowSchedule(given, when);
  const override = asChildSpec(compileOverride(fields).spec);
  const rules = rulesOf(
    { schedule, suspend, optOutOptions, concurrencyPolicy: 'Extend', template: TEMPLATE },
    parent,
    related,
    KINDS,
    when,
  );
  const summary =
    schedule.duration === given.duration ? rules.summary : `${given.startTime ?? 'now'} to ${given.endTime}`;
  return { ...rules, summary: when === 'Outside' ? `outside ${summary}` : summary, takesRunNow: false, override };
}

/** What can be read of a ScheduledScaling that does not compile. */
export function salvageScaling(parent: Resource, related: KubeObject[]): Timing {
  const timing = salvageTiming(parent, related, () => {
    const { schedule, when } = ScheduledScalingSpecSchema.properties;
    const side = conformSpec(when, valueAt(parent.spec, ['when']) ?? 'Inside');
    const given = conformSpec(schedule, valueAt(parent.spec, ['schedule']));
    return calendarOf({ schedule: asWindowSchedule(given, side) }, parent, related, side);
  });
  return { ...timing, policy: 'Extend' };
}
