import type { KubeObject } from '../api/objects.ts';
import { attempt, SpecError } from '../api/problems.ts';
import type { Schedule as Timing } from '../api/schedule.ts';
import { compileScaling } from '../controllers/scaling/rules.ts';
import { Calendar, ownerOf } from '../time/calendar.ts';
import { withRememberedCalendars } from '../time/remembered-holidays.ts';
import {
  environmentStatus,
  isClusterScaling,
  isEnvironment,
  isScaling,
  namedSchedules,
  runStatus,
  type Schedule,
} from './schedules.ts';

/** The object's `spec.schedule`, or for an environment the schedule called `name`. */
export function timingOf(schedule: Schedule, name?: string): Timing | undefined {
  if (!isEnvironment(schedule)) return schedule.spec.schedule as Timing | undefined;
  return namedSchedules(schedule).find((one) => one.name === name)?.schedule;
}

/**
 * The calendar that the hook uses, or that it would use for another `timing`. Undefined for a schedule that is invalid,
 * or that names a HolidayCalendar which is neither among `calendars` nor remembered in its status.
 */
export function calendarOf(
  schedule: Schedule,
  calendars: KubeObject[],
  name?: string,
  timing = timingOf(schedule, name),
): Calendar | undefined {
  // A ClusterScheduledScaling has no calendar itself. Each of its copies has one, in the zone of its namespace.
  if (!timing || isClusterScaling(schedule)) return undefined;
  const holidays = withRememberedCalendars(calendars, runStatus(schedule).calendars);
  // A schedule that was renamed keeps the stagger offset of its first name.
  const { firstName = name } = environmentStatus(schedule).schedules?.find((one) => one.name === name) ?? {};
  const calendar = attempt(() =>
    isScaling(schedule)
      ? compileScaling({ ...schedule, spec: { ...schedule.spec, schedule: timing } }, holidays).calendar
      : new Calendar(timing, ownerOf(schedule, firstName), 'spec.schedule', holidays),
  );
  return calendar instanceof SpecError ? undefined : calendar;
}
