/** All that can happen next in a world. A fault or a user's act costs one; ending it, and all else, is free. */
import type { Case } from './cases.ts';
import { noteDeletedByHand } from './invariants.ts';
import { idOf, type Parent, type World, withParent } from './world.ts';

export type Move = [label: string, cost: number, world: World];

export const STEP = 30;
const LASTING = [
  'status is refused',
  'creates are refused',
  'deletes are slow',
  'a kind is off',
  'the controller is down',
];

const edit = (world: World, change: Partial<Parent>): World =>
  withParent(world, { ...change, generation: world.parent.generation + 1 });

export const isUnfinished = ({ kind, status, metadata }): boolean =>
  kind === 'Job' && !status && !metadata.deletionTimestamp;

export function finished(world: World, job, type = 'Complete'): World {
  const done = { ...job, status: { conditions: [{ type, status: 'True' }] } };
  return { ...world, objects: world.objects.map((object) => (object === job ? done : object)) };
}

function without(world: World, fault: string): World {
  const objects = world.objects.filter(({ metadata }) => fault !== 'deletes are slow' || !metadata.deletionTimestamp);
  return { ...world, objects, faults: world.faults.filter((other) => other !== fault) };
}

/** The ways in which a fault in force, or a user's hold, can end. */
export function* recoveries(world: World): Generator<Move> {
  const { staleParents, staleObjects, parent } = world;
  if (staleObjects)
    yield ['the children catch up', 0, without({ ...world, staleObjects: undefined }, 'the cache went back')];
  if (staleParents)
    yield ['the parent catches up', 0, { ...world, staleParents: undefined, versionsToHold: undefined }];
  if (staleParents?.length > 1)
    yield ['the parent moves on by one', 0, { ...world, staleParents: staleParents.slice(1), versionsToHold: 0 }];
  for (const fault of world.faults)
    if (LASTING.includes(fault)) yield [`no longer: ${fault}`, 0, without(world, fault)];
  for (const hold of ['suspend', 'paused', 'broken'])
    if (parent[hold]) yield [`no longer: ${hold}`, 0, edit(world, { [hold]: undefined })];
}

function* faults(theCase: Case, world: World): Generator<[string, World]> {
  const { parent, objects } = world;
  const hasTemplate = theCase.spec.template !== undefined;
  for (const fault of LASTING) {
    if (!world.faults.includes(fault) && (hasTemplate || fault !== 'a kind is off')) {
      yield [fault, { ...world, faults: [...world.faults, fault].sort() }];
    }
  }
  if (!world.staleParents) yield ['the parent lags', { ...world, staleParents: [parent], versionsToHold: 2 }];
  if (!world.staleObjects) yield ['the children lag', { ...world, staleObjects: objects }];
  if (!world.staleObjects && objects.length > 0) {
    yield ['the cache went back', { ...world, staleObjects: [], faults: [...world.faults, 'the cache went back'] }];
  }
  for (const hold of ['suspend', 'broken', ...(hasTemplate ? ['paused', 'keep'] : [])]) {
    if (!parent[hold]) yield [hold, edit(world, { [hold]: true })];
  }
  for (const timetable of theCase.timetables.keys()) {
    const isOfCalendar = theCase.timetables[timetable].holidays !== undefined;
    const edited = isOfCalendar ? withParent(world, { timetable }) : edit(world, { timetable });
    if (timetable !== parent.timetable) yield [`edit to timetable ${timetable}`, edited];
  }
  if (hasTemplate && !parent.runNow) yield ['run-now', withParent(world, { runNow: true })];
  for (const object of objects.filter(({ metadata }) => !metadata.deletionTimestamp)) {
    const rest = objects.filter((other) => other !== object);
    yield [
      `${idOf(object)} is deleted by hand`,
      { ...world, objects: rest, log: noteDeletedByHand(world.log, object) },
    ];
  }
  if (parent.status?.active) {
    const log = { ...world.log, wasWiped: true, wasWipedWithoutObjects: objects.length === 0 || undefined };
    yield [
      'status.active is removed',
      { ...withParent(world, { status: { ...parent.status, active: undefined } }), log },
    ];
  }
}

/** `isQuiet`: no sync is due, so the clock may move. */
export function* moves(theCase: Case, world: World, isQuiet: boolean, hasBudget: boolean): Generator<Move> {
  // A cache that has gone back comes forward again before the 30 s are over that a missing object is given.
  if (isQuiet && !world.faults.includes('the cache went back'))
    yield ['tick', 0, { ...world, time: world.time + STEP }];
  for (const job of isQuiet ? world.objects.filter(isUnfinished) : []) {
    yield [`${idOf(job)} succeeds`, 0, finished(world, job)];
    if (theCase.fails) yield [`${idOf(job)} fails`, 0, finished(world, job, 'Failed')];
  }
  yield* recoveries(world);
  if (hasBudget) for (const [label, next] of faults(theCase, world)) yield [label, 1, next];
}
