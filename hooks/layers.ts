import type { Observation, Plan } from '../src/api/planning.ts';
import { SCHEDULED_SCALING } from '../src/api/scaling.ts';
import { withEvents } from '../src/controllers/signals/events.ts';
import type { Planner, Status } from '../src/controllers/signals/layer.ts';
import { withNotify } from '../src/controllers/signals/notify.ts';
import { withReadyChanges } from '../src/controllers/signals/ready-changes.ts';
import { withUserRequests } from '../src/controllers/signals/user-requests.ts';
import { withCalendarMemory } from './calendar-memory.ts';
import type { Hook } from './hook.ts';

/** A schedule's hook with the layers that all kinds share. Each layer sees the plan of the layers inside it. */
export function withLayers(hook: Hook): Hook {
  return {
    ...hook,
    sync: withEvents(withUserRequests(withNotify(withReadyChanges(withCalendarMemory(hook.sync as Planner))))),
  };
}

/** The ResourceOverride hook with Events for changes of `Ready`. A schedule reports those of its own override. */
export function withReadyEvents(hook: Hook): Hook {
  const announced = async (observation: Observation, pending: Plan | Promise<Plan>): Promise<Plan> => {
    const plan = await pending;
    if (observation.parent.metadata.ownerReferences?.some(({ kind }) => kind === SCHEDULED_SCALING.kind)) return plan;
    const planner: Planner = () => ({ ...(plan as Plan<Status>), decisions: [] });
    const { children, decisions } = withEvents(withReadyChanges(planner))(observation as Observation<Status>);
    return { ...plan, children, decisions: [...plan.decisions, ...decisions] };
  };
  const { sync, finalize } = hook;
  return {
    ...hook,
    sync: (observation) => announced(observation, sync(observation)),
    finalize: finalize && ((observation) => announced(observation, finalize(observation))),
  };
}
