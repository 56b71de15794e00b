import { objectKey } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { activeRuns } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { calendarOf } from '../calendars.ts';
import { objectsOf } from '../detail.ts';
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
import { type Action, deletableKeys, patchOf, usageError } from './action.ts';

type Effects = Pick<Action, 'deletes' | 'notes'>;

const only = (...notes: string[]): Effects => ({ deletes: [], notes });

function checkOwn(schedule: Schedule, verb: string): void {
  const policy = policyOf(schedule);
  if (!policy) return;
  throw usageError(
    schedule,
    `is a copy of a ClusterScheduledScaling. Opt out in this namespace with \`cronresource wake\` or \`skip\`, or ${verb} clusterscheduledscaling/${policy} for all namespaces`,
  );
}

/** Where the objects cannot be listed, the status still names those of the runs under way. */
function objectsOfRuns(schedule: Schedule, view: View): string[] {
  const { retained = [], cursor } = runStatus(schedule);
  const active = activeRuns(runStatus(schedule));
  const seen = objectsOf(schedule, view);
  const known = new Set([...seen.map((object) => objectKey(object, schedule.metadata.namespace))]);
  const unseen = active.flatMap(({ objects }) => objects).filter((key) => !known.has(key));
  const cannotListObjects = view.gaps.length > 0 && seen.length === 0;
  const keys = [...deletableKeys(schedule, seen), ...unseen].filter((key) => !cursor?.kept?.includes(key));
  return [...keys, ...(cannotListObjects ? retained.map(({ name }) => `the objects of run ${name}`) : [])];
}

function ofSuspension(schedule: Schedule, view: View): Effects {
  if (isCron(schedule))
    return {
      deletes: objectsOfRuns(schedule, view),
      notes: ['No run starts, and the objects of all runs are deleted.'],
    };
  if (isEnvironment(schedule)) return only("Its objects stay as they are. Only a template's destroy still happens.");
  if (isClusterScaling(schedule))
    return only(
      `The targets are put back in the ${policyStatus(schedule).namespaces?.held ?? 0} namespaces where they are held.`,
    );
  const held = view.heldBy(schedule).map(({ target }) => objectKey(target, schedule.metadata.namespace));
  const isHolding = runStatus(schedule).phase === 'Active';
  return only(
    isHolding ? `It puts back ${someOf(held, 10) || 'its targets'}.` : 'It holds no targets until it is resumed.',
  );
}

/** Stops a schedule in the gentlest way that its kind has. `suspend` asks a CronResource to delete its objects too. */
export function planPause(schedule: Schedule, view: View, { suspend = false } = {}): Action {
  checkOwn(schedule, 'pause');
  const field = isMaintenanceWindow(schedule) || (isCron(schedule) && !suspend) ? 'paused' : 'suspend';
  const title = `Pause ${titleOf(schedule)}`;
  if (schedule.spec[field]) return { title, writes: [], ...only(`spec.${field} is true already.`) };
  const effects =
    field === 'suspend'
      ? ofSuspension(schedule, view)
      : only(
          isMaintenanceWindow(schedule)
            ? 'No change is rolled out to the environments that it selects.'
            : 'No slot starts. Runs under way go on.',
        );
  return { title, writes: [patchOf(schedule, { spec: { [field]: true } })], ...effects };
}

/**
 * A suspended environment records its slots without touching its objects, so a destroy or rollout may happen on
 * resuming.
 */
function ofResumedEnvironment(schedule: Schedule, view: View): Effects {
  const { exists, lastDeployTime, lastDestroyTime, pendingChanges, gate } = environmentStatus(schedule);
  if (exists && lastDestroyTime && !(Date.parse(lastDeployTime ?? '') > Date.parse(lastDestroyTime))) {
    const objects = objectsOf(schedule, view);
    const deletes = objects.length > 0 ? deletableKeys(schedule, objects) : ['its objects'];
    return { deletes, notes: [`The destroy slot of ${lastDestroyTime} takes effect.`] };
  }
  return pendingChanges && gate?.open
    ? { deletes: pendingChanges.removed ?? [], notes: ['The pending revision is rolled out.'] }
    : only();
}

function ofResumption(schedule: Schedule, view: View): Effects {
  if (isEnvironment(schedule)) return ofResumedEnvironment(schedule, view);
  if (isMaintenanceWindow(schedule)) return only('Pending revisions roll out whenever its gate is open.');
  if (isClusterScaling(schedule)) return only('Wherever a window is open, the targets are held at once.');
  const isOpen = calendarOf(schedule, view.calendars)?.openWindow(view.now);
  return isOpen
    ? only(`A window is open, so ${isScaling(schedule) ? 'its targets are held' : 'it is joined'} at once.`)
    : only();
}

export function planResume(schedule: Schedule, view: View): Action {
  checkOwn(schedule, 'resume');
  const title = `Resume ${titleOf(schedule)}`;
  const stops = ['paused', 'suspend'].filter((field) => schedule.spec[field]);
  const ready = conditionOf(schedule);
  if (stops.length === 0 && ready?.reason === 'Paused' && ready.status === 'False') {
    // `pauseAfterFailures` ends at any edit of the spec. Toggling between `suspend: false` and no `suspend` is a
    // harmless edit.
    const spec = { suspend: schedule.spec.suspend === false ? null : false };
    return { title, writes: [patchOf(schedule, { spec })], ...only('Its count of consecutive failures is reset.') };
  }
  if (stops.length === 0) return { title, writes: [], ...only('It is not paused.') };
  const spec = Object.fromEntries(stops.map((field) => [field, null]));
  return { title, writes: [patchOf(schedule, { spec })], ...ofResumption(schedule, view) };
}
