/** When the objects of a run may go. */
import { NEVER } from './calendar.ts';
import { isOnLeave, type RunMemory } from './run-memory.ts';
import type { RunSpec } from './run-spec.ts';

const HOUR = 3_600_000;

export interface Run {
  key: string;
  slot: number;
  isManual: boolean;
  /** Under `Extend`, a run that `run-now` made may take over a scheduled window. */
  isMerged?: boolean;
  /** The schedule that it was made under. */
  form: string;
  createdAt: number;
  /** When a sync first had an object of it in sight. */
  seenAt?: number;
  /** The earliest time from which its timeout may count. */
  startedAt: number;
  /** Its objects that exist, by role. */
  objects: Map<string, object>;
  hasJobs: boolean;
  /** It was met under a spec that could not render it, and no Job of it is in sight. */
  areJobsUnknown?: boolean;
  /** An earlier window has taken its slot, so it is a duplicate. */
  isAbsorbed?: boolean;
  /** Whether a status that knows of it has been read back. */
  isCounted: boolean;
  /** How many `run-now` values it takes to account for the runs up to this one. */
  runNows: number;
  /** How often its `run-now` was asked for again, with a new time. */
  repeats?: number;
  /** For a window: its end when it was made, and the latest end that any sync may have given it. */
  firstEnd?: number;
  lastEnd?: number;
  /** The end that an edit gave it while it was asked for and not yet in sight. */
  unseenEnd?: number;
  /** Its end came while the spec was invalid, so nothing lengthened it. */
  isClosed?: boolean;
  /** When its Jobs gave it an outcome, or it lost an object. */
  outcome?: 'Succeeded' | 'Failed';
  overAt?: number;
  isOutcomeSeen?: boolean;
  /** Its slot before the stagger, with the schedule that has it. */
  nominal?: string;
  /** A sync has had a reason to delete it. That may be refused or put off, and so follow at any time. */
  mayGo: boolean;
}

export interface Situation {
  spec: RunSpec;
  before: RunMemory;
  memory: RunMemory;
  clock: number;
  /** The runs of which this sync has an object in sight. */
  observed: Set<Run>;
  /** All runs that have been made, oldest first. */
  runs: Run[];
  /** When a new `run-now` value was last on its way. */
  runNowAt: number;
  /** The latest clock of a sync under `Allow`. */
  allowedAt: number;
  runNows: number;
}

function hasSuccessor(run: Run, { spec, clock, runs, runNowAt, runNows }: Situation): boolean {
  const isAskedFor = run.isManual ? runNows > run.runNows : runNowAt >= run.createdAt;
  const latest = spec.calendar.latest(clock);
  const mayStart =
    run.isManual && (latest === run.slot || latest === spec.calendar.immediate || spec.calendar.openWindow(clock));
  const isJoined = mayStart && !runs.some(({ slot, isCounted, isManual }) => slot === latest && isCounted && !isManual);
  return latest > run.slot || isJoined || isAskedFor || run !== runs.at(-1);
}

/** The earliest end that the window of a run may have after this sync; undefined if it is no window. */
export function windowEnd(run: Run, { spec, before, memory, clock, runs }: Situation): number | undefined {
  const { calendar } = spec;
  let end = before.ends.get(run.key) ?? run.firstEnd;
  if (!calendar && end <= clock) run.isClosed = true;
  if (!calendar) return end;
  const open = calendar.openWindow(clock);
  const isEdited = before.form !== spec.form || (!before.ends.has(run.key) && run.form !== spec.form);
  if (open && (isEdited || (spec.policy === 'Extend' && end !== undefined)))
    run.lastEnd = Math.max(run.lastEnd ?? 0, open.end);
  // A replica whose clock is ahead may have reached a later window.
  const reached = Math.max(before.reached, runs.at(-1).slot);
  const ahead = isEdited && reached > clock && calendar.openWindow(reached);
  if (ahead) run.lastEnd = Math.max(run.lastEnd ?? 0, ahead.end);
  if (spec.policy === 'Extend' && open) run.isMerged = true;
  // An earlier edit may have opened it again.
  if (isEdited && !open && (!run.isManual || run.isMerged) && end <= clock && run.lastEnd > clock) run.mayGo = true;
  if (isEdited && (!run.isManual || run.isMerged) && !(end <= clock)) {
    // A replica whose clock is ahead may have closed it already, or not have had it in sight.
    const closed = end <= before.reached ? end : NEVER;
    const own = calendar.windowed && calendar.latest(run.slot) === run.slot ? calendar.windowEnd(run.slot) : 0;
    if (own > clock && spec.policy !== 'Extend') end = own;
    else if (open && (end !== undefined || open.start <= run.slot)) end = open.end;
    else if (end !== undefined) {
      run.mayGo = true;
      end = clock;
    }
    if (closed < end) end = closed;
    if (run.isManual && end !== undefined) end = Math.min(end, before.ends.get(run.key) ?? run.firstEnd ?? end);
    // The status has not met this run, so the edit that it records says nothing of it.
    if (!before.ends.has(run.key) && run.firstEnd !== undefined) end = Math.min(end, run.firstEnd);
  }
  if (end === undefined || spec.policy !== 'Extend' || memory.isHeld || isOnLeave(memory) || !calendar.windowed)
    return end;
  // A replica whose clock is behind may make a window after the next one.
  if (run !== runs.at(-1) || runs.at(-2)?.slot > run.slot || run.isClosed) return end;
  for (const slot of calendar.slots(Math.max(before.reached, memory.since - 1, run.slot), clock)) {
    if (slot <= end) end = Math.max(end, calendar.windowEnd(slot));
  }
  return end;
}

/** Whether a window was made only because a cache hid the one that `Extend` or an edit has given its slot. */
export function isDuplicate(run: Run, { spec, memory, observed, runs }: Situation): boolean {
  const reaches = (other: Run): boolean => {
    let end = Math.max(other.firstEnd, memory.ends.get(other.key) ?? 0);
    if (spec.policy === 'Extend' && spec.calendar.windowed && observed.has(other))
      for (const slot of spec.calendar.slots(other.slot, run.slot)) {
        if (slot > end) break;
        end = Math.max(end, spec.calendar.windowEnd(slot));
      }
    return end >= run.slot;
  };
  const absorbs = (other: Run) =>
    other.slot < run.slot &&
    other.lastEnd >= run.firstEnd &&
    (spec.policy === 'Extend' || other.form !== run.form || memory.ends.get(other.key) > other.firstEnd) &&
    reaches(other);
  return [...observed, ...runs.slice(-3)].some(absorbs);
}

/** Whether the retention counts have no room for a finished run. A run that lost an object may count as either. */
function isOutranked(run: Run, { spec: { keeps }, runs }: Situation): boolean {
  const later = runs.filter((other) => other !== run && (other.createdAt >= run.createdAt || other.slot >= run.slot));
  const limit = run.outcome ? keeps[run.outcome] : Math.min(keeps.Succeeded, keeps.Failed);
  const rivals = later.filter(
    ({ overAt, outcome }) => overAt !== undefined && (outcome ?? run.outcome) === (run.outcome ?? outcome),
  );
  return later.length > 0 && rivals.length >= limit;
}

function retentionEnd(run: Run, situation: Situation): number {
  const { spec, memory, clock } = situation;
  if ((spec.hasFixedNames && hasSuccessor(run, situation)) || isOutranked(run, situation)) return -NEVER;
  const follows =
    spec.calendar.next(Math.max(clock, memory.since + memory.echo, memory.reached)) < NEVER && spec.maxCount === NEVER;
  return run.overAt + (spec.ttl < NEVER || follows ? spec.ttl : HOUR);
}

/** The earliest time at which this sync may have the run's objects deleted. `slack` allows for other clocks. */
export function earliestDeletion(run: Run, end: number | undefined, situation: Situation, slack: number): number {
  const { spec, before, memory, clock } = situation;
  const { calendar, policy } = spec;
  if (!calendar) return before.plans.get(run) ?? Math.min(end ?? NEVER, run.unseenEnd ?? NEVER);
  const isWindow = end !== undefined;
  if (spec.suspend || (isWindow && (!run.isManual || run.isMerged) && isOnLeave(memory))) return -NEVER;
  const isFollowed = hasSuccessor(run, situation);
  if (policy === 'Replace' && isFollowed && !(run.lastEnd <= clock) && (isWindow || !run.isOutcomeSeen)) return -NEVER;
  const limit = Math.min(calendar.cutoff(run.slot), run.startedAt + spec.timeout);
  const over = run.overAt === undefined || (isWindow && run.firstEnd) ? NEVER : retentionEnd(run, situation) - slack;
  const isOpenEnded = (!run.hasJobs || run.areJobsUnknown) && spec.timeout === NEVER;
  // No edit makes a window of a `run-now` that began as none.
  if (run.isManual && run.firstEnd === undefined && isOpenEnded && isFollowed) return -NEVER;
  // An edit may open again the window that a `run-now` replaced, which then needs its names.
  const isDisplaced = isFollowed || (run.isManual && run.form !== spec.form && calendar.openWindow(clock));
  if (isWindow)
    return Math.min(limit, over, end + (spec.hasFixedNames && isDisplaced ? 0 : Math.min(spec.afterWindow, spec.ttl)));
  return Math.min(limit, over, isOpenEnded && isFollowed ? -NEVER : NEVER);
}
