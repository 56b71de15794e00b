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
  scheduledTime: timestamp('Its slot.'),
};

const requestFields = {
  ...identity,
  staggerSeconds: optional(integer('The stagger offset of its slot, if another is in force now.')),
  index: integer('Its `${run.index}`.'),
  manual: optional(flag('True if `run-now` asked for it.')),
  backfill: optional(text('Identifies the backfill or the rerun that asked for it.')),
  attempt: optional(integer('Its `${run.attempt}`, from the second on.')),
  fromWave: optional(integer('Under `retry.from: FailedWave`, the first wave whose Jobs this attempt runs.')),
  variables: optional(mapOf('The variables that its `run-now`, backfill or rerun set.', text())),
  endTime: optional(timestamp('When its window closes.')),
  requestTime: optional(timestamp('Since when objects that have not appeared have been asked for.')),
};

const PendingRunSchema = fields('A run that waits for its turn, or none of whose objects has appeared.', {
  ...requestFields,
  objects: optional(list('Once it has a `requestTime`: the objects that it is to have.', text())),
  dueTime: optional(timestamp('For a retry: when its backoff is over.')),
  delayedBy: optional(choice('Why it waits, instead of being skipped or overtaken.', ['Outage', 'Backfill'])),
});

const activeFields = {
  ...requestFields,
  startTime: timestamp('When it started, or when a held window was resumed.'),
  timeoutTime: optional(timestamp('When it times out.')),
  cutoffTime: optional(timestamp("When the schedule's `endTime` or an ineligible day ends it.")),
  releaseTime: optional(timestamp('When `retention.afterWindow` is over.')),
  willExtend: optional(flag('True if the next slot is to lengthen its window.')),
  held: optional(flag('True for a window that has no objects for now, because of a suspension or an opt-out.')),
  missingTime: optional(timestamp('Since when an object of it has been missing. After 30 s the run is `Lost`.')),
  superseded: optional(flag('True once a later run has started.')),
  recovered: optional(flag('True if it was adopted from its objects, without a record. It is not retried.')),
  cause: optional(FailureCauseSchema),
  objects: list('Its objects.', text()),
  awaited: optional(list('Those that are still to appear.', text())),
  succeeded: optional(list('Those that have succeeded.', text())),
  finished: optional(list('The Jobs and Pods of a window that have finished, and are never created again.', text())),
};
const ActiveRunSchema = fields('A run that has started and has no outcome yet.', activeFields);

const overFields = {
  ...identity,
  outcome: choice('How it ended.', OUTCOMES),
  staggerSeconds: requestFields.staggerSeconds,
  index: optional(requestFields.index),
  startTime: optional(timestamp('When it started.')),
  finishTime: timestamp('When it ended.'),
  endTime: optional(timestamp('When its window closes.')),
  superseded: optional(flag('True once a later run has started.')),
  deleteTime: optional(timestamp('When its objects go, at the latest.')),
};
const RetainedRunSchema = fields('A run that is over and whose objects are kept.', overFields);

const PastRunSchema = fields('A run that is over and whose objects are not kept.', {
  ...overFields,
  requestTime: optional(timestamp('Written by 0.2.0, for a run that never started.')),
});

const HistoryEntrySchema = fields('A run that is over, or slots that did not run.', {
  ...identity,
  throughTime: optional(timestamp('The last slot, where the entry stands for several.')),
  outcome: choice('What became of it.', OUTCOMES),
  message: text('Why.'),
  cause: optional(FailureCauseSchema),
  staggerSeconds: optional(integer('The part of `scheduledTime` that is stagger.')),
  variables: requestFields.variables,
  requestedBy: optional(text('The user who asked for the run with `run`, `rerun` or `backfill`.')),
  refused: optional(flag('True if `concurrencyPolicy` or a limit skipped it. No edit then lets it start.')),
});
export type HistoryEntry = Static<typeof HistoryEntrySchema>;

const backfillFields = {
  id: optional(text('Its `id`.')),
  phase: choice('How far it is. `Cancelled`: the annotation was removed.', [
    'Running',
    'Completed',
    'Cancelled',
    'Refused',
  ]),
  message: optional(text('Why it was refused.')),
  total: optional(integer('How many slots it has.')),
  succeeded: optional(integer('How many have succeeded.')),
  failed: optional(integer('How many had another outcome, at their last attempt.')),
  failedSlots: optional(list('The first 100 of those.', timestamp(''))),
  fromTime: optional(timestamp('The start of its range.')),
  toTime: optional(timestamp('The end of its range.')),
  slotTime: optional(timestamp('The latest slot that has had its turn, before the stagger.')),
  countedTime: optional(timestamp('While its slots are counted: the latest that has been.')),
  hash: optional(text('Identifies the value that was refused.')),
  variables: optional(mapOf('The variables of its runs.', text())),
  maxParallel: optional(integer('How many of its runs may be unfinished at once, if more than one.')),
};

const count = (outcome: Outcome): ReturnType<typeof optional<ReturnType<typeof integer>>> =>
  optional(integer(`How many were \`${outcome}\`.`));

export const runStatusFields = {
  ...commonStatusFields,
  phase: optional(
    choice('The state in one word.', ['Waiting', 'Active', 'Paused', 'Suspended', 'Completed', 'Invalid']),
  ),
  schedule: optional(text('The schedule in short, for `kubectl get`.')),
  nextScheduleTime: optional(timestamp('The next slot.')),
  lastScheduleTime: optional(timestamp('The slot of the latest scheduled run that started.')),
  lastSuccessfulTime: optional(timestamp('When a run last succeeded, or ran to its planned end.')),
  runCount: optional(integer('How many runs have started. A retry is not another run.')),
  manualRunCount: optional(
    integer('How many of those `run-now`, a backfill or a rerun started. They are outside `maxCount`.'),
  ),
  counts: optional(
    fields('All history entries there have been, by outcome.', {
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
  pending: optional(list('Runs that are due and have not appeared.', PendingRunSchema)),
  active: optional(list('Runs under way, oldest first.', ActiveRunSchema)),
  retained: optional(list('Runs whose objects are kept, newest first.', RetainedRunSchema)),
  history: optional(list('The latest ten outcomes, newest first.', HistoryEntrySchema)),
  backfill: optional(fields('The latest backfill.', backfillFields)),
  ...optOutStatusFields,
  ...signalStatusFields,
  cursor: optional(
    fields("The controller's bookkeeping, which keeps a slot from running twice.", {
      version: optional(integer('The version of this format.')),
      next: optional(fields('The run of the next slot. Fields as `pending`.', PendingRunSchema.properties)),
      scheduleHash: text('Identifies the schedule, to notice an edit.'),
      sinceTime: timestamp('The creation, or when the last edit was seen. Earlier slots do not count.'),
      actedTime: optional(timestamp('Written by 0.2.0.')),
      slotTime: optional(timestamp('The latest slot that has been dealt with, under the stagger in force.')),
      startedTime: optional(timestamp('`lastScheduleTime` under the stagger in force, where that differs.')),
      refusedTime: optional(timestamp('The latest slot that no edit lets start.')),
      givenUpTime: optional(timestamp('The latest slot whose window was requested, but never appeared.')),
      echoTime: optional(timestamp('Written by 0.1.0: earlier slots may have run under a shorter stagger.')),
      staggerSeconds: optional(integer('The stagger offset in force.')),
      held: optional(flag('True while suspended or paused.')),
      behind: optional(flag('True while `catchUp: All` has slots left.')),
      backfill: optional(fields('The backfill before one that was refused. Fields as `backfill`.', backfillFields)),
      runNow: optional(text('Identifies the last `run-now` value that was dealt with.')),
      usedRunNows: optional(list('Identify the 50 `run-now` values before that. None of them runs again.', text())),
      usedBackfills: optional(list('Identify the 50 backfills before the latest. None of them runs again.', text())),
      usedReruns: optional(list('Identify the latest 50 rerun requests. None of them runs again.', text())),
      unwatchedPods: optional(
        fields('Where Pods are not watched: what is needed to wait out their grace period.', {
          workloads: optional(list('The workloads that have running Pods.', text())),
          graceSeconds: optional(integer('The longest grace period of those Pods.')),
          stopTime: optional(timestamp('When the Pods of the deleted workloads will have stopped.')),
        }),
      ),
      failures: optional(integer('Failures and timeouts in a row, under `pauseAfterFailures`.')),
      failureHash: optional(text('Identifies the spec and template that failed.')),
      kept: optional(list('Objects that were made before the template gained `keep`.', text())),
      past: optional(
        list('The latest runs that are over and not retained, and any whose objects are going.', PastRunSchema),
      ),
      lastWindow: optional(fields('Written by 0.1.0 and 0.2.0: the last window. Fields as `active`.', activeFields)),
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
