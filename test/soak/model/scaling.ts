import { type Counts, count, Violation } from '../scenario.ts';
import { lengthOf, NEVER } from './calendar.ts';
import type { Actor } from './judge.ts';
import { RunsJudge } from './runs.ts';
import { AUTOSCALER, askedFor, selects, specUnder } from './targets.ts';

/** A fought override is applied again, and an unfinalized one swept up, once a minute, by a clock that may be wrong. */
const TRUCE = 70_000;

const isValid = ({ spec }): boolean => (spec.replicas === undefined) !== (spec.minReplicas === undefined);
const differences = (one, other): string[] =>
  Object.keys({ ...one, ...other }).filter((key) => JSON.stringify(one[key]) !== JSON.stringify(other[key]));

/** A ScheduledScaling's windows are runs. This adds "what was changed is put back". */
export class ScalingJudge extends RunsJudge {
  readonly #counts: Counts;
  /** What each target's user last asked for, and when. */
  readonly #originals = new Map<string, { spec: object; at: number }>();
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
    if ((kind !== 'Deployment' && kind !== AUTOSCALER) || !after) return;
    const key = `${kind}/${metadata.name}`;
    if (by === 'user') {
      this.#originals.set(key, { spec, at: now });
      return;
    }
    count(this.#counts, kind === AUTOSCALER ? 'autoscalers changed or restored' : 'targets changed or restored');
    if (spec.minReplicas > spec.maxReplicas) throw new Violation('the bounds of an autoscaler cross', key);
    const holders = [...this.#overrides.values(), ...this.#orphans].filter((each) => selects(each, metadata.name));
    for (const field of differences(spec, this.#originals.get(key).spec)) {
      if (!holders.some((override) => askedFor(override, field).includes(spec[field])))
        throw new Violation('a target gets a value that nobody asked for', `${key}: ${field} ${spec[field]}`);
    }
  }

  override atRest(state): void {
    super.atRest(state);
    const { parent, objects, now, quietSince } = state;
    const overrides = [...this.#overrides.values()];
    const child = overrides.find(({ metadata }) => metadata.ownerReferences && !metadata.deletionTimestamp);
    if (child && parent.status.phase === 'Active') {
      const asked = ({ replicas, minReplicas, patch, targetRefs }) =>
        JSON.stringify([replicas, minReplicas, patch, targetRefs.map(({ name }) => name)]);
      if (asked(child.spec) !== asked(parent.spec))
        throw new Violation('an edit does not reach the override', child.metadata.name);
    }
    const patience = (this.#stagger && this.#stagger + 10_000) + (this.#isStranded ? TRUCE : 0);
    if (now < Math.max(this.#changedAt, quietSince) + patience) return;
    this.#isStranded = false;
    const lingering = overrides.find(({ metadata }) => metadata.deletionTimestamp);
    if (lingering) throw new Violation('an override is never finalized', `${lingering.metadata.name} `);
    this.#orphans = [];
    const targets = objects.filter(({ kind }) => kind === 'Deployment' || kind === AUTOSCALER);
    for (const { kind, metadata, spec } of targets) {
      const key = `${kind}/${metadata.name}`;
      const original = this.#originals.get(key);
      const hasPartner = targets.some((other) => other.kind !== kind && other.metadata.name === metadata.name);
      // Overrides name Deployments, and reach an autoscaler only through one.
      const holders = overrides.filter((each) => selects(each, metadata.name) && (hasPartner || kind !== AUTOSCALER));
      if (holders.length > 0 && now < original.at + TRUCE) continue;
      if (!overrides.every((each) => isValid(each) || !selects(each, metadata.name))) continue;
      const wanted = specUnder(holders, kind, original.spec, hasPartner);
      const marks = Object.keys({ ...metadata.labels, ...metadata.annotations });
      if (differences(spec, wanted).length === 0 && (holders.length > 0 || marks.length === 0)) continue;
      const rule = holders.length > 0 ? 'a target is not overridden' : 'a target is not restored';
      const [has, wants] = [spec, wanted].map((each) => JSON.stringify(each));
      throw new Violation(rule, `${key} has ${has}, not ${wants}, and ${marks} `);
    }
  }
}
