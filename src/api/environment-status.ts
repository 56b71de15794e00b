import { commonStatusFields } from './conditions.ts';
import { SCHEDULE_ACTIONS } from './environment-schedules.ts';
import { signalStatusFields } from './notify.ts';
import { optOutStatusFields } from './opt-out.ts';
import { runStatusFields } from './run-status.ts';
import { choice, fields, flag, freeForm, integer, list, optional, type Static, text, timestamp } from './schema.ts';
import { templateStatusFields } from './template.ts';
import { WorkflowRunSchema } from './workflow.ts';

const { runCount, lastScheduleTime, pending, active, retained, cursor } = runStatusFields;

const ScheduleStatusSchema = fields('One schedule.', {
  name: text('Its name.'),
  type: choice('What its slots do.', SCHEDULE_ACTIONS),
  source: choice('Who set it.', ['Environment', 'Template']),
  hash: text('Identifies its present form.'),
  variablesHash: optional(text('For `deploy`: identifies its variables, to recognize it after a rename.')),
  firstName: optional(text('For a staggered schedule that was renamed: the name that its offset is derived from.')),
  countsFrom: timestamp('Slots before this do not count, because it had another form or did not exist.'),
  lastScheduleTime: optional(timestamp('Its latest slot that counts.')),
  staggerSeconds: optional(integer('For `deploy` and `destroy`: the stagger offset of that slot.')),
  nextScheduleTime: optional(timestamp('Its next slot.')),
  putOff: optional(
    fields('Its latest slot, if an opt-out put that off.', {
      scheduledTime: timestamp('The slot.'),
      until: timestamp('When it takes effect.'),
    }),
  ),
  message: optional(text('For `workflows`: what last happened.')),
  failure: optional(text('For `workflows`: what last went wrong, until a run succeeds.')),
  run: optional(WorkflowRunSchema),
  runs: optional(
    fields("For `workflows`: the controller's bookkeeping, as in the status of a CronResource.", {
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

const GateStatusSchema = fields('Whether a new revision may be taken.', {
  open: flag('Whether it may be now.'),
  rule: choice('What sets the gate.', ['MaintenanceWindow', 'TargetOverride', 'Schedules', 'None']),
  setBy: optional(text('The windows, the override or the schedules, by name.')),
  paused: optional(flag('Whether those windows are paused.')),
  pausedBy: optional(list('The names of the paused windows.', text())),
  holdUntil: optional(timestamp('Until when the gate stays closed because a window that closed it has disappeared.')),
  closeTime: optional(timestamp('When the open gate closes.')),
  nextOpenTime: optional(timestamp('When the closed gate opens.')),
  problem: optional(text('What is wrong with a MaintenanceWindow that applies.')),
});
export type GateStatus = Static<typeof GateStatusSchema>;

const UnhealthySchema = fields('One object.', {
  object: text('The object, as `Kind.group/name`.'),
  since: timestamp('When it became unhealthy, or last made progress.'),
  progress: integer('The furthest that it has got. This rises with its updated and ready Pods.'),
});
export type Unhealthy = Static<typeof UnhealthySchema>;

const StoppingSchema = fields('The deleted wave whose Pods the lower waves wait for.', {
  wave: integer('The wave.'),
  seconds: integer('How long its Pods may take to stop.'),
  until: optional(timestamp('When that time is over. Set once its objects are gone.')),
});
export type Stopping = Static<typeof StoppingSchema>;

export const EnvironmentStatusSchema = fields('What was observed, and what comes next.', {
  ...commonStatusFields,
  phase: optional(choice('The state in one word.', ['Waiting', 'Deployed', 'Destroyed', 'Suspended', 'Invalid'])),
  exists: optional(flag('False from a `destroy` until the next `deploy`.')),
  lastDeployTime: optional(timestamp('The latest `deploy` slot or redeploy that counts.')),
  lastDestroyTime: optional(timestamp('The latest `destroy` slot that counts.')),
  nextScheduleTime: optional(timestamp('The next slot of any schedule.')),
  appliedRevision: optional(text('The EnvironmentRevision that the objects follow.')),
  appliedTime: optional(timestamp('When it was taken.')),
  pendingRevision: optional(text('The revision that waits for the gate.')),
  pendingChanges: optional(
    fields('What the pending revision does, object by object, as `Kind.group/name`.', {
      added: optional(list('Those that it creates.', text())),
      changed: optional(list('Those that it updates, and `run-once` Jobs that it runs.', text())),
      removed: optional(list('Those that it deletes.', text())),
    }),
  ),
  healthyRevision: optional(text('The latest revision at which all objects were healthy, with their Pods running.')),
  failedRevision: optional(
    fields('The revision that was rolled back.', {
      name: text('Its name.'),
      takenTime: timestamp('When it was taken.'),
      message: text('What failed.'),
      abandoned: optional(flag('True once it is to be deleted, after a redeploy or a return to the healthy spec.')),
    }),
  ),
  wave: optional(integer('The wave that is being made, updated or deleted, while others wait for it.')),
  unhealthy: optional(list('The objects whose health is awaited.', UnhealthySchema)),
  stopping: optional(StoppingSchema),
  completedJobs: optional(list('The `run-once` Jobs that have succeeded at the applied revision.', text())),
  waitingSince: optional(timestamp('Since when something that was asked for has not been observed.')),
  gate: optional(GateStatusSchema),
  schedules: optional(list("Each schedule, the template's first.", ScheduleStatusSchema)),
  redeploy: optional(
    fields('The latest value of the annotation `cronresource.io/redeploy`.', {
      hash: text('Identifies the value.'),
      time: timestamp('When it was first seen.'),
      pending: optional(flag('True until its revision is held.')),
      message: text('What it did.'),
    }),
  ),
  bypass: optional(
    fields('The latest value of the annotation `cronresource.io/bypass-gate`.', {
      hash: text('Identifies the value.'),
      reason: text('The value.'),
      time: timestamp('When it was first seen.'),
      revision: optional(text('The one revision that it lets through.')),
      state: choice('`Lapsed` if it let nothing through.', ['Pending', 'Used', 'Lapsed']),
    }),
  ),
  usedRedeploys: optional(list('Identifies the last 50 values of `redeploy`, none of which acts again.', text())),
  usedBypasses: optional(list('Identifies the last 50 values of `bypass-gate`, none of which acts again.', text())),
  takenFromTemplate: optional(
    fields('What stays in force while the template is a draft.', {
      generation: integer('The generation of the environment that took it.'),
      rules: freeForm("The template's `schedules` and `targetOverrides`."),
    }),
  ),
  ...templateStatusFields,
  ...optOutStatusFields,
  ...signalStatusFields,
});
export type EnvironmentStatus = Static<typeof EnvironmentStatusSchema>;
