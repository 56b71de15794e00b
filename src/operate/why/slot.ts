/** Why a schedule did or did not run at some time. */
import type { Schedule as Timing } from '../../api/schedule.ts';
import { originOf, runName } from '../../controllers/runs/run-names.ts';
import { compileWindow } from '../../controllers/windows/compile.ts';
import type { Calendar } from '../../time/calendar.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { calendarOf, timingOf } from '../calendars.ts';
import { eventsOf, type RunRow, runsOf } from '../detail.ts';
import type { Span } from '../past-slots.ts';
import {
  environmentStatus,
  isClusterScaling,
  isEnvironment,
  isMaintenanceWindow,
  namedSchedules,
  optOutsIn,
  runStatus,
  type Schedule,
  titleOf,
  whyNotSynced,
} from '../schedules.ts';
import type { View } from '../view.ts';
import { adviceFor } from './advice.ts';
import { type Explanation, explanationOf, type Statement, statement, withFullStop } from './explanation.ts';
import { explain, explainRun, refusalEventOf } from './present.ts';
import { rerunAdvice } from './recovery.ts';

interface Question extends Span {
  schedule: Schedule;
  view: View;
  /** Which schedule of an environment. */
  name?: string;
}

const MOST_RUNS = 10;

/**
 * Finds the slot that a user means. They may give the time in the cron expression, or the time with the stagger added.
 */
function slotIn(calendar: Calendar, { from, to }: Span): number | undefined {
  const [actual, nominal] = [calendar.next(from - 1), calendar.next(from + calendar.offset - 1)];
  if (actual !== undefined && actual < to) return actual;
  return nominal !== undefined && nominal < to + calendar.offset ? nominal : calendar.openWindow(from)?.start;
}

const LIMITS: [keyof Timing, (timing: Timing) => string][] = [
  ['excludeDates', () => 'excludeDates leaves that day out'],
  ['excludeCalendars', ({ excludeCalendars }) => `that day is a holiday in ${excludeCalendars?.join(' or ')}`],
  ['eligibleDays', ({ eligibleDays }) => `eligibleDays allows only ${eligibleDays?.join(', ')}`],
  ['startTime', ({ startTime }) => `that is before its startTime, ${startTime}`],
  ['endTime', ({ endTime }) => `that is past its endTime, ${endTime}`],
];

/** Finds the field that rules a slot out, by removing such fields one after another until the slot appears. */
function whyNoSlot(question: Question, calendar: Calendar): Statement {
  const { schedule, view, name, from } = question;
  const timing = timingOf(schedule, name) as Timing;
  let relaxed = timing;
  const [, cause] =
    LIMITS.find(([key]) => {
      if (timing[key] === undefined) return false;
      const { [key]: _dropped, ...rest } = relaxed;
      const without = calendarOf(schedule, view.calendars, name, rest);
      if (without) relaxed = rest;
      return without && slotIn(without, question) !== undefined;
    }) ?? [];
  const near = [calendar.latest(from), calendar.next(from)].flatMap((slot) =>
    slot === undefined ? [] : [formatTime(slot)],
  );
  const nearest = near.length > 0 ? ` The nearest ${near.length > 1 ? 'are' : 'is'} ${near.join(' and ')}.` : '';
  const why = cause ? `: ${cause(timing)}` : `, as it is read in ${calendar.zone.name}`;
  return statement(`${name ? `Schedule ${name}` : 'The schedule'} has no slot then${why}.${nearest}`);
}

/** Explains a slot that has no run or history entry in the status. */
function whyNoRecord({ schedule, view, name }: Question, slot: number): Statement[] {
  const { cursor, history = [], phase } = runStatus(schedule);
  const record = environmentStatus(schedule).schedules?.find((one) => one.name === name);
  const its = `The ${record ? `${record.type} slot of ${name} at` : 'slot of'} ${formatTime(slot)}`;
  const isBefore = (time: string | undefined): boolean => slot < Date.parse(time ?? '');
  const optOut = optOutsIn(schedule, 'Active', 'Scheduled', 'Expired').find(
    ({ scheduleName, startTime, endTime }) => scheduleName === name && !isBefore(startTime) && isBefore(endTime),
  );
  if (optOut) return [statement(`${its} is inside opt-out ${optOut.name}, which lasts until ${optOut.endTime}.`)];
  if (isMaintenanceWindow(schedule)) {
    const isFrozen = compileWindow(schedule, view.calendars).freeze?.covers(slot);
    return [statement(`${its} ${isFrozen ? 'is on a frozen day' : 'opens the gate, unless the window is paused'}.`)];
  }
  const halt = ['Suspended', 'Paused', 'Invalid', 'Completed'].find((one) => one === phase);
  if (slot > view.now) {
    return halt
      ? [statement(`${its} will not run while the schedule is ${halt.toLowerCase()}.`, adviceFor(halt, schedule))]
      : [statement(`${its} is still to come, and nothing stands in its way now.`)];
  }
  if (record && Date.parse(record.lastScheduleTime ?? '') === slot) return [statement(`${its} took effect.`)];
  const { creationTimestamp } = schedule.metadata;
  if (isBefore(creationTimestamp))
    return [
      statement(
        `${its} was before the creation, at ${creationTimestamp}.`,
        rerunAdvice(schedule, view, '--at', formatTime(slot)),
      ),
    ];
  const run = runName(schedule, slot);
  const event = eventsOf(schedule, view).find(({ reason, message }) => reason !== 'SyncError' && message.includes(run));
  if (event)
    return [
      statement(`${its} has left the history. Its last Event, ${event.reason}, says: ${withFullStop(event.message)}`),
    ];
  const edited = record?.countsFrom ?? cursor?.sinceTime;
  if (isBefore(edited))
    return [
      statement(`${its} was before the schedule was last edited, at ${edited}, and nothing is on record for it.`),
    ];
  const oldest = record?.lastScheduleTime ?? history.at(-1)?.scheduledTime;
  if (isBefore(oldest)) return [statement(`${its} was due, but the status reaches back only to ${oldest}.`)];
  const isStuck = halt !== undefined || whyNotSynced(schedule, view.now) !== undefined;
  return [
    statement(`${its} is due, and nothing is on record for it${isStuck ? '' : ' yet'}.`),
    explain(schedule, view),
  ];
}

/** The runs of the status that a question is about, newest first. */
export function runsAt(question: Question): RunRow[] {
  const { schedule, view, name, from, to } = question;
  const calendar = calendarOf(schedule, view.calendars, name);
  const slot = calendar && slotIn(calendar, question);
  const isMeant = (run: RunRow): boolean => {
    const [first, last] = [Date.parse(run.scheduledTime), Date.parse(run.throughTime ?? run.scheduledTime)];
    if (slot !== undefined && first <= slot && slot <= last) return true;
    return first < to && last >= from && (first === last || !calendar);
  };
  return runsOf(schedule).filter((run) => (name === undefined || run.name === name) && isMeant(run));
}

function answer(question: Question): Statement[] {
  const { schedule, view, name, to } = question;
  const calendar = calendarOf(schedule, view.calendars, name);
  const slot = calendar && slotIn(calendar, question);
  const runs = runsAt(question);
  const isOneSlot = calendar && slot !== undefined && (calendar.next(slot) ?? to) >= to;
  const asked = isOneSlot ? { scheduledTime: formatTime(slot), staggerSeconds: calendar.offset / SECOND } : undefined;
  const unstarted = runs.filter(({ state }) => state === 'Missed' || state === 'Pending');
  const ofRuns = [
    ...runs
      .slice(0, MOST_RUNS)
      .reverse()
      .map((run) => explainRun(schedule, run, view, run.throughTime ? asked : undefined)),
    ...unstarted.flatMap((run) => refusalEventOf(schedule, view, run)),
  ];
  // A `run-now` or backfill run at that time does not explain what became of the slot.
  const isScheduled = ({ name }: RunRow): boolean => !originOf(name).token && !originOf(name).backfill;
  if (runs.some(isScheduled) || (runs.length > 0 && !calendar)) return ofRuns;
  if (!calendar) {
    const sentence =
      'No run of that time is on record. Its slots cannot be worked out: the schedule is wrong, or a HolidayCalendar cannot be read.';
    return [statement(sentence), explain(schedule, view)];
  }
  return [...(slot === undefined ? [whyNoSlot(question, calendar)] : whyNoRecord(question, slot)), ...ofRuns];
}

export function explainAt(schedule: Schedule, view: View, span: Span, refusals: Statement[] = []): Explanation {
  const names = isEnvironment(schedule) ? namedSchedules(schedule).map(({ name }) => name) : [undefined];
  const statements = isClusterScaling(schedule)
    ? [
        statement(
          'Each namespace has its own copy, with its own zone and opt-outs.',
          'Ask about one of them with -n NAMESPACE.',
        ),
      ]
    : names.flatMap((name) => answer({ ...span, schedule, view, name }));
  if (statements.length === 0) return explanationOf(titleOf(schedule), [statement('It has no schedules.')]);
  const first = refusals.map(({ cures }) => ({ sentences: [], cures }));
  return explanationOf(titleOf(schedule), [...first, ...statements, ...refusals]);
}
