import { POLICY_LABEL } from '../../api/cluster-scaling.ts';
import { withVerdicts } from '../../api/conditions.ts';
import { RUN_LABEL } from '../../api/markers.ts';
import { GROUP, type KubeObject, valueAt } from '../../api/objects.ts';
import type { OverrideSpec } from '../../api/override.ts';
import type { Observation, Plan } from '../../api/planning.ts';
import { clip } from '../../api/problems.ts';
import { activeRuns } from '../../api/run-status.ts';
import type { Savings } from '../../api/savings.ts';
import { putsToSleep, type ScalingStatus } from '../../api/scaling.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { conditionsAt } from '../../template/readiness.ts';
import { Alarm, earliest, formatTime, wholeSecond } from '../../time/instants.ts';
import { planRuns, type RunKind } from '../runs/plan.ts';
import { isOver, type State } from '../runs/state.ts';
import type { Sync } from '../runs/sync.ts';
import { changeTimeOf, withChangeTime } from './change-time.ts';
import { answerTimeoutOf, verdictOnOverrides } from './readiness.ts';
import { compileScaling, type ScalingRules, salvageScaling } from './rules.ts';
import { savingsAt, totalReleased } from './savings.ts';
import { sleepDecisions, targetStateOf } from './target-state.ts';
import { wakePageVerdict } from './wake-on-visit.ts';

function ownKeysOf(markers: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(markers).filter(([key]) => key.startsWith(`${GROUP}/`)));
}

/**
 * The complete manifest of an override. Metacontroller updates overrides in place, so that an edit applies at once,
 * and it would remove any field that is left out.
 */
function whole(child: KubeObject, { runs }: State, { rules, parent }: Sync & { rules?: ScalingRules }): KubeObject {
  const { apiVersion, kind, metadata } = child;
  const { name, namespace, labels, annotations } = metadata;
  const given = child.spec as OverrideSpec | undefined;
  const end = runs.find((run) => run.name === labels?.[RUN_LABEL] && !isOver(run))?.endTime;
  // `endTime` ends an override that a restore from backup has separated from its schedule. An override that 0.1.0
  // created has none, and is not given one.
  const endTime = end === undefined || (given && !given.endTime) ? given?.endTime : formatTime(end);
  // The admission policy uses this label to protect a ClusterScheduledScaling's copies and their overrides.
  const policy = parent.metadata.labels?.[POLICY_LABEL];
  return {
    apiVersion,
    kind,
    metadata: {
      name,
      namespace,
      labels: { ...ownKeysOf(labels), ...(policy && { [POLICY_LABEL]: policy }) },
      annotations: ownKeysOf(annotations),
    },
    spec: labels?.[RUN_LABEL] ? { ...(rules?.override ?? given), endTime } : given,
  };
}

/**
 * A window is a success only if its targets had their values. A sync from a stale cache can end the window a second
 * time, when the override is already being deleted and reports `Restoring`. The schedule's own stored condition then
 * tells how the window went.
 */
function shortfall(parent: KubeObject, [override]: KubeObject[]): string | undefined {
  const ready = conditionOf(override?.metadata.deletionTimestamp ? parent : override);
  if (!override || ready?.status === 'True') return undefined;
  return `its targets did not have their values (${ready ? clip(String(ready.reason), 60) : 'OverrideNotApplied'})`;
}

const SCALING: RunKind<ScalingRules> = {
  compile: ({ parent, related }) => ({
    ...compileScaling(parent, related),
    shortfall: (objects) => shortfall(parent, objects),
  }),
  salvage: ({ parent, related }) => ({
    ...salvageScaling(parent, related),
    shortfall: (objects) => shortfall(parent, objects),
  }),
  whole,
};

/**
 * Savings count from when all targets are scaled down until the window ends. Counting each wave would cost more status
 * writes, in up to a thousand namespaces at once.
 */
function savingsOf(
  { parent, children }: Observation<ScalingStatus>,
  isHeld: boolean,
  time: number,
): Savings | undefined {
  const before = parent.status?.savings;
  const holding = isHeld ? children.filter(({ metadata }) => !metadata.deletionTimestamp) : [];
  if (holding.some((override) => conditionOf(override)?.status === 'Unknown')) return before;
  return savingsAt(before, totalReleased(holding.map((override) => valueAt(override, ['status', 'released']))), time);
}

export function planScaling(observation: Observation<ScalingStatus>): Plan<ScalingStatus> {
  const { parent, children, now } = observation;
  const plan = planRuns(observation, SCALING);
  const staying = new Set(plan.children.map(({ metadata }) => metadata.name));
  const overrides = children.map((object) => ({
    object,
    isLeaving: object.metadata.deletionTimestamp !== undefined || !staying.has(object.metadata.name),
  }));
  const alarm = new Alarm(now);
  const ofEngine = conditionOf({ status: plan.status });
  // The run engine sees only that an override has failed. The override's own condition says why.
  const isReady = ofEngine?.status === 'True' || ofEngine?.reason === 'ObjectFailed';
  const ready = isReady
    ? verdictOnOverrides(overrides, {
        stored: conditionOf(parent, 'Ready'),
        answerTimeout: answerTimeoutOf(parent),
        now,
        alarm,
      })
    : undefined;
  const changeTime = changeTimeOf(overrides, plan.status, now);
  const conditions = [
    ...(withVerdicts(plan.status.conditions, { Ready: ready }, parent, formatTime(wholeSecond(now))) ?? []),
    ...conditionsAt(now, parent, { WakePageAvailable: wakePageVerdict(observation) }),
  ];
  const status: ScalingStatus = {
    ...plan.status,
    conditions: changeTime ? conditions.map((each) => withChangeTime(each, parent, changeTime)) : conditions,
    targetState: targetStateOf(overrides, parent.status ?? {}),
    savings: savingsOf(observation, activeRuns(plan.status).length > 0, changeTime ?? now),
  };
  const decisions = [
    ...plan.decisions,
    ...(putsToSleep(parent) ? sleepDecisions(overrides, parent.status ?? {}, status) : []),
  ];
  return { ...plan, status, decisions, wakeAt: earliest(plan.wakeAt, alarm.at) };
}
