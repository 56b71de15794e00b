import type { KindDefinition } from '../src/api/kind-definition.ts';
import type { Resource } from '../src/api/objects.ts';
import type { Observation, Plan, RelatedRule } from '../src/api/planning.ts';

/** What the routes need of a kind that has a CompositeController. */
export interface Hook<Status = unknown> {
  definition: KindDefinition;
  /** May depend on the spec alone, which has not been checked, and must not fail for a wrong one. */
  customize(parent: Resource): RelatedRule[];
  /** A mistake in the spec is a plan that keeps the children. What this throws becomes a 500. */
  sync(observation: Observation<Status>): Plan<Status> | Promise<Plan<Status>>;
  finalize?(observation: Observation<Status>): Plan<Status> | Promise<Plan<Status>>;
}
