/** Why a schedule is as it is now. */
import type { GateStatus } from '../../api/environment-status.ts';
import { clip, someOf } from '../../api/problems.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { MINUTE } from '../../time/instants.ts';
import { eventsOf, hasOutcome, isHookFailure, type RunRow, runsOf } from '../detail.ts';
import {
  commandFor,
  environmentStatus,
  isEnvironment,
  isScaling,
  optOutsIn,
  policyOf,
  policyStatus,
  runStatus,
  type Schedule,
  titleOf,
} from '../schedules.ts';
import { isExpected, type Summary, summarize } from '../summary.ts';
import type { View } from '../view.ts';
import { adviceFor } from './advice.ts';
import { type Explanation, explanationOf, type Statement, statement, withFullStop } from './explanation.ts';

/** Metacontroller's report of a failed sync is the only place where a refusal by the API server shows. */
export function syncErrorOf(schedule: Schedule, view: View, from: number, to = Number.POSITIVE_INFINITY): Statement[] {
  const event = eventsOf(schedule, view).find(
    ({ reason, time, firstTime, message }) =>
      // Metacontroller retries a write conflict at once, so a conflict is not worth reporting.
      reason === 'SyncError' &&
      Date.parse(time) >= from &&
      Date.parse(firstTime) <= to &&
      !message.includes('the object has been modified'),
  );
  if (!event) return [];
  const times = event.count > 1 ? `${event.count} times, last ` : '';
  return [
    statement(
      `Metacontroller reported ${times}at ${event.time}: ${withFullStop(clip(event.message.replace(/^Sync error: /, ''), 1000))}`,
      isHookFailure(event) && adviceFor('NotSynced', schedule),
    ),
  ];
}

const OUTCOME_WORDS: Record<string, string> = {
  Pending: 'is due, and has not started',
  Running: 'is under way',
  Held: 'is interrupted by a suspension or an opt-out',
  Succeeded: 'succeeded',
  Failed: 'failed',
  TimedOut: 'timed out',
  Ended: 'ended',
  Replaced: 'was replaced',
  Lost: 'was lost',
  Missed: 'was missed',
  Skipped: 'was skipped',
};

export function explainRun(
  schedule: Schedule,
  { name, scheduledTime, throughTime, endTime, state, message }: RunRow,
): Statement {
  const words = OUTCOME_WORDS[state] ?? `is ${state}`;
  const what = throughTime
    ? `The slots from ${scheduledTime} through ${throughTime} ${words.replace('was', 'were')}`
    : `The ${state === 'Missed' || state === 'Skipped' ? 'slot' : isScaling(schedule) ? 'window' : `run ${name}`} of ${scheduledTime} ${words}`;
  const until = state === 'Held' ? `, and resumes if that ends before ${endTime}` : `, until ${endTime}`;
  return statement(
    withFullStop(`${what}${endTime ? until : ''}${message ? `: ${message}` : ''}`),
    adviceFor(state, schedule),
  );
}

export function backfillInWords(backfill: NonNullable<RunStatus['backfill']>): string {
  const { id, phase, message, total, succeeded, failed, failedSlots = [] } = backfill;
  const name = id ? `Backfill ${id}` : 'The backfill';
  if (phase === 'Refused') return withFullStop(`${name} was refused: ${message}`);
  const state = { Running: 'is under way', Completed: 'is complete', Cancelled: 'was cancelled' }[phase];
  return `${name} ${state}: ${succeeded} of ${total} slots succeeded${failed ? `, and ${failed} failed (${someOf(failedSlots)})` : ''}.`;
}

export const wakeAdvice = (schedule: Schedule): string =>
  `Wake it for a while with ${commandFor('wake', schedule, '--for', '2h')}.`;

function openingOf({ paused, holdUntil, nextOpenTime }: GateStatus): string {
  if (paused) return 'is paused';
  if (holdUntil) return `stays closed until ${holdUntil}, because its MaintenanceWindow has just disappeared`;
  return nextOpenTime ? `opens at ${nextOpenTime}` : 'will not open again';
}

function ofEnvironment(schedule: Schedule): Statement[] {
  const { exists, lastDestroyTime, schedules = [], pendingRevision, gate, redeploy } = environmentStatus(schedule);
  const by = schedules.find(({ type, lastScheduleTime }) => type === 'destroy' && lastScheduleTime === lastDestroyTime);
  const whose = by ? ` by ${by.source === 'Template' ? "its template's" : 'its'} schedule ${by.name}` : '';
  return [
    ...(exists === false ? [statement(`It was destroyed${whose} at ${lastDestroyTime}.`, wakeAdvice(schedule))] : []),
    ...(pendingRevision && gate && !gate.open
      ? [
          statement(
            `A change waits for the gate of ${gate.setBy ?? 'its schedules'}, which ${openingOf(gate)}.`,
            `See the change with ${commandFor('diff', schedule)}.`,
          ),
        ]
      : []),
    ...(exists === false && redeploy?.message.startsWith('refused')
      ? [statement(`The last redeploy was ${redeploy.message}.`)]
      : []),
  ];
}

function ofState(schedule: Schedule, { state, ready, asleep }: Summary): Statement {
  const cure = adviceFor(ready.reason, schedule);
  if (ready.reason === 'NotSynced') return statement(ready.message, cure);
  if (ready.status === 'False')
    return statement(`It is not ready (${ready.reason}): ${withFullStop(ready.message)}`, cure);
  if (state === 'Asleep') {
    return statement(
      `Its sleep window is open${asleep ? `, and it has put ${asleep} to sleep` : ''}.`,
      isScaling(schedule) && wakeAdvice(schedule),
    );
  }
  if (ready.reason === 'Scheduled')
    return statement(state === 'OptedOut' ? 'An opt-out is in force.' : 'It waits for its next slot.');
  return statement(
    state === 'Suspended' && ready.reason === 'Suspended' ? 'It is suspended.' : withFullStop(ready.message),
    cure,
  );
}

function ofOptOuts(schedule: Schedule): Statement[] {
  const namespace = `-n ${schedule.metadata.namespace}`;
  const rejected = optOutsIn(schedule, 'Rejected').slice(-1);
  return [...optOutsIn(schedule, 'Active', 'Scheduled', 'Pending').slice(0, 3), ...rejected].map(
    ({ name, state, message }) =>
      state === 'Pending'
        ? statement(
            `Opt-out ${name} waits for approval.`,
            `An approver decides with \`cronresource approve ${name} ${namespace}\`.`,
          )
        : statement(withFullStop(`Opt-out ${name} is ${state.toLowerCase()}: ${message}`)),
  );
}

/** For a schedule that is ready, a `SyncError` that is older than this is not reported. */
const RECENT = 5 * MINUTE;

export function explain(schedule: Schedule, view: View): Explanation {
  const summary = summarize(schedule, view);
  const { ready, next } = summary;
  const [last] = isEnvironment(schedule) ? [] : runsOf(schedule).filter(hasOutcome);
  const held = runsOf(schedule).filter(({ state }) => state === 'Held');
  const others = (runStatus(schedule).conditions ?? []).filter(
    ({ type, status, message }) =>
      status === 'False' &&
      type !== 'Ready' &&
      !isExpected(schedule, type) &&
      !(last && message === `${last.name}: ${last.message}`),
  );
  const { backfill } = runStatus(schedule);
  const troubled = policyStatus(schedule).problems ?? [];
  const since =
    ready.status === 'True'
      ? view.now
      : Math.min(view.now, Date.parse(conditionOf(schedule)?.lastTransitionTime ?? '') || 0);
  return explanationOf(titleOf(schedule), [
    ofState(schedule, summary),
    ...syncErrorOf(schedule, view, since - RECENT),
    ...(isEnvironment(schedule) ? ofEnvironment(schedule) : []),
    ...held.map((run) => explainRun(schedule, run)),
    ...(last ? [explainRun(schedule, last)] : []),
    ...others.map(({ type, reason, message }) =>
      statement(`${type} is false (${reason}): ${withFullStop(message)}`, adviceFor(reason, schedule)),
    ),
    ...(troubled.length > 0
      ? [
          statement(
            `These namespaces have problems: ${someOf(troubled.map(({ namespace, reason }) => `${namespace} (${reason})`))}.`,
          ),
        ]
      : []),
    ...(backfill?.phase === 'Running' || backfill?.phase === 'Refused' ? [statement(backfillInWords(backfill))] : []),
    ...ofOptOuts(schedule),
    ...(policyOf(schedule)
      ? [statement(`It is this namespace's copy of ClusterScheduledScaling ${policyOf(schedule)}.`)]
      : []),
    ...(next && ready.reason !== 'NotSynced' ? [statement(`Next: ${next.action} at ${next.time}.`)] : []),
  ]);
}
