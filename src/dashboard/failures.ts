/** What the page offers for the runs that did not succeed: a rerun, and the end of the log. */
import { stripVTControlCharacters } from 'node:util';
import type { RerunTerms } from '../operate/actions/rerun.ts';
import { calendarOf } from '../operate/calendars.ts';
import type { Cluster } from '../operate/cluster.ts';
import { hasOutcome, needsRerunOf, type RunRow, runsOf } from '../operate/detail.ts';
import { OperateError } from '../operate/errors.ts';
import { chosenRun, failedLogTail } from '../operate/logs.ts';
import { covers, isStuck } from '../operate/past-slots.ts';
import { environmentStatus, isCron, isEnvironment, runStatus, type Schedule } from '../operate/schedules.ts';
import type { View } from '../operate/view.ts';
import type { Choice, LogTail } from './protocol.ts';

/** No run can have these names. */
const [ALL, OF_BACKFILL] = ['*all', '*backfill'];

export function termsOfChoice(choice: string | undefined): Omit<RerunTerms, 'id'> {
  return choice === ALL ? { all: true } : choice === OF_BACKFILL ? { failed: true } : { run: choice };
}

function choiceOf({ name, scheduledTime, throughTime, state }: RunRow): Choice {
  const outcome = state === 'Running' ? 'cannot start' : state.replace('Out', ' out').toLowerCase();
  return { value: name, label: `${scheduledTime}${throughTime ? ` to ${throughTime}` : ''}, ${outcome}` };
}

/** The entries of `status.needsRerun`, which a user may dismiss. */
export function dismissalChoices(schedule: Schedule): Choice[] {
  const rows = needsRerunOf(schedule);
  return [...rows.map(choiceOf), ...(rows.length > 1 ? [{ value: ALL, label: 'All that need a rerun' }] : [])];
}

/** What a user may want to run again, the most likely first. */
export function rerunChoices(schedule: Schedule, view: View): Choice[] {
  if (!isCron(schedule) || calendarOf(schedule, view.calendars)?.windowed) return [];
  const rows = runsOf(schedule);
  const listed = needsRerunOf(schedule);
  const failedSlots = runStatus(schedule).backfill?.failedSlots ?? [];
  const isOfBackfill = listed.filter(({ scheduledTime }) => failedSlots.includes(scheduledTime)).length > 1;
  // A slot that was skipped or dismissed needs no rerun, but can have one if no later run has taken it over.
  const isLeftOver = (row: RunRow): boolean =>
    hasOutcome(row) &&
    !row.succeeded &&
    rows.find((other) => covers(row, other)) === row &&
    !listed.some((entry) => covers(row, entry));
  return [
    ...rows.filter((row) => isStuck(schedule, view, row)).map(choiceOf),
    ...dismissalChoices(schedule),
    ...(isOfBackfill ? [{ value: OF_BACKFILL, label: 'The failed slots of the backfill' }] : []),
    ...rows.filter(isLeftOver).map(choiceOf),
  ];
}

/** The newest run in which a container has failed, and whose Pods may still exist. */
export function runWithFailedLog(schedule: Schedule, view: View): string | undefined {
  if (isEnvironment(schedule)) {
    const failed = environmentStatus(schedule).schedules?.find(({ run }) => run?.outcome === 'Failed')?.run;
    const from = Date.parse(failed?.scheduledTime ?? '');
    try {
      return failed && chosenRun(schedule, view, { at: { from, to: from + 1 } }).name;
    } catch (error) {
      // The workflow's Jobs are gone, or the user may not list them.
      if (error instanceof OperateError) return undefined;
      throw error;
    }
  }
  const { retained = [] } = runStatus(schedule);
  const hasFailedPod = (row: RunRow): boolean =>
    hasOutcome(row)
      ? row.state === 'Failed' && retained.some(({ name }) => name === row.name)
      : row.cause?.exitCode !== undefined;
  return runsOf(schedule).find(hasFailedPod)?.name;
}

export async function logTailOf(cluster: Cluster, schedule: Schedule, run: string): Promise<LogTail> {
  const tail = await failedLogTail(cluster, schedule, run);
  return { tail: tail && { pod: tail.pod, container: tail.container, text: stripVTControlCharacters(tail.text) } };
}
