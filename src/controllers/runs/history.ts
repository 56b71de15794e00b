/** The history and the counts. They are written from the transitions for people to read. The engine never reads them. */
import type { Verdict } from '../../api/conditions.ts';
import { LIMITS } from '../../api/limits.ts';
import { OUTCOMES, type Outcome, type RunStatus } from '../../api/run-status.ts';
import { formatTime } from '../../time/instants.ts';
import type { Transition } from './state.ts';

type Entry = NonNullable<RunStatus['history']>[number];

export interface History extends Pick<RunStatus, 'history' | 'counts' | 'lastSuccessfulTime'> {
  /** The new `LastRunSucceeded`, if it changes. */
  lastRun?: Verdict;
}

const isOutcome = (action: string): action is Outcome => (OUTCOMES as readonly string[]).includes(action);
const neverRan = (outcome: Outcome): boolean => outcome === 'Missed' || outcome === 'Skipped';
const counterOf = (outcome: Outcome): Uncapitalize<Outcome> =>
  (outcome.charAt(0).toLowerCase() + outcome.slice(1)) as Uncapitalize<Outcome>;

export function updatedHistory(status: RunStatus, transitions: Transition[]): History {
  let { history = [], lastSuccessfulTime } = status;
  const counts = { ...status.counts };
  let lastRun: Verdict | undefined;
  const count = (outcome: Outcome, by: number): void => {
    counts[counterOf(outcome)] = Math.max(0, (counts[counterOf(outcome)] ?? 0) + by) || undefined;
  };
  for (const transition of transitions) {
    const { action, subject: name, message, healthy, refused, mergeable, finishTime } = transition;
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
    if (!isOutcome(action)) continue;
    const [newest] = history;
    if (mergeable && newest?.outcome === action && newest.message === message) {
      const first = transition.scheduledTime < Date.parse(newest.scheduledTime) ? { name, scheduledTime } : {};
      const ends = [newest.throughTime ?? newest.scheduledTime, throughTime ?? scheduledTime].map(Date.parse);
      history = history.with(0, { ...newest, ...first, throughTime: formatTime(Math.max(...ends)) });
      continue;
    }
    const entry: Entry = { name, scheduledTime, throughTime, outcome: action, message, refused };
    history = [entry, ...history.slice(0, LIMITS.history - 1)];
    count(action, 1);
    if (healthy && finishTime) lastSuccessfulTime = formatTime(finishTime);
    if (healthy !== undefined)
      lastRun = { status: healthy ? 'True' : 'False', reason: action, message: `${name}: ${message}` };
  }
  const hasCounts = Object.values(counts).some(Boolean);
  return {
    history: history.length > 0 ? history : undefined,
    counts: hasCounts ? counts : undefined,
    lastSuccessfulTime,
    lastRun,
  };
}
