import { LIMITS } from '../../api/limits.ts';
import { RERUN_ANNOTATION } from '../../api/markers.ts';
import { quote, someOf } from '../../api/problems.ts';
import { parametersOf, runNowOf } from '../../controllers/runs/annotations.ts';
import { parseRerun, whyNoRerun } from '../../controllers/runs/rerun.ts';
import { backfillToken, originOf, rerunToken, runName } from '../../controllers/runs/run-names.ts';
import type { Calendar } from '../../time/calendar.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { calendarOf } from '../calendars.ts';
import type { Cluster } from '../cluster.ts';
import { hasOutcome, needsRerunOf, type RunRow, runsOf } from '../detail.ts';
import { OperateError } from '../errors.ts';
import { beforeStagger, covers, isStuck, latestRunOf, type Slot, type Span, slotsIn } from '../past-slots.ts';
import { checked, rulesOf } from '../rules.ts';
import { commandFor, isCron, runStatus, type Schedule, titleOf } from '../schedules.ts';
import type { View } from '../view.ts';
import { requireValid, waitFor } from '../waiting.ts';
import { type Action, annotate, usageError } from './action.ts';

/** Without `run`, `at`, `failed` or `all`, it means the latest slot that failed or was missed. */
export interface RerunTerms {
  /** Any text that no earlier request had. */
  id: string;
  /** The name of a run in the status. For an entry that stands for several slots, all of them. */
  run?: string;
  at?: Span;
  /** The failed slots of the latest backfill. */
  failed?: boolean;
  /** Every slot in `status.needsRerun`. */
  all?: boolean;
  /** Removes the slots from `status.needsRerun` instead of running them. */
  dismiss?: boolean;
}

export interface RerunAction extends Action {
  id: string;
  /** The names that the new runs will have, oldest slot first. */
  runs: string[];
}

const notFound = (schedule: Schedule, problem: string): OperateError =>
  new OperateError('NotFound', `${titleOf(schedule)} ${problem}`);

/** Releases before 0.3.0 stored neither the variables nor the stagger of a finished run, so these are looked up. */
function slotOfRow(schedule: Schedule, calendar: Calendar | undefined, row: RunRow): Slot {
  const { token, backfill } = originOf(row.name);
  const [runNow, latest] = [runNowOf(schedule), runStatus(schedule).backfill];
  const requested =
    token && runNow?.token === token ? checked(() => parametersOf(runNow.variables, 'variables')) : undefined;
  const ofBackfill = backfill && backfill === backfillToken(latest?.id ?? '') ? latest?.variables : undefined;
  const time = Date.parse(row.scheduledTime);
  const offset = !token && calendar?.withPast.next(time - 1) === time ? calendar.offset : 0;
  return {
    scheduledTime: row.scheduledTime,
    staggerSeconds: row.staggerSeconds ?? (offset / SECOND || undefined),
    variables: row.variables ?? requested ?? ofBackfill,
  };
}

const slotAt = ({ offset }: Calendar, time: number): Slot => ({
  scheduledTime: formatTime(time),
  staggerSeconds: offset / SECOND || undefined,
});

/** The slots that a row stands for, oldest first. It stops one past the limit. */
function slotsOfRow(schedule: Schedule, calendar: Calendar | undefined, row: RunRow): Slot[] {
  const first = slotOfRow(schedule, calendar, row);
  if (!row.throughTime) return [first];
  if (!calendar) throw usageError(schedule, 'has a wrong schedule, or a HolidayCalendar that cannot be read');
  const span = { from: beforeStagger(first) + 1, to: beforeStagger(first, row.throughTime) + 1 };
  return [first, ...slotsIn(calendar, span, LIMITS.failedSlots).map((time) => slotAt(calendar, time))];
}

function failedSlotsOfBackfill(schedule: Schedule, calendar: Calendar | undefined): Slot[] {
  const { backfill, cursor } = runStatus(schedule);
  const {
    failed = 0,
    failedSlots = [],
    variables,
  } = (backfill?.phase === 'Refused' ? cursor?.backfill : backfill) ?? {};
  if (failed === 0) throw notFound(schedule, 'has no backfill with failed slots');
  if (failed > failedSlots.length) {
    throw usageError(
      schedule,
      `lists only ${failedSlots.length} of the ${failed} failed slots of its backfill. Start a new backfill of that range`,
    );
  }
  const row = { name: '', state: 'Failed', variables };
  return failedSlots.map((scheduledTime) => slotOfRow(schedule, calendar, { ...row, scheduledTime }));
}

function slotInSpan(schedule: Schedule, calendar: Calendar | undefined, span: Span): Slot {
  const rows = [...needsRerunOf(schedule), ...runsOf(schedule)];
  const [time, another] = calendar ? slotsIn(calendar, span, 2) : [];
  if (another !== undefined) {
    throw usageError(
      schedule,
      'has several slots in that time. Give the time of one, or use `cronresource backfill` for all',
    );
  }
  if (calendar && time !== undefined) {
    const slot = slotAt(calendar, time);
    const row = rows.find((one) => !one.throughTime && covers(one, slot));
    return row ? slotOfRow(schedule, calendar, row) : slot;
  }
  // An extra run, or a slot of the schedule as it was before an edit.
  const row = rows.find(
    ({ scheduledTime }) => Date.parse(scheduledTime) >= span.from && Date.parse(scheduledTime) < span.to,
  );
  if (!row) throw notFound(schedule, `has no slot at ${formatTime(span.from)}; see ${commandFor('status', schedule)}`);
  return slotOfRow(schedule, calendar, row);
}

export function rowNamed(schedule: Schedule, run: string): RunRow {
  const rows = [...needsRerunOf(schedule), ...runsOf(schedule)];
  const row = rows.find(({ name }) => name === run.trim());
  const names = [...new Set(rows.map(({ name }) => name))];
  if (row) return row;
  throw notFound(
    schedule,
    `has no run ${quote(run)} in its status${names.length > 0 ? `; it has ${someOf(names)}` : ''}`,
  );
}

function latestFailure(schedule: Schedule, view: View): RunRow {
  const isOpenFailure = (row: RunRow): boolean =>
    ['Failed', 'TimedOut', 'Lost', 'Missed'].includes(row.state) && latestRunOf(schedule, row)?.name === row.name;
  const rows = runsOf(schedule);
  const row = rows.find((one) => isStuck(schedule, view, one)) ?? needsRerunOf(schedule)[0] ?? rows.find(isOpenFailure);
  if (!row)
    throw notFound(schedule, 'has no slot that failed or was missed. Name a slot with --at, or a run with --run');
  return row;
}

function chosenSlots(schedule: Schedule, view: View, { run, at, failed, all }: RerunTerms): Slot[] {
  const calendar = calendarOf(schedule, view.calendars);
  if (failed) return failedSlotsOfBackfill(schedule, calendar);
  if (at) return [slotInSpan(schedule, calendar, at)];
  if (run !== undefined) return slotsOfRow(schedule, calendar, rowNamed(schedule, run));
  if (all && needsRerunOf(schedule).length === 0) throw notFound(schedule, 'has no slot that needs a rerun');
  if (all) return needsRerunOf(schedule).flatMap((row) => slotsOfRow(schedule, calendar, row));
  const row = latestFailure(schedule, view);
  return [slotOfRow(schedule, calendar, { ...row, scheduledTime: row.throughTime ?? row.scheduledTime })];
}

function planDismissal(schedule: Schedule, view: View, terms: RerunTerms): RerunAction {
  const { id, all, run, at, failed } = terms;
  const listed = needsRerunOf(schedule);
  const slots = at || failed ? chosenSlots(schedule, view, terms) : [];
  const isMeant = (row: RunRow, place: number): boolean =>
    at || failed ? slots.some((slot) => covers(row, slot)) : run === undefined ? place === 0 : row.name === run.trim();
  const rows = all ? listed : listed.filter(isMeant);
  if (rows.length === 0) throw notFound(schedule, 'has no such slot that needs a rerun');
  return {
    title: `Dismiss failed slots of ${titleOf(schedule)}`,
    id,
    runs: [],
    schedule,
    writes: [annotate(schedule, RERUN_ANNOTATION, JSON.stringify({ id, dismiss: rows.map(({ name }) => name) }))],
    notes: rows.map(({ scheduledTime, throughTime }) =>
      throughTime
        ? `The slots from ${scheduledTime} through ${throughTime} do not run, and are no longer reported.`
        : `The slot of ${scheduledTime} does not run, and is no longer reported.`,
    ),
  };
}

function slotInWords({ scheduledTime, variables = {} }: Slot): string {
  const values = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}`);
  return `The slot of ${scheduledTime} runs again${values.length > 0 ? `, with ${values.join(', ')}` : ''}.`;
}

export function planRerun(schedule: Schedule, view: View, terms: RerunTerms): RerunAction {
  if (!isCron(schedule)) throw usageError(schedule, 'has no runs to repeat');
  if (terms.dismiss) return planDismissal(schedule, view, terms);
  if (runStatus(schedule).phase === 'Suspended' || schedule.spec.suspend)
    throw usageError(schedule, `starts no runs; ${commandFor('resume', schedule)} comes first`);
  const rules = rulesOf(schedule, view);
  const obstacle = rules && whyNoRerun(rules, view.now);
  if (obstacle) throw usageError(schedule, `cannot run a slot again: ${obstacle}`);
  const chosen = chosenSlots(schedule, view, terms);
  if (chosen.length > LIMITS.failedSlots)
    throw usageError(schedule, `has over ${LIMITS.failedSlots} such slots. Run them with \`cronresource backfill\``);

  const unfinished = runsOf(schedule).filter((row) => !hasOutcome(row) && chosen.some((slot) => covers(row, slot)));
  const busy = unfinished.filter((row) => !isStuck(schedule, view, row));
  // The runs of one request are named after their slots, so each slot can be in it only once.
  const bySlot = new Map(chosen.map((slot) => [beforeStagger(slot), slot]));
  const slots = [...bySlot.values()]
    .filter((slot) => !busy.some((row) => covers(row, slot)))
    .sort((a, b) => beforeStagger(a) - beforeStagger(b));
  if (slots.length === 0)
    throw usageError(
      schedule,
      `has an unfinished run for that slot already, ${busy[0]?.name}; see ${commandFor('why', schedule)}`,
    );

  const { id } = terms;
  const value = JSON.stringify({ id, slots: slots.map(({ scheduledTime: time, ...rest }) => ({ time, ...rest })) });
  if (rules) checked(() => parseRerun(value, rules, view.now));
  return {
    title: `Rerun ${titleOf(schedule)}`,
    id,
    runs: slots.map((slot) => runName(schedule, beforeStagger(slot), { backfill: rerunToken(id) })),
    schedule,
    writes: [annotate(schedule, RERUN_ANNOTATION, value)],
    notes: [
      ...slots.map(slotInWords),
      ...unfinished.map((row) =>
        busy.includes(row)
          ? `The slot of ${row.scheduledTime} is left out, because its run ${row.name} is unfinished.`
          : `It replaces the run ${row.name}, whose Pods cannot start.`,
      ),
    ],
  };
}

/**
 * Waits until the controller has taken the request, or with `toEnd` until all its runs have ended. Returns the latest
 * attempt at each slot, oldest first. Of a long request, the successes may have left the history.
 */
export function waitForRerun(
  cluster: Cluster,
  schedule: Schedule,
  id: string,
  toEnd: boolean,
  limit: number,
): Promise<RunRow[]> {
  const token = rerunToken(id);
  return waitFor(cluster, schedule, `the rerun to ${toEnd ? 'end' : 'be accepted'}`, limit, (current) => {
    if (!runStatus(current).cursor?.usedReruns?.includes(token)) return void requireValid(current);
    const own = runsOf(current).filter(({ name }) => originOf(name).backfill === token);
    const latest = [...new Map(own.toReversed().map((row) => [row.scheduledTime, row])).values()];
    return toEnd && !latest.every(hasOutcome) ? undefined : latest.sort((a, b) => beforeStagger(a) - beforeStagger(b));
  });
}
