/** The history and the counts. They are written from the transitions for people to read. The engine never reads them. */
import type { Verdict } from '../../api/conditions.ts';
import { messageWithCause } from '../../api/failure-cause.ts';
import { LIMITS } from '../../api/limits.ts';
import { type HistoryEntry, OUTCOMES, type Outcome, type RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { originOf } from './run-names.ts';
import type { Transition } from './state.ts';

export interface History extends Pick<RunStatus, 'history' | 'counts' | 'lastSuccessfulTime'> {
  /** The new `LastRunSucceeded`, if it changes. */
  lastRun?: Verdict;
}

const isOutcome = (action: string): action is Outcome => (OUTCOMES as readonly string[]).includes(action);
const neverRan = (outcome: Outcome): boolean => outcome === 'Missed' || outcome === 'Skipped';
const counterOf = (outcome: Outcome): Uncapitalize<Outcome> =>
  (outcome.charAt(0).toLowerCase() + outcome.slice(1)) as Uncapitalize<Outcome>;

/** Undefined for a transition that is not an outcome. */
export function entryOf(transition: Transition): HistoryEntry | undefined {
  const { action: outcome, subject: name, message, cause, offset = 0, variables, refused } = transition;
  if (!isOutcome(outcome)) return undefined;
  const scheduledTime = formatTime(transition.scheduledTime);
  const throughTime = transition.throughTime === undefined ? undefined : formatTime(transition.throughTime);
  const staggerSeconds = offset / SECOND || undefined;
  return { name, scheduledTime, throughTime, outcome, message, cause, staggerSeconds, variables, refused };
}

const DISMISSED: Verdict = { status: 'Unknown', reason: 'Dismissed', message: 'The failed slots were dismissed.' };

/** `needsRerun` is the new value of that field. While it has entries, the success of an extra run clears no alert. */
export function updatedHistory(status: RunStatus, transitions: Transition[], needsRerun?: HistoryEntry[]): History {
  let { history = [], lastSuccessfulTime } = status;
  const counts = { ...status.counts };
  let lastRun: Verdict | undefined;
  const count = (outcome: Outcome, by: number): void => {
    counts[counterOf(outcome)] = Math.max(0, (counts[counterOf(outcome)] ?? 0) + by) || undefined;
  };
  for (const transition of transitions) {
    const { action, subject: name, message, healthy, mergeable, finishTime } = transition;
    const scheduledTime = formatTime(transition.scheduledTime);
    const throughTime = transition.throughTime === undefined ? undefined : formatTime(transition.throughTime);
    const earlier = history.find(
      (entry) => entry.name === name && entry.scheduledTime === scheduledTime && !entry.throughTime,
    );
    // A run that was recovered from its objects may have its entry already.
    if (earlier && !neverRan(earlier.outcome) && action !== 'Rejoined') continue;
    // A slot that was called missed or skipped can start after all, as when a window is joined late. Its entry goes.
    if (earlier && !throughTime) {
      history = history.filter((entry) => entry !== earlier);
      count(earlier.outcome, -1);
    }
    const hasFailed = (lastRun ?? conditionOf({ status }, 'LastRunSucceeded'))?.status === 'False';
    if (hasFailed && status.needsRerun && !needsRerun && action === 'Dismissed') lastRun = DISMISSED;
    const entry = entryOf(transition);
    if (!entry) continue;
    const [newest] = history;
    if (mergeable && newest?.outcome === action && newest.message === message) {
      const first = transition.scheduledTime < Date.parse(newest.scheduledTime) ? { name, scheduledTime } : {};
      const ends = [newest.throughTime ?? newest.scheduledTime, throughTime ?? scheduledTime].map(Date.parse);
      history = history.with(0, { ...newest, ...first, throughTime: formatTime(Math.max(...ends)) });
      continue;
    }
    history = [entry, ...history.slice(0, LIMITS.history - 1)];
    count(entry.outcome, 1);
    if (healthy && finishTime) lastSuccessfulTime = formatTime(finishTime);
    const { token, backfill } = originOf(name);
    // A backfill's run has no `healthy`, but it can be the one that makes up for the last failed slot.
    const hasMadeUp = action === 'Succeeded' && status.needsRerun !== undefined && !needsRerun;
    const verdict = hasMadeUp || healthy;
    if (verdict === undefined || (verdict && hasFailed && needsRerun && (token ?? backfill))) continue;
    lastRun = { status: verdict ? 'True' : 'False', reason: action, message: `${name}: ${messageWithCause(entry)}` };
  }
  const hasCounts = Object.values(counts).some(Boolean);
  return {
    history: history.length > 0 ? history : undefined,
    counts: hasCounts ? counts : undefined,
    lastSuccessfulTime,
    lastRun,
  };
}
