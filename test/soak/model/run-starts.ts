/** When a run may be made. Each check returns the rule that it would break. */
import { NEVER } from './calendar.ts';
import { holds, leavesOf } from './opt-outs.ts';
import type { Run, Situation } from './run-ends.ts';
import { isOnLeave } from './run-memory.ts';

/** A run that was out of sight when the next was asked for does not hold that back. */
function faultOfOverlap({ slot }: Run, situation: Situation, askedAt = NEVER): string | undefined {
  const { spec, memory, observed, allowedAt } = situation;
  // A request that `Allow` has admitted stands.
  if (spec.policy === 'Allow' || allowedAt >= slot) return undefined;
  const isUnfinished = (run: Run) =>
    !run.mayGo &&
    !run.isClosed &&
    run.seenAt <= askedAt &&
    !(run.firstEnd === undefined && run.overAt !== undefined) &&
    (memory.ends.has(run.key) ? memory.ends.get(run.key) > memory.reached : run.hasJobs && run.overAt === undefined);
  return [...observed].some(isUnfinished) ? 'runs beside an unfinished run' : undefined;
}

function faultOfSlot({ slot, firstEnd: end }: Run, { spec, memory, clock, runs }: Situation): string | undefined {
  const { calendar } = spec;
  if (calendar.latest(slot) !== slot) return 'runs what is no slot';
  // A request that another replica has recorded is carried out by this one too.
  if (slot > memory.reached) return 'runs early';
  if (calendar.latest(clock) > slot) return 'runs a slot that is not the latest';
  if (clock > slot + spec.lateness || clock >= Math.min(end ?? NEVER, calendar.cutoff(slot))) return 'runs too late';
  if (spec.maxCount < NEVER && runs.filter((run) => run.isCounted && !run.isManual).length >= spec.maxCount)
    return 'runs beyond maxCount';
  if (end !== undefined) return isOnLeave(memory) ? 'runs in an opt-out' : undefined;
  if (!calendar.allows(clock)) return 'runs on an excluded day';
  if (leavesOf(memory.optOuts).some((leave) => holds(leave, slot))) return 'runs in an opt-out';
  return slot < memory.since && slot !== calendar.immediate ? 'runs a slot from before an edit or a resume' : undefined;
}

export function faultOfStart(run: Run, askedAt: number, situation: Situation): string | undefined {
  const { runs, runNows } = situation;
  if (run.nominal && runs.slice(-20).some(({ nominal, isCounted }) => nominal === run.nominal && isCounted))
    return 'a new stagger runs a slot twice';
  if (!run.isManual) return faultOfSlot(run, situation) ?? faultOfOverlap(run, situation, askedAt);
  return run.runNows <= runNows ? faultOfOverlap(run, situation) : 'runs without being asked';
}
