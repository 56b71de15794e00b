import type { EnabledKinds } from '../../api/child-kinds.ts';
import { jsonSizer } from '../../api/json-size.ts';
import { formatBytes, LIMITS, observedSize } from '../../api/limits.ts';
import {
  CREATED_AS_ANNOTATION,
  CREATED_IN_ANNOTATION,
  END_TIME_ANNOTATION,
  isKept,
  RUN_LABEL,
  SCHEDULED_TIME_ANNOTATION,
  STAGGER_ANNOTATION,
} from '../../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { checkedSize, childOf } from '../../template/child.ts';
import { checkExpansion } from '../../template/expansion.ts';
import { withNamespacesAndVolumesKept } from '../../template/holders.ts';
import { type KnownTexts, type Scope, textValue } from '../../template/placeholders.ts';
import { mostPodsOf, withPodLabels } from '../../template/pod-labels.ts';
import { withRunTimes } from '../../template/run-times.ts';
import type { TemplateObject } from '../../template/shared-template.ts';
import { checkWave } from '../../template/waves.ts';
import type { Calendar } from '../../time/calendar.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import { withTtlAnnotation } from './job-ttl.ts';
import type { ObservedRun } from './observed.ts';
import { runName } from './run-names.ts';
import type { Identity } from './state.ts';

export interface BlueprintSource {
  parent: KubeObject;
  kinds: EnabledKinds;
  objects: TemplateObject[];
  variables: Scope;
  replicas: number;
  calendar: Calendar;
  /** How many runs can have objects at once. */
  coexistingRuns: number;
}

type OnChild = (child: KubeObject, field: string) => void;

/** Each Pod that is watched comes with every request, which must stay inside its size limit. */
const MOST_WATCHED_PODS = 1000;

const SOMETIMES_SET = [END_TIME_ANNOTATION, STAGGER_ANNOTATION, CREATED_IN_ANNOTATION];

/** The slots of two sample runs. They have seconds, so that the names are as long as any real run's. */
const SAMPLES = [Date.UTC(2031, 0, 1, 0, 0, 1), Date.UTC(2032, 1, 2, 1, 1, 2)];

/** Rendered in place of `${run.index}` where the index is not known, and then matched against any number. */
const ANY_INDEX = 9_876_543;

function keysLike(key: string, objects: Map<string, KubeObject>): string[] {
  const [head = '', ...rest] = key.split(String(ANY_INDEX));
  if (rest.length === 0) return objects.has(key) ? [key] : [];
  const fixedLength = head.length + rest.join('').length;
  return [...objects.keys()].filter((other) => {
    const index = other.slice(head.length, head.length + (other.length - fixedLength) / rest.length);
    return /^[1-9]\d*$/.test(index) && other === [head, ...rest].join(index);
  });
}

/** Makes the objects of runs from a template. */
export class Blueprint {
  /** The places in the template of the objects that are kept. `check` finds them. */
  #kept: number[] = [];
  /** Whether the Pods of its runs get labels, by which the hook is shown them. `check` decides. */
  watchesPods = false;
  readonly #source: BlueprintSource;
  readonly #texts: KnownTexts = new Map();
  /** For each unnamed object: its place among the unnamed ones of its kind, and how many those are. */
  readonly #numbering: { place: number; of: { count: number } }[];

  constructor(source: BlueprintSource) {
    this.#source = source;
    const tallies = new Map<unknown, { count: number }>();
    this.#numbering = source.objects.map(({ object }) => {
      const of = tallies.get(object.kind) ?? { count: 0 };
      tallies.set(object.kind, of);
      return { place: (valueAt(object, ['metadata', 'name']) ?? undefined) === undefined ? of.count++ : 0, of };
    });
  }

  /** The objects of a run, by key. Replicas share an object that is kept under one name. */
  render(run: Identity, positions?: number[]): Map<string, KubeObject> {
    const children = new Map<string, KubeObject>();
    const make = this.#maker(run);
    for (let replica = 0; replica < this.#source.replicas; replica++) {
      for (const child of make(replica, positions)) {
        const key = this.#key(child);
        children.set(key, withTtlAnnotation(this.watchesPods ? withPodLabels(child, key) : child));
      }
    }
    return children;
  }

  /** How many objects of a run are kept. */
  get keptCount(): number {
    return this.#kept.length * this.#source.replicas;
  }

  /** The objects of a run that the present template keeps, each as its key and its manifest. */
  keptIn({ name, scheduledTime, offset = 0, attempt, endTime, objects }: ObservedRun): [string, KubeObject][] {
    // The run may be of an earlier schedule that had no windows.
    const run = { name, scheduledTime, offset, attempt, index: ANY_INDEX, endTime: endTime ?? scheduledTime };
    return [...this.render(run, this.#kept)].flatMap(([pattern, manifest]) =>
      keysLike(pattern, objects).map((key): [string, KubeObject] => [key, manifest]),
    );
  }

  /** The keys of the objects whose template uses `${run.endTime}`. */
  keysUsingEndTime(run: Identity): string[] {
    const usesEndTime = ({ object }: TemplateObject): boolean =>
      /(?<!\$)\$\{ *run\.endTime/.test(JSON.stringify(object));
    return [
      ...this.render(
        run,
        this.#source.objects.flatMap((one, position) => (usesEndTime(one) ? [position] : [])),
      ).keys(),
    ];
  }

  /**
   * Throws a SpecError for what would make a run wrong, and returns the size that one adds to a request.
   * `coexisting` names the field, if any, that lets several runs have objects at once.
   */
  check(coexisting?: string): number {
    const { parent, kinds, objects, variables, replicas, calendar, coexistingRuns } = this.#source;
    const count = objects.length * replicas;
    if (count > LIMITS.objectsPerRun) {
      throw new SpecError('spec.template', `makes ${count} objects in a run; the limit is ${LIMITS.objectsPerRun}`);
    }
    checkExpansion(
      objects.map(({ object }) => [object, variables]),
      'spec.template',
      replicas,
    );
    const sample = (which: 0 | 1, replica: number, onChild?: OnChild): KubeObject[] => {
      // The samples have the same date and time, because a name that varies only by date repeats in a retry or a backfill.
      const scheduledTime = (SAMPLES[0] as number) + which;
      const endTime = calendar.windowed ? scheduledTime : undefined;
      const name = runName(parent, SAMPLES[which] as number);
      const run = { name, scheduledTime, offset: calendar.offset, index: 1e6 + which, endTime };
      return this.#maker(run)(replica, undefined, onChild);
    };
    let bytes = 0;
    const sizeOf = jsonSizer();
    // The size is checked object by object, because one variable can be copied into 500 objects.
    const children = sample(0, replicas - 1, (child, field) => {
      checkWave(child, field);
      bytes += replicas * checkedSize(child, field, sizeOf);
      if (bytes <= LIMITS.runBytes) return;
      const limit = formatBytes(LIMITS.runBytes);
      throw new SpecError('spec.template', `makes ${formatBytes(bytes)} or more in a run; the limit is ${limit}`);
    });
    this.#kept = children.flatMap((child, position) => (isKept(child) ? [position] : []));
    const pods = children.reduce((sum, child) => sum + mostPodsOf(child), 0) * replicas * coexistingRuns;
    this.watchesPods = kinds.watched.has('Pod.v1') && pods <= MOST_WATCHED_PODS;
    const fieldOf = (position: number): string => (objects[position] as TemplateObject).field;
    const keys = children.map((child) => this.#key(child));
    const distinct = new Set<string>();
    const twin = keys.findIndex((key) => distinct.size === distinct.add(key).size);
    if (twin >= 0) throw new SpecError(`${fieldOf(twin)}.metadata.name`, 'is that of another object of the same kind');
    const mustVary = (others: KubeObject[], cause: string, placeholder: string): void => {
      const fixed = others.findIndex((child) => distinct.has(this.#key(child)) && !isKept(child));
      if (fixed < 0) return;
      const cure = `leave it out, or put \${${placeholder}} in it`;
      throw new SpecError(`${fieldOf(fixed)}.metadata.name`, `must vary, because of ${cause}; ${cure}`);
    };
    if (replicas > 1) mustVary(sample(0, 0), 'spec.schedule.replicas', 'run.replica');
    if (coexisting) mustVary(sample(1, replicas - 1), coexisting, 'run.name');
    return observedSize(count, bytes);
  }

  #key(child: KubeObject): string {
    return objectKey(child, this.#source.parent.metadata.namespace);
  }

  /** Makes one replica of a run at a time. */
  #maker(run: Identity): (replica: number, positions?: number[], onChild?: OnChild) => KubeObject[] {
    const { parent, kinds, objects, variables, replicas, calendar } = this.#source;
    const { offset } = run;
    const startTime = formatTime(run.scheduledTime);
    const scope = new Map(variables)
      .set('run.name', textValue(run.name))
      .set('run.index', textValue(String(run.index)))
      .set('run.replica', textValue('0'))
      .set('run.attempt', textValue(String(run.attempt ?? 1)));
    withRunTimes(scope, calendar, { start: run.scheduledTime, offset, end: run.endTime ?? calendar.endTime });
    const labels = { [RUN_LABEL]: run.name };
    const childAt = (replica: number, position: number, onChild?: OnChild): KubeObject => {
      const source = objects[position] as TemplateObject;
      const { place, of } = this.#numbering[position] as { place: number; of: { count: number } };
      const defaultName = of.count * replicas > 1 ? `${run.name}-${replica * of.count + place}` : run.name;
      const child = childOf(source, { parent, kinds, scope, defaultName, labels, texts: this.#texts });
      const annotations = { ...child.metadata.annotations };
      // An object that was pasted into the template may have them from its own run.
      for (const key of SOMETIMES_SET) if (key in annotations) delete annotations[key];
      annotations[SCHEDULED_TIME_ANNOTATION] = startTime;
      annotations[CREATED_AS_ANNOTATION] = child.metadata.name;
      if (run.endTime !== undefined) annotations[END_TIME_ANNOTATION] = formatTime(run.endTime);
      if (offset > 0) annotations[STAGGER_ANNOTATION] = String(offset / SECOND);
      const { namespace } = child.metadata;
      if (namespace !== undefined && parent.metadata.namespace === undefined)
        annotations[CREATED_IN_ANNOTATION] = namespace;
      child.metadata.annotations = annotations;
      onChild?.(child, source.field);
      return child;
    };
    return (replica, positions = [...objects.keys()], onChild) => {
      scope.set('run.replica', textValue(String(replica)));
      return withNamespacesAndVolumesKept(positions.map((position) => childAt(replica, position, onChild)));
    };
  }
}
