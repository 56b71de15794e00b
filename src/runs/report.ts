/** The part of the status that is for people. Nothing in it may move with the clock, or each sync would cause another. */
import { conditionOf, type Verdict } from '../api/conditions.ts';
import { APPEARANCE_TIMEOUT } from '../api/planning.ts';
import { type SpecError, someOf } from '../api/problems.ts';
import type { RunStatus } from '../api/run-status.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import { hasReachedMaxCount } from './slots.ts';
import { countsFrom, type Sync, type ValidSync } from './sync.ts';

export interface Summary {
  phase: NonNullable<RunStatus['phase']>;
  ready: Verdict;
}

const NO_RUN_YET: Verdict = { status: 'Unknown', reason: 'NoRunYet', message: 'No run has had an outcome yet.' };

const fine = (phase: Summary['phase'], reason: string, message: string): Summary => ({
  phase,
  ready: { status: 'True', reason, message },
});

/** No slot up to this instant is still to come. An edit or another replica's clock may have put it in the future. */
function passedUntil(sync: Sync): number {
  return Math.max(sync.now, sync.ledger.cursor.slotTime ?? 0, countsFrom(sync) - 1);
}

/** The next slot that can start a run. One that is asked for silently stays the next until its objects appear. */
export function nextSlot(sync: ValidSync): number | undefined {
  const { cursor } = sync.ledger;
  if (cursor.held || hasReachedMaxCount(sync)) return undefined;
  return sync.silent?.scheduledTime ?? sync.rules.calendar.next(passedUntil(sync));
}

function overdue({ ledger, parent, waits, now }: Sync): Verdict | undefined {
  const said = parent.status?.conditions?.find(({ type }) => type === 'Ready')?.message;
  for (const { name, requestTime } of [...ledger.pending, ...ledger.active]) {
    if (requestTime === undefined || !waits.has(name)) continue;
    const message =
      `${someOf(waits.get(name) ?? [])} of run ${name} did not appear within 30s, and is still asked for. A quota, ` +
      `admission or a name that is taken may be the cause; see \`kubectl describe ${parent.kind.toLowerCase()} ${parent.metadata.name}\`.`;
    // Once said, it is not taken back by a replica whose clock is behind.
    if (now >= requestTime + APPEARANCE_TIMEOUT || said === message)
      return { status: 'False', reason: 'ObjectsMissing', message };
  }
  return undefined;
}

function summarizeIdle(sync: ValidSync, next: number | undefined): Summary {
  const { ledger, rules, now } = sync;
  const { calendar } = rules;
  const [pending] = ledger.pending;
  if (pending) {
    const blockers = pending.requestTime === undefined ? someOf(sync.waits.get(pending.name) ?? []) : '';
    return fine(
      'Waiting',
      'Starting',
      `Run ${pending.name} waits for ${blockers ? `${blockers} to go` : 'its objects'}.`,
    );
  }
  if (next !== undefined) return fine('Waiting', 'Scheduled', `The next slot is ${formatTime(next)}.`);
  const mayRejoin = ledger.cursor.rejoin && (ledger.lastWindow?.endTime ?? 0) > now;
  if (mayRejoin || (ledger.cursor.deferredTime !== undefined && !hasReachedMaxCount(sync))) {
    sync.alarm.set(ledger.lastWindow?.endTime, calendar.openWindow(now)?.end);
    return fine('Waiting', 'Scheduled', 'The last window is joined when the opt-out ends, if it is still open.');
  }
  if (hasReachedMaxCount(sync))
    return fine('Completed', 'Completed', `The maxCount of ${rules.maxCount} runs is reached.`);
  if (calendar.endTime !== undefined) {
    return fine('Completed', 'Completed', `No slot is left before the endTime, ${formatTime(calendar.endTime)}.`);
  }
  const last = calendar.latest(passedUntil(sync));
  if (last === undefined) return fine('Waiting', 'NeverDue', 'The schedule is valid, but no day ever matches it.');
  const neverRan = ledger.totals.runCount === 0 && last < countsFrom(sync);
  const why = neverRan ? ', before the schedule was created, edited or resumed, so it did not run' : '';
  return fine('Completed', 'Completed', `The last slot was ${formatTime(last)}${why}.`);
}

export function summarizeValid(sync: ValidSync, next: number | undefined): Summary {
  const { ledger, rules } = sync;
  if (rules.suspend) return fine('Suspended', 'Suspended', 'spec.suspend is true.');
  if (ledger.cursor.held) {
    const message = `${ledger.cursor.failures} runs in a row failed. No more start until the spec or its template changes.`;
    return { phase: 'Suspended', ready: { status: 'False', reason: 'Paused', message } };
  }
  const running = ledger.active.map(({ name }) => name);
  const { phase, ready } =
    running.length > 0 ? fine('Active', 'Running', `Running: ${someOf(running)}.`) : summarizeIdle(sync, next);
  return { phase, ready: overdue(sync) ?? ready };
}

export function summarizeInvalid({ reason, message }: SpecError): Summary {
  return { phase: 'Invalid', ready: { status: 'False', reason, message } };
}

export function statusOf({ ledger, parent, now }: Sync, { phase, ready }: Summary): RunStatus {
  const before = (type: string): Verdict | undefined => parent.status?.conditions?.find((other) => other.type === type);
  const wasReady = before('Ready');
  if (ready.status === 'False' && ready.message !== wasReady?.message) {
    // The message may quote the spec, and so belongs in the status alone.
    ledger.decisions.push({ action: 'NotReady', message: `Ready is false: ${ready.reason}` });
  } else if (ready.status === 'True' && wasReady?.status === 'False') {
    ledger.decisions.push({ action: 'Ready', message: 'Ready is true again' });
  }
  const time = (): string => formatTime(wholeSecond(now));
  const status = ledger.close();
  status.phase = phase;
  status.observedGeneration = parent.metadata.generation;
  status.conditions = [
    conditionOf('Ready', ready, parent, time),
    conditionOf('LastRunSucceeded', ledger.lastRun ?? before('LastRunSucceeded') ?? NO_RUN_YET, parent, time),
  ];
  return status;
}
