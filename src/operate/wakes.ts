/** An environment that is destroyed by its schedules, and that opt-outs with `wake` bring back for a while. */
import type { ScheduleStatus } from '../api/environment-status.ts';
import type { OptOutStatus } from '../api/opt-out.ts';
import { environmentStatus, optOutsIn, type Schedule } from './schedules.ts';

function isAfterLastDeploy(environment: Schedule, time: string | undefined): boolean {
  return time !== undefined && !(Date.parse(environmentStatus(environment).lastDeployTime ?? '') > Date.parse(time));
}

/** Whether the latest slot was a `destroy`. The environment may exist all the same, because of an opt-out. */
const isDestroyedBySchedule = (environment: Schedule): boolean =>
  isAfterLastDeploy(environment, environmentStatus(environment).lastDestroyTime);

/** The `destroy` schedules that have had a slot since the latest deploy. */
export function destroysInForce(environment: Schedule): ScheduleStatus[] {
  const { schedules = [] } = environmentStatus(environment);
  return schedules.filter((one) => one.type === 'destroy' && isAfterLastDeploy(environment, one.lastScheduleTime));
}

/** The period for which opt-outs in this state have woken the environment since its latest destroy. */
export function wakeOf(
  environment: Schedule,
  state: OptOutStatus['state'] = 'Active',
): { start: number; end: number } | undefined {
  const destroyed = Date.parse(environmentStatus(environment).lastDestroyTime ?? '');
  const wakes = optOutsIn(environment, state).filter((one) => one.wake && Date.parse(one.startTime ?? '') >= destroyed);
  if (wakes.length === 0 || !isDestroyedBySchedule(environment)) return undefined;
  return {
    start: Math.min(...wakes.map(({ startTime = '' }) => Date.parse(startTime))),
    end: Math.max(...wakes.map(({ endTime = '' }) => Date.parse(endTime))),
  };
}
