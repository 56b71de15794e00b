import { objectKey } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { counted } from '../../text/terminal.ts';
import { calendarOf } from '../calendars.ts';
import {
  environmentStatus,
  isClusterScaling,
  isCron,
  isEnvironment,
  isMaintenanceWindow,
  isScaling,
  policyOf,
  policyStatus,
  runStatus,
  type Schedule,
  titleOf,
} from '../schedules.ts';
import type { View } from '../view.ts';
import { type Action, patchOf, usageError } from './action.ts';

function checkOwn(schedule: Schedule, verb: string): void {
  const policy = policyOf(schedule);
  if (!policy) return;
  throw usageError(
    schedule,
    `is a copy of a ClusterScheduledScaling. Opt out in this namespace with \`cronresource wake\` or \`skip\`, or ${verb} clusterscheduledscaling/${policy} for all namespaces`,
  );
}

function noteOnSuspension(schedule: Schedule, view: View): string {
  if (isCron(schedule)) return 'No run starts, and the objects of all runs are deleted unless they are kept.';
  if (isEnvironment(schedule)) return "Its objects stay as they are. Only a template's destroy still happens.";
  if (isClusterScaling(schedule)) {
    const held = policyStatus(schedule).namespaces?.held ?? 0;
    return held > 0
      ? `The targets are put back in ${counted(held, 'namespace')}.`
      : 'It holds no targets until it is resumed.';
  }
  if (runStatus(schedule).phase !== 'Active') return 'It holds no targets until it is resumed.';
  const held = view.heldBy(schedule).map(({ target }) => objectKey(target, schedule.metadata.namespace));
  return `It puts back ${someOf(held, 10) || 'its targets'}.`;
}

/** Stops a schedule in the gentlest way that its kind has. `suspend` asks a CronResource to delete its objects too. */
export function planPause(schedule: Schedule, view: View, { suspend = false } = {}): Action {
  checkOwn(schedule, 'pause');
  const field = isMaintenanceWindow(schedule) || (isCron(schedule) && !suspend) ? 'paused' : 'suspend';
  const title = `Pause ${titleOf(schedule)}`;
  if (schedule.spec[field]) return { title, writes: [], notes: [`spec.${field} is true already.`] };
  const note =
    field === 'suspend'
      ? noteOnSuspension(schedule, view)
      : isMaintenanceWindow(schedule)
        ? 'No change is rolled out to the objects that it selects.'
        : 'No slot starts. Runs under way go on.';
  return { title, schedule, writes: [patchOf(schedule, { spec: { [field]: true } })], notes: [note] };
}

/** A suspended environment records its slots without touching its objects, so resuming may destroy it or roll it out. */
function notesOnResumedEnvironment(schedule: Schedule): string[] {
  const { exists, lastDeployTime, lastDestroyTime, pendingChanges, gate } = environmentStatus(schedule);
  if (exists && lastDestroyTime && !(Date.parse(lastDeployTime ?? '') > Date.parse(lastDestroyTime)))
    return [`The destroy slot of ${lastDestroyTime} takes effect.`];
  return pendingChanges && gate?.open ? ['The pending revision is rolled out.'] : [];
}

function notesOnResumption(schedule: Schedule, view: View): string[] {
  if (isEnvironment(schedule)) return notesOnResumedEnvironment(schedule);
  if (isMaintenanceWindow(schedule)) return ['Changes roll out again whenever its gate is open.'];
  if (isClusterScaling(schedule)) return ['Wherever a window is open, the targets are held at once.'];
  if (!calendarOf(schedule, view.calendars)?.openWindow(view.now)) return [];
  return [`A window is open, so ${isScaling(schedule) ? 'its targets are held' : 'it is joined'} at once.`];
}

/** Whether `pauseAfterFailures` has stopped the schedule. */
function isStoppedByFailures(schedule: Schedule): boolean {
  const ready = conditionOf(schedule);
  return ready?.reason === 'Paused' && ready.status === 'False';
}

export const canResume = (schedule: Schedule): boolean =>
  Boolean(schedule.spec.paused || schedule.spec.suspend) || isStoppedByFailures(schedule);

export function planResume(schedule: Schedule, view: View): Action {
  checkOwn(schedule, 'resume');
  const title = `Resume ${titleOf(schedule)}`;
  if (!canResume(schedule)) return { title, writes: [], notes: ['It is not paused.'] };
  const stops = ['paused', 'suspend'].filter((field) => schedule.spec[field]);
  if (stops.length === 0) {
    // `pauseAfterFailures` ends at any edit of the spec. Toggling between `suspend: false` and no `suspend` is a
    // harmless edit.
    const spec = { suspend: schedule.spec.suspend === false ? null : false };
    return {
      title,
      schedule,
      writes: [patchOf(schedule, { spec })],
      notes: ['Its count of consecutive failures is reset.'],
    };
  }
  const spec = Object.fromEntries(stops.map((field) => [field, null]));
  return { title, schedule, writes: [patchOf(schedule, { spec })], notes: notesOnResumption(schedule, view) };
}
