import { commonStatusFields } from './conditions.ts';
import { SCHEDULE_ACTIONS } from './environment-schedules.ts';
import { signalStatusFields } from './notify.ts';
import { optOutStatusFields } from './opt-out.ts';
import { runStatusFields } from './run-status.ts';
import { choice, fields, flag, freeForm, integer, list, optional, type Static, text, timestamp } from './schema.ts';
import { templateStatusFields } from './template.ts';
import { WorkflowRunSchema } from './workflow.ts';

const { runCount, lastScheduleTime, pending, active, retained, cursor } = runStatusFields;

const ScheduleStatusSchema = fields('The state of one schedule.', {
  name: text('The name of the schedule.'),
  type: choice('The action of the schedule.', SCHEDULE_ACTIONS),
  source: choice('Whether the environment or its CronResourceTemplate defines the schedule.', [
    'Environment',
    'Template',
  ]),
  hash: text('Internal. A hash of the times of the schedule, used to detect an edit.'),
  variablesHash: optional(
    text('Internal. A hash of the variables of a `deploy` schedule, used to recognize the schedule after a rename.'),
  ),
  firstName: optional(
    text(
      'The original name of a staggered schedule that was renamed. The stagger delay is still computed from this name.',
    ),
  ),
  countsFrom: timestamp('When the schedule was added or last edited. Scheduled times before this are ignored.'),
  lastScheduleTime: optional(timestamp('The latest scheduled time that was acted on.')),
  staggerSeconds: optional(
    integer('For `deploy` and `destroy`, the stagger delay that `lastScheduleTime` includes, in seconds.'),
  ),
  nextScheduleTime: optional(timestamp('The next scheduled time.')),
  putOff: optional(
    fields('Present if a ScheduleOptOut postponed the latest scheduled time.', {
      scheduledTime: timestamp('The scheduled time that was postponed.'),
      until: timestamp('When the postponed action takes effect.'),
    }),
  ),
  message: optional(text('For `workflows`, a description of the latest event.')),
  failure: optional(text('For `workflows`, a description of the latest failure. It is cleared when a run succeeds.')),
  run: optional(WorkflowRunSchema),
  runs: optional(
    fields('Internal. For `workflows`, the record of the runs, as in the status of a CronResource.', {
      runCount,
      lastScheduleTime,
      pending,
      active,
      retained,
      cursor,
    }),
  ),
});
export type ScheduleStatus = Static<typeof ScheduleStatusSchema>;

export const GateStatusSchema = fields('The state of the gate, which decides when changes to the spec may roll out.', {
  open: flag('True if changes may roll out now.'),
  rule: choice('The kind of rule that controls the gate. With `None`, the gate is always open.', [
    'MaintenanceWindow',
    'TargetOverride',
    'Schedules',
    'Bypass',
    'None',
  ]),
  setBy: optional(
    text(
      'The names of the MaintenanceWindows, the `targetOverrides` item or the schedules that control the gate. During a bypass, the user who asked for it.',
    ),
  ),
  paused: optional(flag('True if a paused MaintenanceWindow keeps the gate closed.')),
  pausedBy: optional(list('The names of the paused MaintenanceWindows.', text())),
  frozen: optional(flag("True if a MaintenanceWindow's freeze keeps the gate closed.")),
  heldBy: optional(
    list(
      'The names of the MaintenanceWindows that freeze the gate, or that overrule a window of lower priority.',
      text(),
    ),
  ),
  holdUntil: optional(
    timestamp(
      'Set when a MaintenanceWindow that kept the gate closed was deleted. The gate stays closed until this time, in case the window is only being renamed.',
    ),
  ),
  closeTime: optional(timestamp('When the open gate closes.')),
  nextOpenTime: optional(timestamp('When the closed gate opens.')),
  problem: optional(text('The error in a MaintenanceWindow that selects this environment.')),
});
export type GateStatus = Static<typeof GateStatusSchema>;

const UnhealthySchema = fields('An object that is not healthy yet.', {
  object: text('The object, as `Kind.group/name`.'),
  since: timestamp('When the object became unhealthy or last made progress. `healthTimeout` counts from this time.'),
  progress: integer(
    'Internal. The highest progress score that the object has reached. The score rises with its updated and ready Pods.',
  ),
});
export type Unhealthy = Static<typeof UnhealthySchema>;

const StoppingSchema = fields(
  'Present while the deletion of lower waves waits for the Pods of a deleted wave to stop.',
  {
    wave: integer('The number of the deleted wave.'),
    seconds: integer('How long the Pods of the wave may take to stop, in seconds.'),
    until: optional(timestamp('When the wait ends. It is set once the objects of the wave are gone.')),
  },
);
export type Stopping = Static<typeof StoppingSchema>;

export const EnvironmentStatusSchema = fields('The current state of the environment, and what happens next.', {
  ...commonStatusFields,
  phase: optional(
    choice('The state of the environment, in one word.', ['Waiting', 'Deployed', 'Destroyed', 'Suspended', 'Invalid']),
  ),
  exists: optional(flag('False from the time that the environment is destroyed until it is deployed again.')),
  lastDeployTime: optional(timestamp('The time of the latest scheduled deploy or accepted redeploy.')),
  lastDestroyTime: optional(timestamp('The time of the latest scheduled destroy.')),
  nextScheduleTime: optional(timestamp('The next time at which any schedule is due.')),
  appliedRevision: optional(text('The EnvironmentRevision that the objects follow.')),
  appliedTime: optional(timestamp('When the rollout of `appliedRevision` was allowed.')),
  pendingRevision: optional(
    text(
      'The revision of the current spec, if it has not started to roll out, for example because the gate is closed.',
    ),
  ),
  pendingChanges: optional(
    fields('The objects that `pendingRevision` will change, each as `Kind.group/name`.', {
      added: optional(list('The objects that will be created.', text())),
      changed: optional(list('The objects that will be updated, and the `run-once` Jobs that will run.', text())),
      removed: optional(list('The objects that will be deleted.', text())),
    }),
  ),
  healthyRevision: optional(text('The latest revision at which all objects were healthy, with their Pods running.')),
  failedRevision: optional(
    fields('The revision that was rolled back.', {
      name: text('The name of the EnvironmentRevision.'),
      takenTime: timestamp('When the rollout of the revision was allowed.'),
      message: text('A description of the failure.'),
      abandoned: optional(
        flag(
          'True if the failed revision is being deleted, for example after a redeploy or after the spec was reverted.',
        ),
      ),
    }),
  ),
  wave: optional(integer('The wave that is being created, updated or deleted while other waves wait.')),
  unhealthy: optional(list('The objects that the controller is waiting for to become healthy.', UnhealthySchema)),
  stopping: optional(StoppingSchema),
  completedJobs: optional(list('The `run-once` Jobs that have succeeded at the applied revision.', text())),
  waitingSince: optional(
    timestamp(
      'When the controller began to wait for a create, update or delete that it requested and has not seen yet.',
    ),
  ),
  gate: optional(GateStatusSchema),
  schedules: optional(
    list('The state of each schedule. The schedules of the template come first.', ScheduleStatusSchema),
  ),
  redeploy: optional(
    fields('The result of the latest value of the annotation `cronresource.io/redeploy`.', {
      hash: text('A hash of the value of the annotation.'),
      time: timestamp('When the controller first saw the value.'),
      pending: optional(flag('True until the revision of the current spec starts to roll out.')),
      message: text('What the redeploy did, or why it was refused.'),
    }),
  ),
  bypass: optional(
    fields('The result of the latest value of the annotation `cronresource.io/bypass-gate`.', {
      hash: text('A hash of the value of the annotation.'),
      reason: text('The value of the annotation.'),
      time: timestamp('When the controller first saw the value.'),
      revision: optional(text('The one revision that may roll out while the gate is closed.')),
      state: choice(
        '`Pending` until the revision starts to roll out, then `Used`. `Lapsed` if an hour passed, or the spec changed again, before that.',
        ['Pending', 'Used', 'Lapsed'],
      ),
    }),
  ),
  usedRedeploys: optional(
    list(
      'Hashes of the last 50 values of the annotation `cronresource.io/redeploy`. Setting one of them again has no effect.',
      text(),
    ),
  ),
  usedBypasses: optional(
    list(
      'Hashes of the last 50 values of the annotation `cronresource.io/bypass-gate`. Setting one of them again has no effect.',
      text(),
    ),
  ),
  takenFromTemplate: optional(
    fields(
      'Internal. A copy of the schedules of the template, which the environment keeps using while the template is a `draft`.',
      {
        generation: integer('The `metadata.generation` of the environment when the copy was made.'),
        rules: freeForm("The template's `schedules` and `targetOverrides`."),
      },
    ),
  ),
  ...templateStatusFields,
  ...optOutStatusFields,
  ...signalStatusFields,
});
export type EnvironmentStatus = Static<typeof EnvironmentStatusSchema>;
