import { HOLIDAY_CALENDAR } from '../api/holiday-calendar.ts';
import { NOTIFICATION_LABEL } from '../api/notify.ts';
import { type KubeObject, type OwnerReference, valueAt } from '../api/objects.ts';
import { SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { type OverrideStatus, RESOURCE_OVERRIDE } from '../api/override.ts';
import { type OverrideRecord, readRecord } from '../api/override-record.ts';
import { SpecError } from '../api/problems.ts';
import { isSchedule, type Schedule } from './schedules.ts';

export interface HeldTarget {
  target: KubeObject;
  record: OverrideRecord;
}

export type TargetProblem = NonNullable<OverrideStatus['problems']>[number];

export const controllerOf = ({ metadata }: KubeObject): OwnerReference | undefined =>
  metadata.ownerReferences?.find(({ controller }) => controller);

function addTo<T>(index: Map<unknown, T[]>, key: unknown, item: T): void {
  if (key !== undefined && !index.get(key)?.push(item)) index.set(key, [item]);
}

const addressOf = (kind: unknown, namespace: string | undefined, name: unknown): string =>
  `${kind}/${namespace ?? ''}/${name}`;

/**
 * A snapshot of some objects of a cluster, indexed by owner and by target. Summaries and explanations read only a View.
 * If the user may not read some objects, the View lacks them and the explanations leave them out.
 */
export class View {
  readonly objects: readonly KubeObject[];
  readonly now: number;
  /** A sentence for each thing that the user was not allowed to read. */
  readonly gaps: readonly string[];
  /** The kinds of which the user was not allowed to read some objects. */
  readonly hidden: ReadonlySet<string>;
  readonly #kinds = new Map<unknown, KubeObject[]>();
  readonly #addresses = new Map<string, KubeObject>();
  readonly #children = new Map<unknown, KubeObject[]>();
  readonly #events = new Map<unknown, KubeObject[]>();
  readonly #optOuts = new Map<unknown, KubeObject[]>();
  readonly #held = new Map<unknown, HeldTarget[]>();

  constructor(objects: Iterable<KubeObject>, now: number, gaps: readonly string[] = [], hidden: Iterable<string> = []) {
    this.hidden = new Set(hidden);
    this.now = now;
    this.gaps = [...new Set(gaps)];
    for (const object of objects) {
      this.#addresses.set(addressOf(object.kind, object.metadata.namespace, object.metadata.name), object);
    }
    this.objects = [...this.#addresses.values()];
    for (const object of this.objects) this.#index(object);
  }

  #index(object: KubeObject): void {
    addTo(this.#kinds, object.kind, object);
    if (object.kind === 'Event') {
      addTo(this.#events, valueAt(object, ['involvedObject', 'uid']), object);
      return;
    }
    if (object.metadata.labels?.[NOTIFICATION_LABEL] === undefined)
      addTo(this.#children, controllerOf(object)?.uid, object);
    if (object.kind === SCHEDULE_OPT_OUT.kind) {
      const [kind, name] = ['kind', 'name'].map((key) => valueAt(object, ['spec', 'targetRef', key]));
      addTo(this.#optOuts, addressOf(kind, object.metadata.namespace, name), object);
    }
    const record = readRecord(object);
    if (!record || record instanceof SpecError) return;
    for (const { uid } of record.holders) addTo(this.#held, uid, { target: object, record });
  }

  get schedules(): Schedule[] {
    return this.objects.filter(isSchedule);
  }

  get calendars(): KubeObject[] {
    return this.ofKind(HOLIDAY_CALENDAR.kind);
  }

  ofKind(kind: string): KubeObject[] {
    return this.#kinds.get(kind) ?? [];
  }

  find(kind: unknown, namespace: string | undefined, name: unknown): KubeObject | undefined {
    return this.#addresses.get(addressOf(kind, namespace, name));
  }

  /** The schedule that controls an object. */
  parentOf(object: KubeObject): Schedule | undefined {
    const { kind, name, uid } = controllerOf(object) ?? {};
    const parent = this.find(kind, object.metadata.namespace, name) ?? this.find(kind, undefined, name);
    return parent && parent.metadata.uid === uid && isSchedule(parent) ? parent : undefined;
  }

  childrenOf({ metadata }: KubeObject): KubeObject[] {
    return this.#children.get(metadata.uid) ?? [];
  }

  eventsOf({ metadata }: KubeObject): KubeObject[] {
    return this.#events.get(metadata.uid) ?? [];
  }

  optOutsOf({ kind, metadata }: KubeObject): KubeObject[] {
    return this.#optOuts.get(addressOf(kind, metadata.namespace, metadata.name)) ?? [];
  }

  overridesOf(schedule: KubeObject): KubeObject[] {
    return this.childrenOf(schedule).filter(({ kind }) => kind === RESOURCE_OVERRIDE.kind);
  }

  /** What the overrides of a ScheduledScaling report of single targets. */
  targetProblemsOf(schedule: KubeObject): TargetProblem[] {
    return this.overridesOf(schedule).flatMap(({ status }) => (status as OverrideStatus | undefined)?.problems ?? []);
  }

  /** The objects that a ScheduledScaling has changed, and is to put back. */
  heldBy(schedule: KubeObject): HeldTarget[] {
    return this.overridesOf(schedule).flatMap((override) => this.heldByOverride(override));
  }

  heldByOverride({ metadata }: KubeObject): HeldTarget[] {
    return this.#held.get(metadata.uid) ?? [];
  }
}
