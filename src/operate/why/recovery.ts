/** What to do about a run that did not succeed. */
import type { FailureCause } from '../../api/failure-cause.ts';
import { LIMITS } from '../../api/limits.ts';
import { whyNoRerun } from '../../controllers/runs/rerun.ts';
import { formatTime, hasCome } from '../../time/instants.ts';
import { calendarOf } from '../calendars.ts';
import { needsRerunOf, type RunRow, runsOf } from '../detail.ts';
import { awaitsBackfill, beforeStagger, covers, latestRunOf, type Slot, slotsIn } from '../past-slots.ts';
import { rulesOf } from '../rules.ts';
import { commandFor, isCron, runStatus, type Schedule } from '../schedules.ts';
import type { View } from '../view.ts';

const IMAGE = 'Correct the image in the template, or give the Pod an imagePullSecret.';
const FOR_REASON: Record<string, string> = {
  OOMKilled: 'Raise resources.limits.memory of that container in the template.',
  ImagePullBackOff: IMAGE,
  InvalidImageName: IMAGE,
  ErrImageNeverPull: IMAGE,
  CreateContainerConfigError:
    'Create the Secret or ConfigMap that the container uses, or correct its name in the template.',
  StartError: 'Correct the command of that container in the template.',
  Unschedulable: "Lower the Pod's resource requests, correct its node selector, or add a node that fits.",
  Evicted: "Raise the Pod's requests for memory or ephemeral storage in the template.",
};
const FOR_OUTCOME: Record<string, string> = {
  TimedOut: 'Raise completionCriteria.timeout if the run needs more time.',
  Lost: 'Find out what deleted its objects, such as pruning by a GitOps tool.',
};

export const adviceForCause = ({ reason = '' }: FailureCause = {}): string | undefined =>
  Object.hasOwn(FOR_REASON, reason) ? FOR_REASON[reason] : undefined;

/** `flags` name the slot. A schedule that cannot repeat a slot gets the advice that applies to it, if any does. */
export function rerunAdvice(schedule: Schedule, view: View, ...flags: string[]): string | undefined {
  if (!isCron(schedule)) return undefined;
  const rules = rulesOf(schedule, view);
  const calendar = calendarOf(schedule, view.calendars);
  if (hasCome(calendar?.endTime, view.now)) return undefined;
  if (calendar?.windowed || (rules && whyNoRerun(rules, view.now)))
    return `That slot cannot run again. ${commandFor('run', schedule)} starts a new run, with the present time.`;
  const what = flags[0] === '--failed' || flags[0] === '--all' ? 'those slots again' : 'it again';
  return `Run ${what}, with the same dates and variables: ${commandFor('rerun', schedule, ...flags)}.`;
}

/** Whether no later run has taken the slot over, and none is to come. */
function isLatestFor(schedule: Schedule, row: RunRow, slot: Slot = row): boolean {
  const latest = latestRunOf(schedule, slot);
  // An entry of `needsRerun` can be what is left of a history entry for several slots, and then has another name.
  const isSame = latest?.name === row.name || (latest?.throughTime !== undefined && latest.message === row.message);
  return isSame && !awaitsBackfill(schedule, slot);
}

function adviceForSeveral(schedule: Schedule, view: View, row: RunRow): string | undefined {
  const listed = needsRerunOf(schedule).some(
    ({ name, throughTime }) => name === row.name && throughTime === row.throughTime,
  );
  // If some of the slots have run since, advice for the whole entry would run them again.
  if (!listed && runsOf(schedule).some((other) => other.name !== row.name && covers(row, other))) return undefined;
  const [from, to] = [beforeStagger(row), beforeStagger(row, row.throughTime)];
  const calendar = calendarOf(schedule, view.calendars);
  const advice = rerunAdvice(schedule, view, '--run', row.name);
  const isTooLong =
    calendar && slotsIn(calendar, { from, to: to + 1 }, LIMITS.failedSlots + 1).length > LIMITS.failedSlots;
  if (!isTooLong || !advice?.includes(' rerun ')) return advice?.replace('Run it again', 'Run those slots');
  return `Run those slots with ${commandFor('backfill', schedule, '--from', formatTime(from), '--to', formatTime(to))}.`;
}

/** `slot` is the one that the user asked about, if the row stands for several. */
export function recoveryOf(schedule: Schedule, view: View, row: RunRow, slot?: Slot): (string | undefined)[] {
  const needsAdvice = ['Failed', 'TimedOut', 'Lost', 'Missed', 'Skipped'].includes(row.state);
  if (!needsAdvice || !isCron(schedule) || row.message?.startsWith('the rerun did nothing')) return [];
  const { retained = [], backfill } = runStatus(schedule);
  const hasLogs = row.state === 'Failed' && retained.some(({ name }) => name === row.name);
  const latest = latestRunOf(schedule, slot ?? row);
  if (latest?.succeeded) return [];
  const causes = [
    hasLogs ? `Read its logs with ${commandFor('logs', schedule, '--run', row.name)}.` : undefined,
    adviceForCause(row.cause) ?? FOR_OUTCOME[row.state],
  ];
  if (!isLatestFor(schedule, row, slot)) return causes;
  if (row.throughTime)
    return [slot ? rerunAdvice(schedule, view, '--at', slot.scheduledTime) : adviceForSeveral(schedule, view, row)];
  const { failed = 0, failedSlots = [] } = backfill ?? {};
  const isOfBackfill = failed === failedSlots.length && failedSlots.includes(row.scheduledTime);
  return [...causes, rerunAdvice(schedule, view, ...(isOfBackfill ? ['--failed'] : ['--run', row.name]))];
}
