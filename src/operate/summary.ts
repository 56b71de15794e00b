/** The summary of a schedule that `status` and the dashboard list. All times are RFC 3339 in UTC, in messages too. */
import type { Verdict } from '../api/conditions.ts';
import { messageWithCause } from '../api/failure-cause.ts';
import type { MaintenanceWindowStatus } from '../api/maintenance-window.ts';
import { objectKey, valueAt } from '../api/objects.ts';
import { RESOURCE_OVERRIDE } from '../api/override.ts';
import { someOf } from '../api/problems.ts';
import { activeRuns } from '../api/run-status.ts';
import type { Schedule as Timing } from '../api/schedule.ts';
import { compileWindow } from '../controllers/windows/compile.ts';
import { describeState, stateOf } from '../controllers/windows/status.ts';
import { occurrences } from '../forecast/occurrences.ts';
import { afterOptOuts } from '../forecast/runs.ts';
import { conditionOf } from '../kube/conditions.ts';
import { notReady } from '../template/readiness.ts';
import { counted } from '../text/terminal.ts';
import { summarize as inShort } from '../time/calendar.ts';
import { formatTime, instantOf } from '../time/instants.ts';
import { isUnadoptedOverrideOf } from './override-advice.ts';
import {
  environmentStatus,
  isClusterScaling,
  isCurrent,
  isEnvironment,
  isMaintenanceWindow,
  isScaling,
  optOutsIn,
  policyStatus,
  reducesCapacity,
  runStatus,
  type Schedule,
  scalingStatus,
  whyNotSynced,
} from './schedules.ts';
import { timetablesOf } from './timetables.ts';
import type { View } from './view.ts';
import { wakeOf } from './wakes.ts';

export interface Step {
  /** `run`, `start`, `extend`, `end`, `skip`, `sleep`, `wake`, `hold`, `release`, `deploy`, `destroy`, `roll out`, `open`, `close`. */
  action: string;
  time: string;
}

export interface Summary {
  kind: string;
  namespace?: string;
  name: string;
  schedule: string;
  /** The phase, or `New`, `Stalled`, `OptedOut`, `GoingToSleep`, `Asleep`, `FailedToSleep`, `Waking`, `Awake`; for a MaintenanceWindow `Open`, `Closed`, `Frozen`, `Paused`. */
  state: string;
  /** `Unknown` for a schedule that is not being synced, whatever its condition says. */
  ready: Verdict;
  /** The latest outcome. `time` is when the run ended, or its slot if it never started. */
  last?: { outcome: string; time: string; message?: string };
  next?: Step;
  /** What the schedule has put to sleep or destroyed, in words. */
  asleep?: string;
  /** Why the schedule needs attention: the reason of each condition that is false, and `AwaitsApproval`. */
  attention: string[];
}

type KindSummary = Pick<Summary, 'state' | 'last' | 'next' | 'asleep'> & Partial<Pick<Summary, 'schedule' | 'ready'>>;

/** The problems that leave a target running although the override is recorded on it. */
const LEAVES_AWAKE = ['NotApplicable', 'Outranked', 'Yielded'];

const stepAt = (action: string, time: string | number | undefined): Step[] =>
  time === undefined ? [] : [{ action, time: typeof time === 'number' ? formatTime(time) : time }];
const soonest = (steps: Step[]): Step | undefined => steps.sort((a, b) => Date.parse(a.time) - Date.parse(b.time))[0];

/** The next start or end. The status has both, unless an opt-out or an overlapping window may change them. */
function nextOfRuns(schedule: Schedule, view: View, [begin, end]: [string, string]): Step | undefined {
  const status = runStatus(schedule);
  const slot = instantOf(status.nextScheduleTime);
  const windows = activeRuns(status).filter(({ endTime }) => endTime);
  const willExtend = windows.some((run) => run.willExtend);
  const ends = windows.flatMap((run) => stepAt(end, run.willExtend ? undefined : run.endTime));
  const optOuts = optOutsIn(schedule, 'Active', 'Scheduled');
  const overlaps = ends.some(({ time }) => slot !== undefined && slot < Date.parse(time));
  const [timetable] = optOuts.length > 0 || overlaps ? timetablesOf(schedule, view) : [];
  if (!timetable || timetable.halted) return soonest([...ends, ...stepAt(willExtend ? 'extend' : begin, slot)]);
  const steps: Step[] = [];
  let isInWindow = false;
  // A slot that no controller has acted on is still the next thing to happen.
  const from = Math.min(view.now + 1, slot ?? Number.POSITIVE_INFINITY);
  for (const occurrence of occurrences(timetable, from, slot === undefined ? undefined : slot + 1)) {
    const { start, end: closes = start, unbroken } = occurrence;
    steps.push(...stepAt(begin, start >= from ? start : undefined));
    steps.push(...stepAt(end, closes > start && !unbroken ? closes : undefined));
    isInWindow ||= slot !== undefined && slot < closes;
    if (start >= from) break;
  }
  // Of two steps at the same time the first is taken, so this one shows only if the slot starts nothing.
  return soonest([...steps, ...stepAt(isInWindow && willExtend ? 'extend' : 'skip', slot)]);
}

/** The targets that a schedule has put to sleep, in words. Targets on which the override has no effect are left out. */
function sleepingTargetsOf(schedule: Schedule, view: View): string | undefined {
  const problems = view.targetProblemsOf(schedule).filter(({ reason }) => LEAVES_AWAKE.includes(reason));
  const names = view
    .heldBy(schedule)
    .map(({ target }) => target)
    .filter((target) => !problems.some((problem) => problem.target === objectKey(target, target.metadata.namespace)))
    .map(({ metadata }) => metadata.name);
  if (names.length > 0) return someOf(names.sort());
  if (runStatus(schedule).phase !== 'Active' || view.heldBy(schedule).length > 0) return undefined;
  // If the user may not list the targets, the override's status has their number. They may not see that either.
  const [count] = view.overridesOf(schedule).map((override) => valueAt(override, ['status', 'applied']) ?? 0);
  if (count === undefined) return conditionOf(schedule)?.status === 'True' ? 'its targets' : undefined;
  return count === 0 ? undefined : `${count} target${count === 1 ? '' : 's'}`;
}

/** The state of a ScheduledScaling that puts targets to sleep, judged by its targets and not only by the clock. */
function sleepOf(schedule: Schedule, view: View): Partial<Pick<Summary, 'state' | 'asleep'>> {
  const { phase, targetState } = scalingStatus(schedule);
  const asleep = sleepingTargetsOf(schedule, view);
  if (phase === 'Waiting') return { state: targetState === 'Restoring' ? 'Waking' : 'Awake', asleep };
  if (phase !== 'Active') return { asleep };
  if (targetState !== 'Applying') return { state: 'Asleep', asleep };
  const hasFailed = conditionOf(schedule)?.status === 'False';
  return { state: hasFailed ? 'FailedToSleep' : 'GoingToSleep', asleep };
}

/** The words for the start and the end of a window. */
function verbsOf(schedule: Schedule): [string, string] {
  if (isScaling(schedule) || isClusterScaling(schedule))
    return reducesCapacity(schedule) ? ['sleep', 'wake'] : ['hold', 'release'];
  const { duration, until } = schedule.spec.schedule as Timing;
  return [(duration ?? until) ? 'start' : 'run', 'end'];
}

/**
 * After a restore from a backup, a ScheduledScaling's override has no owner until the user adopts it. The schedule's
 * status then says `Waiting`, but the override still holds the targets, and restores them at its own end time.
 */
function ofUnadoptedOverrides(schedule: Schedule, view: View): Omit<KindSummary, 'last'> | undefined {
  const overrides = view.ofKind(RESOURCE_OVERRIDE.kind).filter((each) => isUnadoptedOverrideOf(schedule, each));
  const holding = overrides.filter((override) => view.heldByOverride(override).length > 0);
  if (holding.length === 0) return undefined;
  const ends = holding.map((override) => valueAt(override, ['spec', 'endTime']) as string | undefined);
  const next = soonest(ends.flatMap((time) => stepAt(verbsOf(schedule)[1], time)));
  if (!reducesCapacity(schedule)) return { state: 'Active', next };
  const names = holding.flatMap((override) => view.heldByOverride(override)).map(({ target }) => target.metadata.name);
  return { state: 'Asleep', next, asleep: someOf([...new Set(names)].sort()) };
}

function ofRuns(schedule: Schedule, view: View): KindSummary {
  const { phase = 'New', history: [entry] = [], schedule: words } = runStatus(schedule);
  const { retained = [], cursor } = runStatus(schedule);
  const finishTime = [...retained, ...(cursor?.past ?? [])].find(({ name }) => name === entry?.name)?.finishTime;
  const sleeps = isScaling(schedule) && reducesCapacity(schedule);
  const isOptedOut = phase === 'Waiting' && optOutsIn(schedule, 'Active').length > 0;
  const sleep = sleeps ? sleepOf(schedule, view) : {};
  return {
    schedule: words,
    state: isOptedOut ? 'OptedOut' : (sleep.state ?? phase),
    last: entry && {
      outcome: entry.outcome,
      time: finishTime ?? entry.throughTime ?? entry.scheduledTime,
      message: messageWithCause(entry),
    },
    next: nextOfRuns(schedule, view, verbsOf(schedule)),
    asleep: sleep.asleep,
    ...(isScaling(schedule) && phase === 'Waiting' && ofUnadoptedOverrides(schedule, view)),
  };
}

function ofEnvironment(schedule: Schedule, view: View): KindSummary {
  const { phase = 'New', schedules = [], exists, gate, pendingRevision, ...times } = environmentStatus(schedule);
  const past = [
    ...stepAt('Deployed', times.lastDeployTime ?? times.appliedTime),
    ...stepAt('Destroyed', times.lastDestroyTime),
    ...schedules.flatMap(({ run }) => (run?.outcome ? stepAt(run.outcome, run.scheduledTime) : [])),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const last = past.at(-1);
  const timetables = optOutsIn(schedule, 'Active', 'Scheduled').length > 0 ? timetablesOf(schedule, view) : [];
  const steps = schedules
    .filter(({ type, source }) => phase !== 'Suspended' || (type === 'destroy' && source === 'Template'))
    .flatMap(({ name, type, nextScheduleTime, putOff }) => {
      const slot = instantOf(nextScheduleTime);
      const timetable = timetables.find((one) => one.name === name);
      const start = timetable && slot !== undefined ? afterOptOuts(timetable, slot) : slot;
      if (type === 'workflows') return stepAt(start === slot ? 'run' : 'skip', slot);
      return [...stepAt(type, putOff?.until), ...stepAt(type, start)];
    });
  return {
    schedule: schedules.map(({ name }) => name).join(', '),
    state: phase,
    last: last && { outcome: last.action, time: last.time },
    next: soonest([
      ...stepAt('roll out', pendingRevision && gate?.nextOpenTime),
      ...steps,
      ...stepAt('destroy', wakeOf(schedule)?.end),
    ]),
    asleep: exists === false ? 'all its objects' : undefined,
  };
}

const UNSETTLED = ['GoingToSleep', 'FailedToSleep', 'Waking'];

/** The next step by a policy's own schedule, which knows nothing of a namespace's time zone or opt-outs. */
function nextOfPolicy(policy: Schedule, view: View): Step | undefined {
  const { namespaces, clusterTargets } = policyStatus(policy);
  const [timetable] = namespaces?.selected || clusterTargets ? timetablesOf(policy, view) : [];
  if (!timetable || timetable.halted) return undefined;
  const [begin, end] = verbsOf(policy);
  const [window] = occurrences(timetable, view.now);
  if (!window) return undefined;
  const isOpen = window.start <= view.now;
  return soonest(isOpen ? stepAt(end, window.unbroken ? undefined : window.end) : stepAt(begin, window.start));
}

function ofPolicy(schedule: Schedule, view: View): KindSummary {
  const { phase = 'New', namespaces, schedule: words } = policyStatus(schedule);
  const sleeps = reducesCapacity(schedule);
  const copies = view.childrenOf(schedule).filter(isScaling) as Schedule[];
  // The copy for `clusterTargetRefs` may only patch, and would call a policy's wake a release.
  const summaries = copies.filter((copy) => reducesCapacity(copy) === sleeps).map((copy) => ofRuns(copy, view));
  // In the phase Waiting no namespace is asleep, but some may be going to sleep or waking.
  const unsettled = summaries.find(({ state }) => UNSETTLED.includes(state))?.state;
  return {
    schedule: words,
    state: sleeps && phase === 'Active' ? 'Asleep' : sleeps && phase === 'Waiting' ? (unsettled ?? 'Awake') : phase,
    // The View has only the copies in the namespaces that the user asked for.
    next: summaries.length > 0 ? soonest(summaries.flatMap(({ next }) => next ?? [])) : nextOfPolicy(schedule, view),
    asleep:
      sleeps && namespaces?.held ? `${namespaces.held} of ${counted(namespaces.selected, 'namespace')}` : undefined,
  };
}

/** The state is computed from the spec, so it is right also while the controller is down. */
function ofGate(object: Schedule, view: View): KindSummary {
  const window = compileWindow(object, view.calendars);
  const schedule = object.spec.schedule ? undefined : 'freeze only';
  const state = stateOf(window, view.now);
  const { phase, closeTime, nextOpenTime } = state;
  const [next] = [...stepAt('close', instantOf(closeTime)), ...stepAt('open', instantOf(nextOpenTime))];
  const summary = (ready: Verdict): KindSummary => ({ state: phase, schedule, next, ready });
  if (window.problem) return summary(notReady('InvalidMaintenanceWindow', `${window.problem.message}.`));
  const stored = isCurrent(object) ? conditionOf(object) : undefined;
  if (stored?.status === 'False') return summary(notReady(String(stored.reason), String(stored.message)));
  if (!next && (phase === 'Closed' || phase === 'Frozen'))
    return summary(notReady('GateNeverOpens', 'It has no further slot, so it never lets a change roll out.'));
  const targets = (object.status as MaintenanceWindowStatus | undefined)?.targets;
  const held = targets ? ` Targets held: ${targets.held} of ${targets.selected}.` : '';
  return summary({ status: 'True', reason: phase, message: describeState(state) + held });
}

const NOT_ANSWERED: Verdict = { status: 'Unknown', reason: 'New', message: 'The controller has not answered yet.' };

export function summarize(schedule: Schedule, view: View): Summary {
  const { kind, metadata } = schedule;
  const read = isEnvironment(schedule)
    ? ofEnvironment
    : isClusterScaling(schedule)
      ? ofPolicy
      : isMaintenanceWindow(schedule)
        ? ofGate
        : ofRuns;
  const own = read(schedule, view);
  const notSynced = whyNotSynced(schedule, view.now);
  const { status, reason, message } = notSynced
    ? { status: 'Unknown' as const, reason: 'NotSynced', message: `No controller is syncing it: ${notSynced}.` }
    : (own.ready ?? conditionOf(schedule) ?? NOT_ANSWERED);
  const failing = (runStatus(schedule).conditions ?? []).filter(
    (one) => one.status === 'False' && !isExpected(schedule, one.type),
  );
  return {
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    ...own,
    schedule: own.schedule ?? inShort(schedule.spec.schedule as Timing),
    state: notSynced ? 'Stalled' : own.state,
    ready: { status, reason, message },
    attention: [
      ...new Set([
        ...(notSynced || status === 'False' ? [reason] : []),
        ...failing.map((condition) => condition.reason),
        ...(optOutsIn(schedule, 'Pending').length > 0 ? ['AwaitsApproval'] : []),
      ]),
    ],
  };
}

/** Whether a false condition is normal: a destroyed environment is not `Healthy`, and needs no attention. */
export function isExpected(schedule: Schedule, conditionType: string): boolean {
  return conditionType === 'Healthy' && environmentStatus(schedule).exists === false;
}

/** Sorted by namespace and name, with cluster-scoped objects first. */
export function summarizeAll(view: View): Summary[] {
  const order = ({ namespace = '', name, kind }: Summary): string => `${namespace} ${name} ${kind}`;
  return view.schedules.map((schedule) => summarize(schedule, view)).sort((a, b) => (order(a) < order(b) ? -1 : 1));
}
