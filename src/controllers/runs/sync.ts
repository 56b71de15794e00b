import type { KubeObject } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import type { Exemption } from '../opt-outs/opt-outs.ts';
import type { Observed } from './observed.ts';
import type { Pods } from './pod-index.ts';
import { withoutFinishedWaves } from './retry.ts';
import type { Rules, Timing } from './rules.ts';
import type { Identity } from './state.ts';

/** What the phases of one sync are given. None of them changes it. */
export interface Sync {
  parent: KubeObject;
  now: number;
  observed: Observed;
  pods: Pods;
  /** The related objects of the request. Workflows, which create only Jobs, need none. */
  related?: KubeObject[];
  /** As much of the spec as can be read. */
  timing: Timing;
  /** Undefined while the spec is invalid. Nothing is created then. */
  rules?: Rules;
  exemptions: Exemption[];
  /** Objects that a restored parent made before the restore, and does not own yet. */
  unadoptedObjects: KubeObject[];
  /** Nothing is on record from before this instant, so a run of an earlier slot may have done more than its objects show. */
  historyLostUntil?: number;
  /** The objects of a run by key, from the template as it is now; none without `rules`. */
  render(run: Identity): Map<string, KubeObject>;
  /** Why the template makes no objects for this run, as with variables that no longer fit it. */
  renderError(run: Identity): string | undefined;
}

export interface ValidSync extends Sync {
  rules: Rules;
}

export const isValid = (sync: Sync): sync is ValidSync => sync.rules !== undefined;

export function activeExemption({ exemptions }: Sync): Exemption | undefined {
  return exemptions.find((exemption) => exemption.active);
}

/** Renders each run's objects once in a sync. */
export function rendererOf(rules: Rules | undefined): Pick<Sync, 'render' | 'renderError'> {
  const made = new Map<string, Map<string, KubeObject> | SpecError>();
  const make = (run: Identity): Map<string, KubeObject> | SpecError => {
    if (!rules) return new Map();
    const key = `${run.name} ${run.scheduledTime} ${run.offset} ${run.index} ${run.endTime} ${run.fromWave}`;
    const blueprint = (): Rules['blueprint'] =>
      (run.variables && rules.blueprintWith?.(run.variables, 'variables')) ?? rules.blueprint;
    const objects = made.get(key) ?? attempt(() => withoutFinishedWaves(blueprint().render(run), rules.criteria, run));
    made.set(key, objects);
    return objects;
  };
  return {
    render(run) {
      const objects = make(run);
      return objects instanceof SpecError ? new Map() : objects;
    },
    renderError(run) {
      const objects = make(run);
      return objects instanceof SpecError ? objects.message : undefined;
    },
  };
}
