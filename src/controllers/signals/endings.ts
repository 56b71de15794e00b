/**
 * Finds `EndingSoon` notices: a window that will close, an environment that will be destroyed, or workloads that will
 * be scaled down. The status gives the candidate times. The planner is then run for each of those times, so that its
 * rules are not repeated here.
 */

import { SCHEDULED_ENVIRONMENT } from '../../api/environment.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import { activeRuns } from '../../api/run-status.ts';
import { putsToSleep } from '../../api/scaling.ts';
import { type Alarm, formatTime } from '../../time/instants.ts';
import { sleepWarning } from '../scaling/sleep-warning.ts';
import type { Planner, Status } from './layer.ts';
import type { Notice } from './notices.ts';

interface Ending {
  /** When it might be. */
  times: (string | undefined)[];
  /** The planner's actions that mean that it happens. */
  actions: string[];
  describe(time: number): string;
  /** Whether several can be ahead, one for each run. */
  ofEachRun?: true;
}

/** Each prediction runs the whole planner. */
const MOST_PREDICTIONS = 4;

const at =
  (text: string) =>
  (time: number): string =>
    `${text} at ${formatTime(time)}`;

function endingOf({ parent }: Observation, status: Status, before: number): Ending {
  const { optOuts = [], schedules = [], nextScheduleTime } = status;
  const active = activeRuns(status);
  const optOutEnds = optOuts
    .filter(({ state }) => state === 'Active' || state === 'Scheduled')
    .map(({ endTime }) => endTime);
  if (parent.kind === SCHEDULED_ENVIRONMENT.kind) {
    const slots = schedules
      .filter(({ type }) => type === 'destroy')
      .flatMap((one) => [one.nextScheduleTime, one.putOff?.until]);
    return { times: [...slots, ...optOutEnds], actions: ['Destroyed'], describe: at('the environment is destroyed') };
  }
  if (putsToSleep(parent)) {
    const times = active.length > 0 ? [] : [nextScheduleTime, ...optOutEnds];
    return { times, actions: ['Requested', 'Rejoined'], describe: (time) => sleepWarning(parent, time, before) };
  }
  const times = active.flatMap(({ endTime, cutoffTime }) => [endTime, cutoffTime]);
  return { times, actions: ['Ended', 'Held'], describe: at('it ends'), ofEachRun: true };
}

/** The endings within `before` from now. Sets the alarm for the later ones. */
export function endingsOf(
  observation: Observation<Status>,
  { status }: Plan<Status>,
  planner: Planner,
  before: number,
  alarm: Alarm,
): Notice[] {
  const { parent, now } = observation;
  const { times, actions, describe, ofEachRun } = endingOf(observation, status, before);
  const ahead = [...new Set(times.map((time) => Date.parse(time ?? '')))]
    .filter((time) => time > now)
    .sort((a, b) => a - b);
  for (const time of ahead) alarm.set(time - before);
  const found = new Map<string | undefined, Notice>();
  for (const time of ahead.filter((one) => one - before <= now).slice(0, MOST_PREDICTIONS)) {
    const { decisions } = planner({
      ...observation,
      parent: { ...parent, status: structuredClone(status) },
      now: time,
    });
    for (const decision of decisions.filter(({ action }) => actions.includes(action))) {
      const subject = ofEachRun && decision.subject;
      const endTime = formatTime(time);
      if (found.has(subject)) continue;
      found.set(subject, {
        id: `${subject} ${endTime} ${before}`,
        occasion: 'EndingSoon',
        subject,
        message: describe(time),
        endTime,
      });
    }
  }
  return [...found.values()];
}
