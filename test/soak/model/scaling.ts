import { type Counts, count, iso, Violation } from '../scenario.ts';
import { lengthOf, NEVER } from './calendar.ts';
import type { Actor } from './referee.ts';
import { RunsReferee } from './runs.ts';

/** A fought override is applied again, and an unfinalized one swept up, once a minute, by a clock that may be wrong. */
const TRUCE = 70_000;

const selects = ({ spec }, name: string): boolean => spec.targetRefs.some((ref) => (ref.name ?? name) === name);
const isValid = ({ spec }): boolean => (spec.replicas === undefined) !== (spec.minReplicas === undefined);

/** The replicas that some overrides give a target: each applies to what the weaker ones have left. */
function replicasUnder(overrides, original: number): number {
  const rank = ({ spec, metadata }) => `${spec.priority ?? 0} ${metadata.creationTimestamp} ${metadata.name}`;
  return overrides
    .toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .reduce((replicas, { spec }) => spec.replicas ?? Math.max(replicas, spec.minReplicas), original);
}

/** A ScheduledScaling's windows are runs. This adds "what was changed is put back". */
export class ScalingReferee extends RunsReferee {
  readonly #counts: Counts;
  /** What each target's user last asked for, and when. */
  readonly #originals = new Map<string, { replicas: number; at: number }>();
  readonly #overrides = new Map<string, object>();
  /** Earlier forms of overrides, whose effects may still be on a target. */
  #orphans = [];
  #changedAt = -NEVER;
  #stagger = 0;
  #isStranded = false;

  constructor(counts: Counts) {
    super(counts);
    this.#counts = counts;
  }

  override changed(change, by: Actor, now: number): void {
    super.changed(change, by, now);
    const { before, after } = change;
    const { kind, metadata, spec } = after ?? before;
    if (kind === 'ResourceOverride') {
      if (after) this.#overrides.set(metadata.name, after);
      else this.#overrides.delete(metadata.name);
      if (before && before.spec !== after?.spec) this.#orphans.push(before);
      if (before?.metadata.generation !== after?.metadata.generation) this.#changedAt = now;
      if (!after && (by === 'user' || !metadata.deletionTimestamp)) this.#isStranded = true;
      this.#stagger = Math.max(this.#stagger, lengthOf(spec.staggered?.maxInterval) ?? 0);
    }
    if (kind !== 'Deployment' || !after) return;
    if (by === 'user') {
      this.#originals.set(metadata.name, { replicas: spec.replicas, at: now });
      return;
    }
    count(this.#counts, 'targets changed or restored');
    const asked = [...this.#overrides.values(), ...this.#orphans]
      .filter((override) => selects(override, metadata.name))
      .map((override) => override.spec.replicas ?? override.spec.minReplicas);
    if (![this.#originals.get(metadata.name).replicas, ...asked].includes(spec.replicas))
      throw new Violation('a target gets a value that nobody asked for', `${metadata.name}: ${spec.replicas}`);
  }

  override atRest(state): void {
    super.atRest(state);
    const { parent, objects, now, quietSince } = state;
    const overrides = [...this.#overrides.values()];
    const child = overrides.find(({ metadata }) => metadata.ownerReferences && !metadata.deletionTimestamp);
    if (child && parent.status.phase === 'Active') {
      const asked = ({ replicas, minReplicas, targetRefs }) =>
        JSON.stringify([replicas, minReplicas, targetRefs.map(({ name }) => name)]);
      if (asked(child.spec) !== asked(parent.spec))
        throw new Violation('an edit does not reach the override', iso(now));
    }
    const patience = (this.#stagger && this.#stagger + 10_000) + (this.#isStranded ? TRUCE : 0);
    if (now < Math.max(this.#changedAt, quietSince) + patience) return;
    this.#isStranded = false;
    const lingering = overrides.find(({ metadata }) => metadata.deletionTimestamp);
    if (lingering) throw new Violation('an override is never finalized', `${lingering.metadata.name} at ${iso(now)}`);
    this.#orphans = [];
    for (const { kind, metadata, spec } of objects) {
      if (kind !== 'Deployment') continue;
      const original = this.#originals.get(metadata.name);
      const holders = overrides.filter((override) => selects(override, metadata.name));
      if (holders.length > 0 && (now < original.at + TRUCE || !holders.every(isValid))) continue;
      const wanted = replicasUnder(holders, original.replicas);
      const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
      if (spec.replicas === wanted && (holders.length > 0 || marks.length === 0)) continue;
      const rule = holders.length > 0 ? 'a target is not overridden' : 'a target is not restored';
      throw new Violation(rule, `${metadata.name} has ${spec.replicas}, not ${wanted}, and ${marks} at ${iso(now)}`);
    }
  }
}
