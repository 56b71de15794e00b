/** Why a schedule is as it is now. */
import type { GateStatus } from '../../api/environment-status.ts';
import { clip, someOf } from '../../api/problems.ts';
import type { RunStatus } from '../../api/run-status.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { MINUTE } from '../../time/instants.ts';
import { skippableSchedules } from '../actions/opt-out.ts';
import { eventsOf, hasOutcome, isHookFailure, needsRerunOf, type RunRow, runsOf } from '../detail.ts';
import { isStuck, latestRunOf, type Slot } from '../past-slots.ts';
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
import { View } from '../view.ts';
import { destroysInForce } from '../wakes.ts';
import { adviceFor } from './advice.ts';
import { type Explanation, explanationOf, type Statement, statement, withFullStop } from './explanation.ts';
import { adviceForCause, recoveryOf, rerunAdvice } from './recovery.ts';
import { adviceForRefusal, didNotAppear } from './refusals.ts';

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
      event.message.includes(' quota: ') && adviceForRefusal(event.message, schedule.metadata.namespace),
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

export function runInWords(schedule: Schedule, row: RunRow): string {
  const { name, scheduledTime, throughTime, endTime, state, message, requestedBy } = row;
  const words = OUTCOME_WORDS[state] ?? `is ${state}`;
  const what = throughTime
    ? `The slots from ${scheduledTime} through ${throughTime} ${words.replace('was', 'were')}`
    : `The ${state === 'Missed' || state === 'Skipped' ? 'slot' : isScaling(schedule) ? 'window' : `run ${name}`} of ${scheduledTime} ${words}`;
  const until = state === 'Held' ? `, and resumes if that ends before ${endTime}` : `, until ${endTime}`;
  const who = requestedBy ? ` Requested by ${requestedBy}.` : '';
  return withFullStop(`${what}${endTime ? until : ''}${message ? `: ${message}` : ''}`) + who;
}

/** What became of a run, and what to do about it. `slot` is the one that was asked about, if the row stands for several. */
export function explainRun(schedule: Schedule, row: RunRow, view = new View([], 0), slot?: Slot): Statement {
  if (!isStuck(schedule, view, row))
    return statement(runInWords(schedule, row), ...recoveryOf(schedule, view, row, slot));
  const replacement = row.endTime ? undefined : rerunAdvice(schedule, view, '--run', row.name);
  return statement(
    `The run ${row.name} of ${row.scheduledTime} cannot start its Pods${row.message ? `: ${row.message}` : ''}.`,
    adviceForCause(row.cause),
    replacement &&
      `A run keeps the template that it started with, so after a correction it has to be replaced. ${replacement}`,
  );
}

/** Metacontroller's report of what refused the objects of a run, if its Event still exists. */
export function refusalEventOf(
  schedule: Schedule,
  view: View,
  { scheduledTime, throughTime = scheduledTime }: RunRow,
): Statement[] {
  return syncErrorOf(schedule, view, Date.parse(scheduledTime), Date.parse(throughTime) + 5 * MINUTE);
}

const MOST_FAILURES = 3;

/** The runs that cannot start, the latest outcome, and the slots that still need a rerun. */
function ofRuns(schedule: Schedule, view: View): Statement[] {
  const rows = runsOf(schedule);
  if (isEnvironment(schedule)) return [];
  const held = rows.filter(({ state }) => state === 'Held');
  const failures = needsRerunOf(schedule);
  const shown = [
    ...held,
    ...rows.filter((row) => isStuck(schedule, view, row)).slice(0, MOST_FAILURES),
    ...rows.filter(hasOutcome).slice(0, 1),
    ...failures.slice(0, MOST_FAILURES),
  ];
  const underWay = failures.slice(0, MOST_FAILURES).flatMap((row) => latestRunOf(schedule, row) ?? []);
  const more = failures.length - MOST_FAILURES;
  return [
    ...[...shown, ...underWay.filter((row) => !hasOutcome(row))].map((row) => explainRun(schedule, row, view)),
    ...shown
      .filter(didNotAppear)
      .slice(0, 1)
      .flatMap((row) => refusalEventOf(schedule, view, row)),
    ...(more > 0
      ? [
          statement(
            `${more} more ${more === 1 ? 'entry needs' : 'entries need'} a rerun; ${commandFor('status', schedule)} lists them.`,
            rerunAdvice(schedule, view, '--all'),
          ),
        ]
      : []),
    ...(failures.length > 0
      ? [
          {
            sentences: [],
            cures: [
              `If the work of those slots is no longer needed, clear the alert with ${commandFor('rerun', schedule, '--all', '--dismiss')}.`,
            ],
          },
        ]
      : []),
  ];
}

/** Who paused a schedule that is paused or suspended. */
function ofPause(schedule: Schedule): Statement[] {
  const request = runStatus(schedule).requests?.find(({ action }) => action === 'pause' || action === 'resume');
  const isPaused = request?.action === 'pause' && (schedule.spec.paused || schedule.spec.suspend);
  return isPaused ? [statement(`The last pause on record is by ${request.user}, at ${request.time}.`)] : [];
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

/** `wake` needs opt-outs. Without them, a deploy undoes a `destroy` schedule of the environment's own. */
function adviceForDestroyed(environment: Schedule): string {
  const inForce = destroysInForce(environment);
  const closed = inForce.filter(({ name }) => !skippableSchedules(environment).includes(name));
  if (inForce.length > 0 && closed.length === 0) return wakeAdvice(environment);
  return inForce.some(({ source }) => source === 'Template')
    ? `To allow a wake, the owner of ${someOf(closed.map(({ name }) => `the schedule ${name}`))} sets optOutOptions.allowOptOut.`
    : `Deploy it until its next destroy slot with ${commandFor('run', environment)}.`;
}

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
    ...(exists === false
      ? [statement(`It was destroyed${whose} at ${lastDestroyTime}.`, adviceForDestroyed(schedule))]
      : []),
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

/** `refusals` is what `findRefusals` has found on the cluster. */
export function explain(schedule: Schedule, view: View, refusals: Statement[] = []): Explanation {
  const summary = summarize(schedule, view);
  const { ready, next } = summary;
  const explained = isEnvironment(schedule)
    ? []
    : [...runsOf(schedule).filter(hasOutcome).slice(0, 1), ...needsRerunOf(schedule)];
  const others = (runStatus(schedule).conditions ?? []).filter(
    ({ type, status, message }) =>
      status === 'False' &&
      type !== 'Ready' &&
      type !== 'SlotsSucceeded' &&
      !isExpected(schedule, type) &&
      !explained.some(({ name }) => message.startsWith(`${name}: `)),
  );
  const { backfill } = runStatus(schedule);
  const troubled = policyStatus(schedule).problems ?? [];
  const since =
    ready.status === 'True'
      ? view.now
      : Math.min(view.now, Date.parse(conditionOf(schedule)?.lastTransitionTime ?? '') || 0);
  const runs = ofRuns(schedule, view);
  return explanationOf(titleOf(schedule), [
    ofState(schedule, summary),
    ...ofPause(schedule),
    ...syncErrorOf(schedule, view, since - RECENT),
    ...(isEnvironment(schedule) ? ofEnvironment(schedule) : []),
    ...runs.map(({ sentences }) => ({ sentences, cures: [] })),
    // A refusal explains the runs above, and has to be removed before they are run again.
    ...refusals,
    ...runs.map(({ cures }) => ({ sentences: [], cures })),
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
    ...(backfill?.phase === 'Running' ||
    backfill?.phase === 'Refused' ||
    (backfill?.failed && needsRerunOf(schedule).length > 0)
      ? [statement(backfillInWords(backfill))]
      : []),
    ...ofOptOuts(schedule),
    ...(policyOf(schedule)
      ? [statement(`It is this namespace's copy of ClusterScheduledScaling ${policyOf(schedule)}.`)]
      : []),
    ...(next && ready.reason !== 'NotSynced' ? [statement(`Next: ${next.action} at ${next.time}.`)] : []),
  ]);
}
