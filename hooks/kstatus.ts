/**
 * The conditions that kstatus reads, which is how `helm --wait` and Flux judge an object. Planners only set `Ready`:
 * `Unknown` while work is in progress and within its deadline, and `False` once something is wrong.
 */
import type { Condition } from '../src/api/conditions.ts';
import type { Plan } from '../src/api/planning.ts';

/** For each status of `Ready`, the condition that is true. kstatus expects both to be absent when all is well. */
const DERIVED_FROM_READY: Partial<Record<Condition['status'], string>> = { Unknown: 'Reconciling', False: 'Stalled' };
const DERIVED_TYPES = Object.values(DERIVED_FROM_READY);

export function withKstatus(plan: Plan): Plan {
  const status = plan.status as { conditions?: Condition[] };
  // A planner that keeps the stored status also keeps the conditions that an earlier sync derived.
  const conditions = status.conditions?.filter(({ type }) => !DERIVED_TYPES.includes(type));
  const ready = conditions?.find(({ type }) => type === 'Ready');
  if (!conditions || !ready) return plan;
  const type = DERIVED_FROM_READY[ready.status];
  if (type) conditions.push({ ...ready, type, status: 'True' });
  return { ...plan, status: { ...status, conditions } };
}
