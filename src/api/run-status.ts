import { commonStatusFields } from './conditions.ts';
import { FailureCauseSchema } from './failure-cause.ts';
import { type PrinterColumn, READY_COLUMN } from './kind-definition.ts';
import { signalStatusFields } from './notify.ts';
import { optOutStatusFields } from './opt-out.ts';
import { choice, fields, flag, integer, list, mapOf, optional, type Static, text, timestamp } from './schema.ts';
import { templateStatusFields } from './template.ts';

export const OUTCOMES = ['Succeeded', 'Failed', 'TimedOut', 'Ended', 'Replaced', 'Lost', 'Missed', 'Skipped'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const identity = {
  name: text('The name of the run, and the value of the label `cronresource.io/run` on its objects.'),
  scheduledTime: timestamp('The time at which the run was due. This is also called its slot.'),
};

const requestFields = {
  ...identity,
  staggerSeconds: optional(integer('The stagger delay that `scheduledTime` includes, if the delay has changed since.')),
  index: integer('The number of the run, which is the value of `${run.index}`.'),
  manual: optional(flag('True if a `run-now` request started the run.')),
  backfill: optional(text('Identifies the backfill or the rerun that started the run.')),
  attempt: optional(integer('The number of the attempt. Absent for the first attempt.')),
  fromWave: optional(integer('Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs.')),
  variables: optional(mapOf('The variables that a `run-now`, backfill or rerun set for the run.', text())),
  endTime: optional(timestamp('When the window of the run closes.')),
  requestTime: optional(timestamp('When the controller began to wait for the objects of the run to appear.')),
};

const PendingRunSchema = fields('A run that is waiting for its turn, or for its first object to appear.', {
  ...requestFields,
  objects: optional(list('The objects to create. Set together with `requestTime`.', text())),
  dueTime: optional(timestamp('For a retry, when the backoff ends.')),
  delayedBy: optional(
    choice('What made the run late. Such a run waits for its turn, and is not skipped.', ['Outage', 'Backfill']),
  ),
});

const activeFields = {
  ...requestFields,
  startTime: timestamp('When the run started, or when a held window was resumed.'),
  timeoutTime: optional(timestamp('When the run times out.')),
  cutoffTime: optional(timestamp('When `schedule.endTime`, or a day that is not in `eligibleDays`, ends the run.')),
  releaseTime: optional(timestamp('When `retention.afterWindow` ends, and the objects are deleted.')),
  willExtend: optional(flag('True if the next scheduled time will extend the window.')),
  held: optional(flag('True for a window that has no objects for now, because of a suspension or an opt-out.')),
  missingTime: optional(timestamp('When an object of the run was first found missing. After 30 s the run is `Lost`.')),
  superseded: optional(flag('True once a later run has started.')),
  recovered: optional(
    flag('True if the run was missing from the status, and was adopted from its objects. It is not retried.'),
  ),
  cause: optional(FailureCauseSchema),
  objects: list('The objects of the run.', text()),
  awaited: optional(list('The objects that have not appeared yet.', text())),
  succeeded: optional(list('The objects that have succeeded.', text())),
  finished: optional(list('The Jobs and Pods of a window that have finished, and are never created again.', text())),
};
const ActiveRunSchema = fields('A run that has started and has no outcome yet.', activeFields);

const overFields = {
  ...identity,
  outcome: choice('How the run ended.', OUTCOMES),
  staggerSeconds: requestFields.staggerSeconds,
  index: optional(requestFields.index),
  startTime: optional(timestamp('When the run started.')),
  finishTime: timestamp('When the run ended.'),
  endTime: optional(timestamp('When the window of the run closes.')),
  superseded: optional(flag('True once a later run has started.')),
  deleteTime: optional(timestamp('The latest time at which the objects of the run are deleted.')),
};
const RetainedRunSchema = fields('A run that is over and whose objects are kept.', overFields);

const PastRunSchema = fields('A run that is over and whose objects are not kept.', {
  ...overFields,
  requestTime: optional(timestamp('Written by 0.2.0, for a run that never started.')),
});

const HistoryEntrySchema = fields('A run that is over, or scheduled times that did not run.', {
  ...identity,
  throughTime: optional(timestamp('The last scheduled time, if the entry covers several.')),
  outcome: choice('How the run ended, or that it did not start.', OUTCOMES),
  message: text('An explanation of the outcome.'),
  cause: optional(FailureCauseSchema),
  staggerSeconds: optional(integer('The stagger delay that `scheduledTime` includes, in seconds.')),
  variables: requestFields.variables,
  requestedBy: optional(text('The user who asked for the run with `run`, `rerun` or `backfill`.')),
  refused: optional(flag('True if `concurrencyPolicy` or a limit skipped the run. A later edit does not start it.')),
});
export type HistoryEntry = Static<typeof HistoryEntrySchema>;

const backfillFields = {
  id: optional(text('The `id` from the backfill annotation.')),
  phase: choice('The state of the backfill. `Cancelled` means that the annotation was removed.', [
    'Running',
    'Completed',
    'Cancelled',
    'Refused',
  ]),
  message: optional(text('Why the backfill was refused.')),
  total: optional(integer('The number of slots in the range.')),
  succeeded: optional(integer('The number of slots that have succeeded.')),
  failed: optional(integer('The number of slots whose last attempt did not succeed.')),
  failedSlots: optional(list('The first 100 slots that did not succeed.', timestamp(''))),
  fromTime: optional(timestamp('The start of the range.')),
  toTime: optional(timestamp('The end of the range.')),
  slotTime: optional(timestamp('Internal. The latest slot that was queued, without the stagger delay.')),
  countedTime: optional(
    timestamp('Internal. The latest slot that `total` includes, while the slots are still being counted.'),
  ),
  hash: optional(text('Internal. A hash of the annotation value that was refused.')),
  variables: optional(mapOf('The variables that the backfill sets for its runs.', text())),
  maxParallel: optional(integer('How many runs of the backfill may be in progress at once. Absent if it is 1.')),
};

const count = (outcome: Outcome): ReturnType<typeof optional<ReturnType<typeof integer>>> =>
  optional(integer(`The number of entries with the outcome \`${outcome}\`.`));

export const runStatusFields = {
  ...commonStatusFields,
  phase: optional(
    choice('The state of the schedule, in one word.', [
      'Waiting',
      'Active',
      'Paused',
      'Suspended',
      'Completed',
      'Invalid',
    ]),
  ),
  schedule: optional(text('A summary of the schedule, shown by `kubectl get`.')),
  nextScheduleTime: optional(timestamp('The next time at which the schedule is due.')),
  lastScheduleTime: optional(timestamp('The scheduled time of the latest run that the schedule itself started.')),
  lastSuccessfulTime: optional(timestamp('When a run last succeeded, or ran to its planned end.')),
  runCount: optional(integer('How many runs have started. A retry is not another run.')),
  manualRunCount: optional(
    integer('How many runs were started by `run-now`, a backfill or a rerun. They do not count towards `maxCount`.'),
  ),
  counts: optional(
    fields('The number of history entries by outcome, including those that are no longer in `history`.', {
      succeeded: count('Succeeded'),
      failed: count('Failed'),
      timedOut: count('TimedOut'),
      ended: count('Ended'),
      replaced: count('Replaced'),
      lost: count('Lost'),
      missed: count('Missed'),
      skipped: count('Skipped'),
    }),
  ),
  pending: optional(list('The runs that are due, and have no objects yet.', PendingRunSchema)),
  active: optional(list('The runs in progress, oldest first.', ActiveRunSchema)),
  retained: optional(list('The finished runs whose objects are kept, newest first.', RetainedRunSchema)),
  history: optional(list('The latest ten outcomes, newest first.', HistoryEntrySchema)),
  backfill: optional(fields('The latest backfill.', backfillFields)),
  ...optOutStatusFields,
  ...signalStatusFields,
  cursor: optional(
    fields('Internal. What the controller remembers so that no slot runs twice.', {
      version: optional(integer('The version of this format.')),
      next: optional(
        fields(
          'The run of the next slot, stored in advance. It has the same fields as an item of `pending`.',
          PendingRunSchema.properties,
        ),
      ),
      scheduleHash: text('A hash of the schedule, used to detect an edit.'),
      sinceTime: timestamp('When the schedule was created or last edited. Slots before this time are ignored.'),
      actedTime: optional(timestamp('Written by 0.2.0.')),
      slotTime: optional(
        timestamp('The latest slot that was queued, skipped or missed, with the current stagger delay.'),
      ),
      startedTime: optional(timestamp('`lastScheduleTime` with the current stagger delay, if the delay has changed.')),
      refusedTime: optional(
        timestamp('The latest slot that `concurrencyPolicy` or a limit skipped. A later edit does not start it.'),
      ),
      givenUpTime: optional(timestamp('The latest slot whose window was requested, but never appeared.')),
      echoTime: optional(timestamp('Written by 0.1.0: earlier slots may have run under a shorter stagger.')),
      staggerSeconds: optional(integer('The current stagger delay, in seconds.')),
      held: optional(flag('True while suspended or paused.')),
      behind: optional(flag('True while `catchUp: All` still has overdue slots to start.')),
      backfill: optional(
        fields(
          'The previous backfill, if the latest was refused. It has the same fields as `status.backfill`.',
          backfillFields,
        ),
      ),
      runNow: optional(text('Identifies the latest `run-now` value that was handled.')),
      usedRunNows: optional(
        list('Identifies the 50 `run-now` values before the latest. None of them runs again.', text()),
      ),
      usedBackfills: optional(list('Identifies the 50 backfills before the latest. None of them runs again.', text())),
      usedReruns: optional(list('Identifies the latest 50 rerun requests. None of them runs again.', text())),
      unwatchedPods: optional(
        fields('Used if Pods are not watched. The controller then waits for their termination grace period instead.', {
          workloads: optional(list('The workloads that have running Pods.', text())),
          graceSeconds: optional(integer('The longest grace period of those Pods.')),
          stopTime: optional(timestamp('When the Pods of the deleted workloads will have stopped.')),
        }),
      ),
      failures: optional(integer('The number of failures and timeouts in a row, for `pauseAfterFailures`.')),
      failureHash: optional(text('Identifies the spec and template that failed.')),
      kept: optional(list('Objects that were created before `keep` was added to the template.', text())),
      past: optional(
        list(
          'The latest finished runs that are not retained, and all runs whose objects are being deleted.',
          PastRunSchema,
        ),
      ),
      lastWindow: optional(
        fields(
          'Written by 0.1.0 and 0.2.0: the last window. It has the same fields as an item of `active`.',
          activeFields,
        ),
      ),
      rejoin: optional(flag('Written by 0.1.0 and 0.2.0: true if `lastWindow` was held.')),
    }),
  ),
};

export const RunStatusSchema = fields('What ran, what did not and why, and what comes next.', {
  ...runStatusFields,
  needsRerun: optional(
    list(
      'The slots that failed or were missed, and have not succeeded since. The latest 100, newest first.',
      HistoryEntrySchema,
    ),
  ),
  ...templateStatusFields,
});
export type RunStatus = Static<typeof RunStatusSchema>;

/** The runs that are meant to have objects now, which a held window is not. */
export const activeRuns = (status: Pick<RunStatus, 'active'> | undefined): NonNullable<RunStatus['active']> =>
  status?.active?.filter(({ held }) => !held) ?? [];

export const RUN_COLUMNS: PrinterColumn[] = [
  { name: 'Schedule', type: 'string', jsonPath: '.status.schedule' },
  { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
  READY_COLUMN,
  // kubectl prints a `date` column as an age, and "<invalid>" for one in the future.
  { name: 'Next', type: 'string', jsonPath: '.status.nextScheduleTime' },
  { name: 'Last', type: 'date', jsonPath: '.status.lastScheduleTime' },
  { name: 'Outcome', type: 'string', jsonPath: '.status.history[0].outcome' },
  { name: 'Runs', type: 'integer', jsonPath: '.status.runCount', priority: 1 },
];
