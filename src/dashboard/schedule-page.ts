/** One schedule in full, read afresh. */
import { CRON_RESOURCE_TEMPLATE } from '../api/cron-resource-template.ts';
import { HOLIDAY_CALENDAR } from '../api/holiday-calendar.ts';
import type { MaintenanceWindowStatus } from '../api/maintenance-window.ts';
import { isMap, type KubeObject, valueAt } from '../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { originOf } from '../controllers/runs/run-names.ts';
import { windowInWords } from '../explain/object-words.ts';
import { scheduleInWords } from '../explain/schedule-words.ts';
import type { Timetable } from '../forecast/timetable.ts';
import { skippableSchedules } from '../operate/actions/opt-out.ts';
import type { Cluster } from '../operate/cluster.ts';
import { detailOf, runsOf } from '../operate/detail.ts';
import { diffOf } from '../operate/diff.ts';
import { despite, OperateError } from '../operate/errors.ts';
import { objectsIn, readSchedule } from '../operate/reading.ts';
import {
  environmentStatus,
  isCron,
  isEnvironment,
  isMaintenanceWindow,
  SCHEDULE_TYPES,
  type Schedule,
} from '../operate/schedules.ts';
import { timetablesOf } from '../operate/timetables.ts';
import type { View } from '../operate/view.ts';
import { findRefusals } from '../operate/why/refusals.ts';
import { whyOf } from './attention.ts';
import { runWithFailedLog } from './failures.ts';
import { parseKey } from './keys.ts';
import type { SchedulePage } from './protocol.ts';
import { rowOf } from './rows.ts';

/** The key comes from the browser, so only the kinds in `types` can be read with it. */
export async function getByKey(cluster: Cluster, key: string, types = SCHEDULE_TYPES): Promise<KubeObject> {
  const { kind, namespace, name } = parseKey(key);
  const type = types.find((one) => one.kind === kind && one.namespaced === (namespace !== undefined));
  const object = type && name && (await cluster.get(type, { namespace, name }));
  if (object) return object;
  throw new OperateError('NotFound', `there is no ${kind} ${namespace ? `${namespace}/` : ''}${name}`);
}

function variablesOf(schedule: Schedule, view: View): string[] {
  const shared = view.ofKind(CRON_RESOURCE_TEMPLATE.kind).flatMap(({ spec }) => [spec, valueAt(spec, ['versions'])]);
  const declared = [schedule.spec, ...shared.flat()].flatMap((holder) => valueAt(holder, ['variables']) ?? []);
  return [...new Set(declared.filter(isMap).map(({ name }) => String(name)))];
}

/** The kinds of the schedule's objects, targets or copies that the user may not list. */
function hiddenKindsOf(schedule: Schedule, view: View): string[] {
  if (!isCron(schedule) && !isEnvironment(schedule))
    return [...view.hidden].filter((kind) => !['Event', HOLIDAY_CALENDAR.kind, SCHEDULE_OPT_OUT.kind].includes(kind));
  const templates = [schedule.spec.template, ...view.ofKind(CRON_RESOURCE_TEMPLATE.kind).map(({ spec }) => spec)];
  const named = templates.flatMap(objectsIn).map((object) => valueAt(object, ['kind']));
  return [...view.hidden].filter((kind) => kind === CRON_RESOURCE_TEMPLATE.kind || named.includes(kind));
}

export function timingsOf(schedule: Schedule, timetables: Timetable[]): SchedulePage['timings'] {
  return timetables.map((timetable) => ({
    name: timetable.name,
    role: timetable.role,
    zone: timetable.calendar.zone.name,
    sentences: scheduleInWords(timetable, Date.parse(schedule.metadata.creationTimestamp)),
  }));
}

export async function schedulePageOf(
  cluster: Cluster,
  key: string,
  windows: KubeObject[],
  readOnly: boolean,
): Promise<SchedulePage> {
  const schedule = (await getByKey(cluster, key)) as Schedule;
  const [view, diff] = await Promise.all([
    readSchedule(cluster, schedule, windows),
    environmentStatus(schedule).pendingRevision === undefined
      ? undefined
      : diffOf(cluster, schedule).catch(despite(['Forbidden', 'Refused', 'Unanswered'], ({ message }) => message)),
  ]);
  return {
    row: rowOf(schedule, view),
    detail: detailOf(schedule, view),
    // Refusals are found by a dry run, and with --read-only not even that is sent.
    why: whyOf(schedule, view, readOnly ? [] : await findRefusals(cluster, schedule, view)),
    window: isMaintenanceWindow(schedule)
      ? {
          sentences: windowInWords(schedule),
          targets: (schedule.status as MaintenanceWindowStatus | undefined)?.targets,
        }
      : undefined,
    failedRun: runWithFailedLog(schedule, view),
    attempts: Object.fromEntries(runsOf(schedule).map(({ name }) => [name, originOf(name).attempt])),
    description: schedule.spec.description as string | undefined,
    timings: timingsOf(schedule, timetablesOf(schedule, view)),
    variables: isCron(schedule) ? variablesOf(schedule, view) : [],
    skippableSchedules: skippableSchedules(schedule),
    diff,
    gaps: view.gaps,
    approved: view
      .optOutsOf(schedule)
      .flatMap((one) => (valueAt(one, ['status', 'approval', 'approved']) ? one.metadata.name : [])),
    hiddenKinds: hiddenKindsOf(schedule, view).sort(),
    hidesEvents: view.hidden.has('Event'),
  };
}
