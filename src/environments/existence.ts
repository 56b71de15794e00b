/**
 * Whether an environment exists. The latest deploy and destroy are kept apart from the records of the schedules, so
 * that editing or removing a schedule takes back nothing that it has done.
 */
import type { EnvironmentStatus } from '../api/environment-status.ts';
import type { Decision } from '../api/planning.ts';
import { formatTime, hasCome, latest, wholeSecond } from '../time/instants.ts';
import { instantOf, timeOf } from './clock.ts';
import { type EnvironmentResource, newRedeploy } from './compile.ts';
import type { Progress } from './slots.ts';

export interface Existence {
  status: Pick<EnvironmentStatus, 'lastDeployTime' | 'lastDestroyTime' | 'redeploy'> & { exists: boolean };
  decisions: Decision[];
}

const ofType = (all: Progress[], type: string): Progress[] => all.filter(({ schedule }) => schedule.type === type);

/** On a tie, the destroy wins. */
function isDestroyed(deploy: number | undefined, destroy: number | undefined): boolean {
  return destroy !== undefined && (deploy === undefined || destroy >= deploy);
}

/**
 * The latest slot of the `deploy` schedules that this sync finds edited or removed, in either form. If the controller
 * was down or the spec invalid, the edit may have come after that slot, which then ought to have counted.
 */
function slotLostToEdit(status: EnvironmentStatus, deploys: Progress[], now: number): number | undefined {
  const unchanged = deploys.filter(({ before, record }) => before?.hash === record.hash);
  const oldForms = (status.schedules ?? [])
    .filter((record) => record.type === 'deploy' && !unchanged.some(({ before }) => before === record))
    .map(({ nextScheduleTime }) => instantOf(nextScheduleTime));
  const newForms = deploys.filter((progress) => !unchanged.includes(progress)).map(({ openedAt }) => openedAt);
  return latest(...[...oldForms, ...newForms].filter((slot) => hasCome(slot, now)));
}

/** The template's `destroy` that a redeploy would undo: the one in force, or one that an opt-out is putting off. */
function bindingDestroy(destroys: Progress[], deploy: number | undefined): Progress | undefined {
  return destroys.find(
    ({ schedule, record, last }) =>
      schedule.source === 'Template' && isDestroyed(deploy, latest(last, instantOf(record.putOff?.scheduledTime))),
  );
}

export function decideExistence(
  parent: EnvironmentResource,
  all: Progress[],
  suspended: boolean,
  now: number,
): Existence {
  const before = parent.status ?? {};
  const [deploys, destroys] = [ofType(all, 'deploy'), ofType(all, 'destroy')];
  const destroy = latest(instantOf(before.lastDestroyTime), ...destroys.map(({ last }) => last));
  let deploy = latest(instantOf(before.lastDeployTime), ...deploys.map(({ last }) => last));
  if (before.exists && isDestroyed(deploy, destroy) && destroys.some(({ due }) => due === destroy)) {
    const lost = slotLostToEdit(before, deploys, now);
    if (!isDestroyed(lost, destroy)) deploy = lost;
  }
  const decisions: Decision[] = [];
  let { redeploy } = before;
  const hash = newRedeploy(parent);
  if (hash) {
    const binding = bindingDestroy(destroys, deploy);
    const message = binding ? `refused: it cannot undo the template's ${binding.schedule.name}` : 'counts as a deploy';
    if (!binding) deploy = latest(deploy, wholeSecond(now), destroy === undefined ? undefined : destroy + 1);
    redeploy = { hash, time: formatTime(wholeSecond(now)), pending: binding ? undefined : true, message };
    decisions.push({ action: 'Redeploy', message });
  }
  const existed = before.exists ?? true;
  const exists = suspended
    ? existed && !destroys.some(({ schedule, due }) => schedule.source === 'Template' && due !== undefined)
    : !isDestroyed(deploy, destroy);
  if (exists !== existed) {
    const [action, slot, candidates] = exists ? ['Deployed', deploy, deploys] : ['Destroyed', destroy, destroys];
    const subject = candidates.find(({ last }) => last === slot)?.schedule.name;
    decisions.push({ action, subject, message: `by the slot of ${timeOf(slot)}` });
  }
  return { status: { exists, lastDeployTime: timeOf(deploy), lastDestroyTime: timeOf(destroy), redeploy }, decisions };
}

/** The `deploy` schedule whose variables are in force: the one with the latest slot, and on a tie the first. */
export function rulingDeploy(all: Progress[]): Progress | undefined {
  const deploys = ofType(all, 'deploy');
  const slot = latest(...deploys.map(({ last }) => last));
  return slot === undefined ? undefined : deploys.find(({ last }) => last === slot);
}
