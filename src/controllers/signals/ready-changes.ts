/** The decisions `NotReady` and `Ready` of every kind, found by comparing the stored `Ready` condition with the new one. */
import type { Decision } from '../../api/planning.ts';
import { conditionIn, type Planner, type Status } from './layer.ts';

function changeOf(stored: Status | undefined, status: Status, decisions: Decision[]): Decision[] {
  const [before, ready] = [conditionIn(stored, 'Ready'), conditionIn(status, 'Ready')];
  const wasFalse = before?.status === 'False';
  if (ready?.status !== 'False') return wasFalse ? [{ action: 'Ready', message: 'Ready is no longer false' }] : [];
  // A planner reports some failures itself, such as `RolloutFailed`, under the name of their reason.
  const isReported =
    (wasFalse && before.reason === ready.reason) || decisions.some(({ action }) => action === ready.reason);
  // The condition's message may quote the spec, so it stays out of Events and the log.
  return isReported ? [] : [{ action: 'NotReady', message: `Ready is false: ${ready.reason}` }];
}

export function withReadyChanges(planner: Planner): Planner {
  return (observation) => {
    const plan = planner(observation);
    const { decisions } = plan;
    return { ...plan, decisions: [...decisions, ...changeOf(observation.parent.status, plan.status, decisions)] };
  };
}
