/**
 * A layer around a planner that keeps its schedule going when a HolidayCalendar is deleted or gets a wrong date. The
 * planner sees the calendar's last valid dates, and the schedule is not ready until the calendar is repaired.
 */

import { withVerdicts } from '../src/api/conditions.ts';
import { valueAt } from '../src/api/objects.ts';
import type { Observation } from '../src/api/planning.ts';
import { SpecError } from '../src/api/problems.ts';
import { REMEMBERED, type RememberedCalendar } from '../src/api/remembered-calendars.ts';
import { conditionIn, type Planner, type Status } from '../src/controllers/signals/layer.ts';
import { windowsOfEnvironment } from '../src/controllers/windows/compile.ts';
import { notReady } from '../src/template/readiness.ts';
import { calendarNamesIn, readHolidays } from '../src/time/holidays.ts';
import { formatTime, wholeSecond } from '../src/time/instants.ts';
import { rememberedFormOf, withRememberedCalendars } from '../src/time/remembered-holidays.ts';

/** A wrong date in a MaintenanceWindow's calendar may be a new change freeze, so that gate has to stay closed. */
function replaceableCalendars({ parent, related }: Observation<Status>): RememberedCalendar[] {
  const remembered = parent.status?.calendars;
  if (!remembered) return [];
  const ofWindows = windowsOfEnvironment(parent, related).flatMap(({ object }) => calendarNamesIn(object.spec));
  return remembered.filter(({ name }) => !ofWindows.includes(name));
}

export function withCalendarMemory(planner: Planner): Planner {
  return (observation) => {
    const { parent, related, now } = observation;
    const replaceable = replaceableCalendars(observation);
    const plan = planner({ ...observation, related: withRememberedCalendars(related, replaceable) });
    const rules = [parent.spec, valueAt(plan.status, ['takenFromTemplate', 'rules'])];
    const names = [...new Set(rules.flatMap(calendarNamesIn))].slice(0, REMEMBERED.calendars);
    if (names.length === 0 && !parent.status?.calendars) return plan;

    let problem: SpecError | undefined;
    const calendars = names.flatMap((name) => {
      const holidays = readHolidays(name, related);
      if (!(holidays instanceof SpecError)) return [rememberedFormOf(holidays, now)];
      if (replaceable.some((one) => one.name === name)) problem ??= holidays;
      return parent.status?.calendars?.filter((one) => one.name === name) ?? [];
    });
    const status = { ...plan.status, calendars: calendars.length > 0 ? calendars : undefined };
    if (!problem) return { ...plan, status };

    const verdict = notReady(problem.reason, `${problem.problem}. The schedule goes on with its last valid dates.`);
    const hasOtherProblem = conditionIn(status, 'Ready')?.status === 'False';
    const verdicts = { Ready: hasOtherProblem ? undefined : verdict, CalendarsCurrent: verdict };
    const conditions = withVerdicts(status.conditions, verdicts, parent, formatTime(wholeSecond(now)));
    return { ...plan, status: { ...status, conditions } };
  };
}
