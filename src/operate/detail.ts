/** One schedule in full. It names objects and never quotes them, so it holds no Secret's data. */
import type { Condition } from '../api/conditions.ts';
import { ENVIRONMENT_REVISION } from '../api/environment-revision.ts';
import type { EnvironmentStatus } from '../api/environment-status.ts';
import { causeInWords, type FailureCause, messageWithCause } from '../api/failure-cause.ts';
import { formatPath } from '../api/field-path.ts';
import { isKept, RUN_LABEL } from '../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../api/objects.ts';
import type { OptOutStatus, ScheduleOptOutSpec } from '../api/opt-out.ts';
import type { HistoryEntry, RunStatus } from '../api/run-status.ts';
import type { Savings } from '../api/savings.ts';
import type { UserRequest } from '../api/user-request.ts';
import { hoursUntil } from '../controllers/scaling/savings.ts';
import { healthProblemOf } from '../kube/health.ts';
import { formatTime, wholeSecond } from '../time/instants.ts';
import {
  environmentStatus,
  isClusterScaling,
  isCron,
  isEnvironment,
  isScaling,
  policyStatus,
  runStatus,
  type Schedule,
} from './schedules.ts';
import { type Summary, summarize } from './summary.ts';
import type { TargetProblem, View } from './view.ts';

export interface RunRow {
  name: string;
  scheduledTime: string;
  /** The last slot, where the row stands for several. */
  throughTime?: string;
  endTime?: string;
  /** An outcome, or `Pending`, `Running` or `Held`. */
  state: string;
  /** It includes `cause` in words. */
  message?: string;
  cause?: FailureCause;
  /** The part of `scheduledTime` that is stagger. */
  staggerSeconds?: number;
  variables?: Record<string, string>;
  requestedBy?: string;
  /** Whether it succeeded, or lasted to its planned end. */
  succeeded?: boolean;
}

export const hasOutcome = ({ state }: RunRow): boolean => !['Pending', 'Running', 'Held'].includes(state);

export interface EventRow {
  time: string;
  firstTime: string;
  type: string;
  reason: string;
  message: string;
  count: number;
}

export interface Detail extends Summary {
  conditions: Condition[];
  /** Newest first. */
  runs: RunRow[];
  /** The slots that failed or were missed, and have not succeeded since. Newest first. */
  needsRerun: RunRow[];
  /** Who asked for what. Newest first. */
  requests: Omit<UserRequest, 'token'>[];
  objects: { key: string; run?: string; state: string; kept: boolean }[];
  targets: { key: string; fields: { path: string; original?: unknown; value?: unknown }[] }[];
  targetProblems: TargetProblem[];
  /** `note` is the approver's. */
  optOuts: (OptOutStatus & { reason?: string; note?: string })[];
  /** Newest first. */
  events: EventRow[];
  pendingChanges?: EnvironmentStatus['pendingChanges'];
  backfill?: RunStatus['backfill'];
  /** Its hours are counted up to now. */
  savings?: Savings;
  /** For a ClusterScheduledScaling: its ScheduledScalings, one in each namespace. */
  copies: Summary[];
  problems: { namespace: string; reason: string; message: string }[];
}

/** A run that reached its planned end and a run that was cut short are both `Ended`. Only the message differs. */
const PLANNED_ENDS = ['its window closed', 'the next slot was due'];

function rowOfEntry(entry: HistoryEntry): RunRow {
  const { outcome, refused: _, ...rest } = entry;
  const succeeded = outcome === 'Succeeded' || (outcome === 'Ended' && PLANNED_ENDS.includes(entry.message));
  return { ...rest, state: outcome, message: messageWithCause(entry), succeeded };
}

export const needsRerunOf = (schedule: Schedule): RunRow[] => (runStatus(schedule).needsRerun ?? []).map(rowOfEntry);

function rowsOfRuns({ pending = [], active = [], history = [], needsRerun = [], cursor }: RunStatus): RunRow[] {
  const rowOf = (state: string, run: (typeof pending)[number] & { cause?: FailureCause }): RunRow => {
    const { name, scheduledTime, endTime, variables, cause, manual } = run;
    const staggerSeconds = run.staggerSeconds ?? (manual ? undefined : cursor?.staggerSeconds);
    return {
      name,
      scheduledTime,
      endTime,
      state,
      message: cause && causeInWords(cause),
      cause,
      staggerSeconds,
      variables,
    };
  };
  // RFC 3339 times in UTC sort as text.
  const isInHistory = ({ scheduledTime: time, outcome, message }: HistoryEntry): boolean =>
    history.some(
      (one) =>
        one.outcome === outcome &&
        one.message === message &&
        one.scheduledTime <= time &&
        time <= (one.throughTime ?? one.scheduledTime),
    );
  return [
    ...pending.map((run) => rowOf('Pending', run)).reverse(),
    ...active.map((run) => rowOf(run.held ? 'Held' : 'Running', run)).reverse(),
    ...[...history, ...needsRerun.filter((entry) => !isInHistory(entry))].map(rowOfEntry),
  ];
}

/** The runs in the status, newest first. For an environment, the latest run of each workflow. */
export function runsOf(schedule: Schedule): RunRow[] {
  if (!isEnvironment(schedule)) return rowsOfRuns(runStatus(schedule));
  return (environmentStatus(schedule).schedules ?? []).flatMap(({ name, run, message }) =>
    run ? [{ name, scheduledTime: run.scheduledTime, state: run.outcome ?? 'Running', message }] : [],
  );
}

export function eventsOf(object: KubeObject, view: View): EventRow[] {
  const rows = view.eventsOf(object).map((event): EventRow => {
    const firstTime = String(event.firstTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp);
    const [type, reason, message] = [event.type, event.reason, event.message].map((text) => String(text ?? '')) as [
      string,
      string,
      string,
    ];
    return {
      time: String(event.lastTimestamp ?? firstTime),
      firstTime,
      type,
      reason,
      message,
      count: Number(event.count ?? 1),
    };
  });
  return rows.sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

/** Whether an Event says that Metacontroller's call to the hook got an error or no answer. */
export const isHookFailure = ({ reason, message }: EventRow): boolean =>
  reason === 'SyncError' && /hook failed|http error/.test(message);

/** What a CronResource or an environment has made. */
export function objectsOf(schedule: Schedule, view: View): KubeObject[] {
  if (!isCron(schedule) && !isEnvironment(schedule)) return [];
  return view.childrenOf(schedule).filter(({ kind }) => kind !== ENVIRONMENT_REVISION.kind);
}

const byKey = (a: { key: string }, b: { key: string }): number => (a.key < b.key ? -1 : 1);

export function detailOf(schedule: Schedule, view: View): Detail {
  const { namespace } = schedule.metadata;
  const words = new Map(
    view.optOutsOf(schedule).map(({ metadata, spec, status }) => [
      metadata.name,
      {
        reason: (spec as ScheduleOptOutSpec).reason,
        note: valueAt(status, ['approval', 'message']) as string | undefined,
      },
    ]),
  );
  const objects = objectsOf(schedule, view).map((object) => ({
    key: objectKey(object, namespace),
    run: object.metadata.labels?.[RUN_LABEL],
    state: object.metadata.deletionTimestamp ? 'is being deleted' : (healthProblemOf(object)?.why ?? 'ok'),
    kept: isKept(object),
  }));
  const targets = view.heldBy(schedule).map(({ target, record }) => ({
    key: objectKey(target, namespace),
    fields: record.fields.map(({ path, original, value }) => ({
      path: formatPath(path),
      ...(target.kind !== 'Secret' && { original, value }),
    })),
  }));
  const { savings } = policyStatus(schedule);
  const copies = isClusterScaling(schedule) ? (view.childrenOf(schedule).filter(isScaling) as Schedule[]) : [];
  return {
    ...summarize(schedule, view),
    conditions: runStatus(schedule).conditions ?? [],
    runs: runsOf(schedule),
    needsRerun: needsRerunOf(schedule),
    requests: (runStatus(schedule).requests ?? []).map(({ token: _, ...request }) => request),
    objects: objects.sort(byKey),
    targets: targets.sort(byKey),
    targetProblems: view.targetProblemsOf(schedule),
    optOuts: (runStatus(schedule).optOuts ?? []).map((entry) => ({ ...entry, ...words.get(entry.name) })),
    events: eventsOf(schedule, view),
    pendingChanges: environmentStatus(schedule).pendingChanges,
    backfill: runStatus(schedule).backfill,
    savings: savings && { ...savings, ...hoursUntil(savings, view.now), sinceTime: formatTime(wholeSecond(view.now)) },
    copies: copies.map((copy) => summarize(copy, view)),
    problems: policyStatus(schedule).problems ?? [],
  };
}
