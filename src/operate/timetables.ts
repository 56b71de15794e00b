/** The timetables of a schedule in a cluster. They need no template, so permission to list schedules is enough. */
import type { ConcurrencyPolicy } from '../api/cron-resource.ts';
import type { ScheduleRules } from '../api/environment-schedules.ts';
import { selectsLabels } from '../api/label-selector.ts';
import { MAINTENANCE_WINDOW } from '../api/maintenance-window.ts';
import { attempt, SpecError } from '../api/problems.ts';
import type { Schedule as Timing } from '../api/schedule.ts';
import { compilePolicy } from '../controllers/cluster-scaling/policy.ts';
import type { Exemption } from '../controllers/opt-outs/opt-outs.ts';
import { compileWindow, windowsOfEnvironment } from '../controllers/windows/compile.ts';
import { progressOf, type Role, type Timetable } from '../forecast/timetable.ts';
import { windowTimetables } from '../forecast/windows.ts';
import type { Calendar } from '../time/calendar.ts';
import { calendarOf } from './calendars.ts';
import {
  environmentStatus,
  isClusterScaling,
  isCron,
  isEnvironment,
  isMaintenanceWindow,
  namedSchedules,
  optOutsIn,
  runStatus,
  type Schedule,
} from './schedules.ts';
import type { View } from './view.ts';

const isHalted = (schedule: Schedule): boolean =>
  Boolean(schedule.spec.suspend || schedule.spec.paused) ||
  ['Paused', 'Invalid', 'Completed'].includes(runStatus(schedule).phase ?? '');

function exemptionsOf(schedule: Schedule, name: string | undefined): Exemption[] {
  return optOutsIn(schedule, 'Active', 'Scheduled', 'Expired').flatMap((one) =>
    one.scheduleName === name && one.startTime && one.endTime
      ? {
          name: one.name,
          start: Date.parse(one.startTime),
          end: Date.parse(one.endTime),
          active: one.state === 'Active',
          wake: one.wake,
        }
      : [],
  );
}

function ownCalendar(schedule: Schedule, { calendars }: View): Calendar | undefined {
  if (!isClusterScaling(schedule)) return calendarOf(schedule, calendars);
  const calendar = attempt(() => compilePolicy(schedule, calendars).rules.calendar);
  return calendar instanceof SpecError ? undefined : calendar;
}

function ofRuns(schedule: Schedule, view: View): Timetable[] {
  const calendar = ownCalendar(schedule, view);
  if (!calendar) return [];
  const timing = schedule.spec.schedule as Timing;
  const role: Role = !isCron(schedule) ? 'scaling' : calendar.windowed ? 'window' : 'run';
  const policy = (schedule.spec.concurrencyPolicy ?? 'Forbid') as ConcurrencyPolicy;
  return [
    {
      role,
      field: 'spec.schedule',
      schedule: timing,
      calendar,
      halted: isHalted(schedule),
      exemptions: exemptionsOf(schedule, undefined),
      concurrencyPolicy: role === 'scaling' ? 'Extend' : policy,
      ...progressOf(schedule, calendar),
    },
  ];
}

/** The MaintenanceWindows or the target override that open an environment's gate in place of its `deploy` schedules. */
function gatesOf(environment: Schedule, view: View): Timetable[] {
  const { gate, takenFromTemplate } = environmentStatus(environment);
  const timetable = (schedule: Timing, calendar: Calendar): Timetable => ({
    role: 'gate',
    field: '',
    name: gate?.setBy,
    schedule,
    calendar,
    halted: gate?.paused || isHalted(environment),
  });
  if (gate?.rule === 'MaintenanceWindow') {
    const related = [MAINTENANCE_WINDOW.kind, 'Namespace'].flatMap((kind) => view.ofKind(kind));
    const windows = windowsOfEnvironment(environment, [...related, ...view.calendars]);
    return windowTimetables(windows, environment).map((one) => ({
      ...one,
      halted: one.halted || isHalted(environment),
    }));
  }
  if (gate?.rule !== 'TargetOverride') return [];
  const override = ([takenFromTemplate?.rules ?? {}, environment.spec] as ScheduleRules[])
    .flatMap(({ targetOverrides = [] }) => targetOverrides)
    .find(({ selector }) => selectsLabels(selector, environment.metadata.labels));
  const calendar = override && calendarOf(environment, view.calendars, undefined, override.schedule);
  return calendar ? [timetable(override.schedule, calendar)] : [];
}

function ofEnvironment(environment: Schedule, view: View): Timetable[] {
  const records = environmentStatus(environment).schedules ?? [];
  const named = namedSchedules(environment).flatMap(({ name, type, schedule, enforced }): Timetable[] => {
    const calendar = calendarOf(environment, view.calendars, name);
    if (!calendar) return [];
    const source = records.find((record) => record.name === name)?.source;
    const halted = isHalted(environment) && !(type === 'destroy' && source === 'Template');
    const exemptions = exemptionsOf(environment, name);
    return [{ name, role: type, field: '', schedule, calendar, halted, source, enforced, exemptions }];
  });
  return [...named, ...gatesOf(environment, view)];
}

/** Empty for a schedule that is invalid, or that names a HolidayCalendar which cannot be read. */
export function timetablesOf(schedule: Schedule, view: View): Timetable[] {
  if (isMaintenanceWindow(schedule)) return windowTimetables([compileWindow(schedule, view.calendars)]);
  return isEnvironment(schedule) ? ofEnvironment(schedule, view) : ofRuns(schedule, view);
}

/** Changes whenever the result of `timetablesOf` has to be computed again. A run without a window does not change it. */
export function timetablesIdOf(schedule: Schedule): string {
  const { uid, generation } = schedule.metadata;
  const { optOuts, runCount, active = [] } = runStatus(schedule);
  const windowEnds = active.flatMap(({ endTime }) => endTime ?? []);
  const { gate, takenFromTemplate, schedules } = environmentStatus(schedule);
  const isCounted = (schedule.spec.schedule as Timing | undefined)?.maxCount !== undefined;
  const ofGate = gate && [
    schedule.metadata.labels,
    gate.rule,
    gate.setBy,
    gate.paused,
    takenFromTemplate,
    schedules?.length,
  ];
  return JSON.stringify([uid, generation, isHalted(schedule), optOuts, isCounted && runCount, windowEnds, ofGate]);
}
