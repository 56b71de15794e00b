/** One parent, its objects, and the faults in force. A world is a value: each move makes another. */
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { DEFAULT_CHILD_KINDS, enabledKinds } from '../../src/api/child-kinds.ts';
import { canonicalJson } from '../../src/api/hash.ts';
import { API_VERSION } from '../../src/api/objects.ts';
import { DEFAULT_SETTINGS } from '../../src/api/planning.ts';
import { OVERRIDE_KIND } from '../../src/controllers/overrides/api.ts';
import { type Case, MIDNIGHT, NAME, NAMESPACE } from './cases.ts';
import { judgeSync, type Log } from './invariants.ts';

/** What a user has made of the parent, and its status. */
export interface Parent {
  generation: number;
  timetable: number;
  suspend?: boolean;
  paused?: boolean;
  broken?: boolean;
  keep?: boolean;
  runNow?: boolean;
  status?;
}

export interface World {
  time: number;
  parent: Parent;
  objects;
  /** The versions of the parent that its cache has still to pass through, if that lags. The first is in sight. */
  staleParents?: Parent[];
  /** How many more versions the cache will pass through. It skips the rest, which keeps the search finite. */
  versionsToHold?: number;
  /** What the cache of the children shows, if it lags or has gone back. */
  staleObjects?;
  /** The other faults in force. */
  faults: string[];
  log: Log;
}

export const iso = (time: number): string => new Date(MIDNIGHT + time * 1000).toISOString().replace('.000', '');
export const idOf = ({ kind, metadata }): string => `${kind}/${metadata.name}`;

export function withParent(world: World, change: Partial<Parent>): World {
  const parent = { ...world.parent, ...change };
  const { staleParents: stale, versionsToHold = 0 } = world;
  if (!stale || versionsToHold === 0) return { ...world, parent };
  return { ...world, parent, staleParents: [...stale, parent], versionsToHold: versionsToHold - 1 };
}

export function specOf({ spec, timetables }: Case, { timetable, suspend, paused, broken, keep }: Parent) {
  const kept = (object) => ({ ...object, metadata: { annotations: { 'cronresource.io/keep': 'true' } } });
  const { state, resources = [state] } = spec.template ?? {};
  const template = spec.template && keep ? { resources: resources.with(-1, kept(resources.at(-1))) } : spec.template;
  const mistake = broken && (template ? { template: { objectReference: { objectName: 'gone' } } } : { replicas: -1 });
  return { ...spec, schedule: timetables[timetable].schedule, template, suspend, paused, ...mistake };
}

const ALL_KINDS = [...DEFAULT_CHILD_KINDS, OVERRIDE_KIND];
const answers = new Map();

const numbers = new Map<string, number>();
const numbered = new WeakMap<object, number>();

/** A number for a value that is never changed. Equal values have the same, whatever the order of their keys. */
export function numberOf(value: object | undefined): number {
  if (value === undefined) return 0;
  if (!numbered.has(value)) {
    const json = canonicalJson(value);
    if (!numbers.has(json)) numbers.set(json, numbers.size + 1);
    numbered.set(value, numbers.get(json));
  }
  return numbered.get(value);
}

export function forget(): void {
  answers.clear();
  numbers.clear();
}

/** The real hook's answer, through JSON. */
function ask(world: Case, parent: Parent, children, time: number, hidden: string | undefined) {
  const key = JSON.stringify([{ ...parent, status: numberOf(parent.status) }, children.map(numberOf), time, hidden]);
  if (answers.has(key)) return answers.get(key);
  const annotations = { ...world.annotations, ...(parent.runNow && { 'cronresource.io/run-now': 'a' }) };
  const metadata = {
    name: NAME,
    namespace: NAMESPACE,
    generation: parent.generation,
    creationTimestamp: iso(30),
    annotations,
  };
  const resource = {
    apiVersion: API_VERSION,
    kind: world.kind,
    metadata,
    spec: specOf(world, parent),
    status: parent.status,
  };
  const { holidays: dates } = world.timetables[parent.timetable];
  const {
    status,
    children: wanted,
    wakeAt,
  } = SCHEDULE_HOOKS.find(({ definition }) => definition.kind === world.kind).sync({
    parent: JSON.parse(JSON.stringify(resource)),
    children,
    related: dates
      ? [{ apiVersion: API_VERSION, kind: 'HolidayCalendar', metadata: { name: 'holidays' }, spec: { dates } }]
      : [],
    kinds: enabledKinds(ALL_KINDS.filter(({ kind }) => kind !== hidden)),
    settings: DEFAULT_SETTINGS,
    now: MIDNIGHT + time * 1000,
  });
  answers.set(key, JSON.parse(JSON.stringify({ status, wanted, wakeAt: wakeAt && (wakeAt - MIDNIGHT) / 1000 })));
  return answers.get(key);
}

/** One sync, as Metacontroller carries it out. Throws a Violation. `changes` says whether it wrote anything. */
export function sync(theCase: Case, before: World): { world: World; changes: boolean; wakeAt?: number } {
  const clock = before.time;
  const has = (fault: string): boolean => before.faults.includes(fault);
  const parent = before.staleParents?.[0] ?? before.parent;
  const hidden = has('a kind is off')
    ? (theCase.spec.template.state ?? theCase.spec.template.resources[0]).kind
    : undefined;
  const shown = (before.staleObjects ?? before.objects).filter(({ kind }) => kind !== hidden);
  const { status, wanted, wakeAt } = ask(theCase, parent, shown, clock, hidden);
  const among = (objects) => (object) => objects.some((other) => idOf(other) === idOf(object));
  // A delete names the UID, so it misses an object that has been made again.
  const deleted = before.objects.filter(
    (object) =>
      !object.metadata.deletionTimestamp &&
      !among(wanted)(object) &&
      shown.some((seen) => seen.metadata.uid === object.metadata.uid),
  );
  const going = deleted.map((object) => ({ ...object, metadata: { ...object.metadata, deletionTimestamp: iso(0) } }));
  const left = [
    ...before.objects.filter((object) => !deleted.includes(object)),
    ...(has('deletes are slow') ? going : []),
  ];
  const created = (has('creates are refused') ? [] : wanted)
    .filter((object) => !among(shown)(object) && !among(left)(object))
    .map((object) => {
      const uid = `${idOf(object)} ${before.log.made[idOf(object)]?.times ?? 0}`;
      return { ...object, metadata: { ...object.metadata, uid, creationTimestamp: iso(before.time) } };
    });
  const isStored = !has('status is refused') && numberOf(status) !== numberOf(before.parent.status);
  const writes = { clock, parent, shown, hidden, left, deleted, created, stored: isStored ? status : undefined };
  const objects = [...left, ...created].sort((a, b) => (idOf(a) < idOf(b) ? -1 : 1));
  const world = { ...before, objects, log: judgeSync(theCase, before, writes) };
  const changes = isStored || created.length + deleted.length > 0;
  // Metacontroller tries a sync again whose status was refused.
  const isRetried = !isStored && numberOf(status) !== numberOf(before.parent.status);
  return { world: isStored ? withParent(world, { status }) : world, changes, wakeAt: isRetried ? clock : wakeAt };
}
