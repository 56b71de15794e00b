import { LIMITS } from '../api/limits.ts';
import { replace } from './ends.ts';
import type { PendingRun } from './ledger.ts';
import type { ValidSync } from './sync.ts';

/**
 * Applies the concurrency policy to a run that is due. A refusal is recorded. `later` means that an earlier
 * request must first appear or lapse: there is nothing of it yet to replace or lengthen.
 */
export function admit(sync: ValidSync, run: PendingRun): 'admitted' | 'refused' | 'later' {
  const { ledger, rules } = sync;
  const unfinished = [...ledger.active, ...ledger.pending];
  const refuse = (message: string): 'refused' => {
    ledger.retract(run.name, 'Skipped');
    ledger.record({ ...run, refused: true }, 'Skipped', message, false);
    return 'refused';
  };
  if (ledger.pending.length > 0 && (rules.policy === 'Replace' || rules.policy === 'Extend')) return 'later';
  if (unfinished[0] && (rules.policy === 'Forbid' || rules.policy === 'Extend')) {
    return refuse(`${unfinished[0].name} was unfinished, and concurrencyPolicy is ${rules.policy}`);
  }
  if (rules.policy === 'Replace') for (const earlier of ledger.active) replace(sync, earlier, run.name);
  else if (unfinished.length >= LIMITS.concurrentRuns)
    return refuse(`${LIMITS.concurrentRuns} runs were unfinished, which is the limit`);
  if (ledger.active.length + ledger.pending.length + ledger.retained.length >= rules.capacity) {
    return refuse(`${rules.capacity} runs still had objects, which is the limit for runs of this size`);
  }
  return 'admitted';
}
