import { hasCome, wholeSecond } from '../time/instants.ts';
import { admit } from './concurrency.ts';
import { endAsPlanned, endByTime } from './ends.ts';
import type { PendingRun } from './ledger.ts';
import { isOpenEnded, isWindow } from './progress.ts';
import { manualRunName, runNowToken } from './run-names.ts';
import { recordRequest } from './slots.ts';
import { nextIndex } from './starts.ts';
import type { ValidSync } from './sync.ts';
import { lengthen } from './windows.ts';

function obstacle({ ledger, rules, observed, now }: ValidSync, name: string): string | undefined {
  if (ledger.cursor.held) return `the schedule is ${rules.suspend ? 'suspended' : 'paused'}`;
  if (hasCome(rules.calendar.endTime, now)) return 'the endTime has passed';
  return ledger.holds(name) || observed.runs.has(name) ? 'an earlier run with this value still has objects' : undefined;
}

/** Starts one extra run for a new value of the `run-now` annotation. */
export function takeRunNow(sync: ValidSync): void {
  const { ledger, rules, parent } = sync;
  const token = rules.takesRunNow ? runNowToken(parent) : undefined;
  if (token === undefined || token === ledger.cursor.runNow) return;
  if (sync.silent) recordRequest(sync, sync.silent);
  // With a time before the last one's, which a clock that is behind would give, it would pass for an old run.
  const scheduledTime = Math.max(wholeSecond(sync.now), ledger.cursor.manualTime ?? 0);
  const endTime = rules.calendar.windowEnd(scheduledTime);
  const run: PendingRun = {
    name: manualRunName(parent, token),
    scheduledTime,
    index: nextIndex(sync),
    manual: true,
    endTime,
  };
  const refusal = obstacle(sync, run.name);
  const running = rules.policy === 'Extend' ? ledger.active.findLast(isWindow) : undefined;
  if (refusal) {
    ledger.record(run, 'Skipped', `run-now did nothing, because ${refusal}`);
  } else if (running && endTime !== undefined) {
    lengthen(sync, running, endTime);
    endByTime(sync, running);
  } else {
    if (rules.policy !== 'Allow' && ledger.active.every((earlier) => isOpenEnded(sync, earlier))) {
      for (const earlier of ledger.active) endAsPlanned(sync, earlier, `${run.name} took its place`);
    }
    const admission = admit(sync, run);
    if (admission === 'later') return;
    if (admission === 'admitted') ledger.pending.push(run);
  }
  ledger.cursor.runNow = token;
}
