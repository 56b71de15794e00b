import type { EnvironmentStatus } from '../../api/environment-status.ts';
import type { Decision } from '../../api/planning.ts';
import { unadoptedObjects } from '../../template/restore.ts';
import { type Exemption, resolveOptOuts } from '../opt-outs/opt-outs.ts';
import type { OptOutTarget } from '../opt-outs/policy.ts';
import type { Environment } from './compile.ts';
import { decideExistence, optOutTarget } from './existence.ts';
import { bypassDecisions, decideGate, type Gate } from './gate.ts';
import { withRenamedOptOuts } from './renames.ts';
import { isRevision } from './revision-format.ts';
import { type ScheduleState, scheduleStateOf } from './slots.ts';
import type { Sync } from './sync.ts';

/** The results that depend only on the schedules, the opt-outs and the time, and not on the live objects. */
export interface Timeline {
  /** The `deploy` and `destroy` schedules. */
  all: ScheduleState[];
  exemptions: Exemption[];
  gate: Gate;
  exists: boolean;
  status: EnvironmentStatus;
  decisions: Decision[];
}

export function timelineOf(sync: Sync, environment: Environment, statusWasLost: boolean): Timeline {
  const { parent, related, now } = sync;
  const { schedules, takenFromTemplate, spec } = environment;
  const scheduleNamed = (name?: string): OptOutTarget | undefined => {
    const schedule = schedules.find((one) => one.name === name);
    return schedule && optOutTarget(schedule, sync);
  };
  const optOuts = resolveOptOuts(parent, withRenamedOptOuts(related, parent), scheduleNamed, now);
  const hasRevision = [...sync.revisions, ...unadoptedObjects(sync)].some((object) => isRevision(object, parent));
  const { exemptions } = optOuts;
  const all = schedules
    .filter(({ type }) => type !== 'workflows')
    .map((schedule) => scheduleStateOf(schedule, sync, { exemptions, statusWasLost, hasRevision }));
  const gate = decideGate(sync, environment, all, now);
  const existence = decideExistence(parent, all, spec.suspend ?? false, now);
  sync.alarm.set(...all.map(({ wakeAt }) => wakeAt), optOuts.wakeAt, gate.wakeAt);
  return {
    all,
    exemptions,
    gate,
    exists: existence.status.exists,
    status: { ...existence.status, takenFromTemplate, ...optOuts.status },
    decisions: [...optOuts.decisions, ...existence.decisions, ...bypassDecisions(sync, gate)],
  };
}
