import { latestRunOf } from '../operate/past-slots.ts';
import { environmentStatus, isEnvironment, runStatus, type Schedule } from '../operate/schedules.ts';
import { summarize } from '../operate/summary.ts';
import type { View } from '../operate/view.ts';
import { DAY } from '../time/instants.ts';
import { inCluster, keyOfObject } from './keys.ts';
import type { Row } from './protocol.ts';

const FAILURES = ['Failed', 'TimedOut', 'Lost', 'Missed'];

type HistoryEntry = NonNullable<ReturnType<typeof runStatus>['history']>[number];

/**
 * A CronResource whose slots can run again reports its own failures, until they succeed or a user dismisses them. For
 * windows and for runs that cannot finish, the outcomes have to be read from the history.
 */
const reportsReruns = (schedule: Schedule): boolean => {
  const { needsRerun, cursor } = runStatus(schedule);
  return (needsRerun ?? cursor?.usedReruns) !== undefined;
};

/** The slots missed in the last day. Unlike a failure, a miss still needs attention after a later run has succeeded. */
export function recentMisses(schedule: Schedule, now: number): HistoryEntry[] {
  if (reportsReruns(schedule)) return [];
  return (runStatus(schedule).history ?? []).filter(
    (entry) =>
      entry.outcome === 'Missed' &&
      Date.parse(entry.throughTime ?? entry.scheduledTime) > now - DAY &&
      !latestRunOf(schedule, entry)?.succeeded,
  );
}

function badOutcomes(schedule: Schedule, now: number): string[] {
  if (reportsReruns(schedule)) return [];
  const latest = isEnvironment(schedule)
    ? (environmentStatus(schedule).schedules ?? []).map(({ run }) => run?.outcome)
    : [runStatus(schedule).history?.find(({ outcome }) => outcome !== 'Skipped')?.outcome];
  return [...latest, recentMisses(schedule, now)[0]?.outcome].filter((one): one is NonNullable<typeof one> =>
    FAILURES.includes(one ?? ''),
  );
}

export function rowOf(object: Schedule, view: View, cluster?: string): Row {
  const { kind, namespace, name, schedule, state, next, attention } = summarize(object, view);
  const { labels } = object.metadata;
  return {
    key: inCluster(keyOfObject(object), cluster),
    cluster,
    kind,
    namespace,
    name,
    version: object.metadata.resourceVersion,
    labels: labels && Object.entries(labels).map(([key, value]) => `${key}=${value}`),
    schedule,
    state,
    next,
    attention: [...new Set([...attention, ...badOutcomes(object, view.now)])],
  };
}
