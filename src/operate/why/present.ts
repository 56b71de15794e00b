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
import { cureFor } from './cures.ts';
import { account, type Explanation, type ExplanationPart, explanationOf, stopped } from './explanation.ts';

/** Metacontroller's report of a failed sync is the only place where a refusal by the API server shows. */
export function syncErrorOf(
  schedule: Schedule,
  view: View,
  from: number,
  to = Number.POSITIVE_INFINITY,
): ExplanationPart[] {
  const event = eventsOf(schedule, view).find(
    ({ reason, time, firstTime, message }) =>
      // A write that lost a race is tried again at once, and means nothing.
      reason === 'SyncError' &&
      Date.parse(time) >= from &&
      Date.parse(firstTime) <= to &&
      !message.includes('the object has been modified'),
  );
  if (!event) return [];
  const times = event.count > 1 ? `${event.count} times, last ` : '';
  return [
    account(
      `Metacontroller reported ${times}at ${event.time}: ${stopped(clip(event.message.replace(/^Sync error: /, ''), 1000))}`,
      isHookFailure(event) && cureFor('NotSynced', schedule),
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
): ExplanationPart {
  const words = OUTCOME_WORDS[state] ?? `is ${state}`;
  const what = throughTime
    ? `The slots from ${scheduledTime} through ${throughTime} ${words.replace('was', 'were')}`
    : `The ${state === 'Missed' || state === 'Skipped' ? 'slot' : isScaling(schedule) ? 'window' : `run ${name}`} of ${scheduledTime} ${words}`;
  const until = state === 'Held' ? `, and resumes if that ends before ${endTime}` : `, until ${endTime}`;
  return account(stopped(`${what}${endTime ? until : ''}${message ? `: ${message}` : ''}`), cureFor(state, schedule));
}

export function backfillInWords(backfill: NonNullable<RunStatus['backfill']>): string {
  const { id, phase, message, total, succeeded, failed, failedSlots = [] } = backfill;
  const name = id ? `Backfill ${id}` : 'The backfill';
  if (phase === 'Refused') return stopped(`${name} was refused: ${message}`);
  const state = { Running: 'is under way', Completed: 'is complete', Cancelled: 'was cancelled' }[phase];
  return `${name} ${state}: ${succeeded} of ${total} slots succeeded${failed ? `, and ${failed} failed (${someOf(failedSlots)})` : ''}.`;
}

export const wakeAdvice = (schedule: Schedule): string =>
  `Wake it for a while with ${commandFor('wake', schedule, '--for', '2h')}.`;

function openingOf({ paused, holdUntil, nextOpenTime }: GateStatus): string {
  if (paused) return 'is paused';
  if (holdUntil) return `stays closed until ${holdUntil}, because its MaintenanceWindow has just disappeared`;
  return nextOpenTime ? `opens at ${nextOpenTime}` : 'has no opening to come';
}

function ofEnvironment(schedule: Schedule): ExplanationPart[] {
  const { exists, lastDestroyTime, schedules = [], pendingRevision, gate, redeploy } = environmentStatus(schedule);
  const by = schedules.find(({ type, lastScheduleTime }) => type === 'destroy' && lastScheduleTime === lastDestroyTime);
  const whose = by ? ` by ${by.source === 'Template' ? "its template's" : 'its'} schedule ${by.name}` : '';
  return [
    ...(exists === false ? [account(`It was destroyed${whose} at ${lastDestroyTime}.`, wakeAdvice(schedule))] : []),
    ...(pendingRevision && gate && !gate.open
      ? [
          account(
            `A change waits for the gate of ${gate.setBy ?? 'its schedules'}, which ${openingOf(gate)}.`,
            `See the change with ${commandFor('diff', schedule)}.`,
          ),
        ]
      : []),
    ...(exists === false && redeploy?.message.startsWith('refused')
      ? [account(`The last redeploy was ${redeploy.message}.`)]
      : []),
  ];
}

function ofState(schedule: Schedule, { state, ready, asleep }: Summary): ExplanationPart {
  const cure = cureFor(ready.reason, schedule);
  if (ready.reason === 'NotSynced') return account(ready.message, cure);
  if (ready.status === 'False') return account(`It is not ready (${ready.reason}): ${stopped(ready.message)}`, cure);
  if (state === 'Asleep') {
    return account(
      `It is in its time to sleep${asleep ? `, and holds down ${asleep}` : ''}.`,
      isScaling(schedule) && wakeAdvice(schedule),
    );
  }
  if (ready.reason === 'Scheduled')
    return account(state === 'OptedOut' ? 'It is set aside.' : 'It waits for its next slot.');
  return account(
    state === 'Suspended' && ready.reason === 'Suspended' ? 'It is suspended.' : stopped(ready.message),
    cure,
  );
}

function ofOptOuts(schedule: Schedule): ExplanationPart[] {
  const namespace = `-n ${schedule.metadata.namespace}`;
  const rejected = optOutsIn(schedule, 'Rejected').slice(-1);
  return [...optOutsIn(schedule, 'Active', 'Scheduled', 'Pending').slice(0, 3), ...rejected].map(
    ({ name, state, message }) =>
      state === 'Pending'
        ? account(
            `Opt-out ${name} waits for approval.`,
            `An approver decides with \`cronresource approve ${name} ${namespace}\`.`,
          )
        : account(stopped(`Opt-out ${name} is ${state.toLowerCase()}: ${message}`)),
  );
}

/** A `SyncError` that is older than this says nothing of a schedule that is ready. */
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
      account(`${type} is false (${reason}): ${stopped(message)}`, cureFor(reason, schedule)),
    ),
    ...(troubled.length > 0
      ? [account(`In trouble: ${someOf(troubled.map(({ namespace, reason }) => `${namespace} (${reason})`))}.`)]
      : []),
    ...(backfill?.phase === 'Running' || backfill?.phase === 'Refused' ? [account(backfillInWords(backfill))] : []),
    ...ofOptOuts(schedule),
    ...(policyOf(schedule)
      ? [account(`It is this namespace's copy of ClusterScheduledScaling ${policyOf(schedule)}.`)]
      : []),
    ...(next && ready.reason !== 'NotSynced' ? [account(`Next: ${next.action} at ${next.time}.`)] : []),
  ]);
}
