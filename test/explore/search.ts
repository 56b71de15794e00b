/** Visits every world that a case can reach with so many faults. */
import { createHash } from 'node:crypto';
import { Violation } from '../soak/scenario.ts';
import type { Case } from './cases.ts';
import { judgeRest } from './invariants.ts';
import { finished, isUnfinished, moves, recoveries, STEP } from './moves.ts';
import { forget, iso, numberOf, type Parent, sync, type World } from './world.ts';

/** By now all windows have closed, and the world is judged. */
const REST = 600;
const MOST_SYNCS_AT_ONCE = 30;

const memories = new WeakMap<object, object>();

/** What is only for people is left out, so worlds that differ in nothing else are visited once. */
function keyOf({ parent, staleParents, objects, staleObjects, ...rest }: World): string {
  const bare = ({ status, ...spec }: Parent) => {
    if (status && !memories.has(status)) {
      const { history, counts, conditions, lastSuccessfulTime, ...memory } = status;
      // So are `${run.index}`, which no template here has, and the times that could matter only an hour later.
      const isInert = (key: string, time): boolean =>
        key === 'finishTime' || key === 'index' || (key === 'deleteTime' && time > iso(REST));
      const text = JSON.stringify(memory, (key, value) => (isInert(key, value) ? undefined : value));
      // The engine reads `Ready` to tell whether overdue objects have been asked for.
      const ready = conditions.find(({ type }) => type === 'Ready');
      const since = ready.status === 'Unknown' ? ready.lastTransitionTime : undefined;
      memories.set(status, { ...JSON.parse(text), ready: [ready.status, ready.reason === 'ObjectsMissing', since] });
    }
    return [spec, numberOf(memories.get(status))];
  };
  const parts = [bare(parent), staleParents?.map(bare), objects.map(numberOf), staleObjects?.map(numberOf), rest];
  return createHash('sha1').update(JSON.stringify(parts)).digest('base64');
}

/** Ends every fault, lets every Job succeed, and runs the clock to the end. */
function comeToRest(theCase: Case, start: World, visited: Set<string>): void {
  let world = start;
  for (let [move] = recoveries(world); move; [move] = recoveries(world)) world = move[2];
  for (let syncs = 0; world.time < REST; ) {
    const key = `at rest ${keyOf(world)}`;
    if (visited.has(key) && syncs === 0) return;
    visited.add(key);
    const { world: next, changes, wakeAt = REST } = sync(theCase, world);
    if (changes && ++syncs > MOST_SYNCS_AT_ONCE) throw new Violation('never settles', `at ${world.time}`);
    const job = next.objects.find(isUnfinished);
    if (changes || job) world = changes ? next : finished(next, job);
    else [world, syncs] = [{ ...next, time: Math.min(REST, wakeAt) }, 0];
  }
  const last = sync(theCase, world);
  if (last.changes) throw new Violation('a timer is missing', `at ${REST}`);
  judgeRest(theCase, last.world);
}

export interface Finding {
  worlds: number;
  /** The first invariant that was broken, and the moves that led there. */
  violation?: Violation;
  path?: string[];
}

const FIRST: World = {
  time: STEP,
  parent: { generation: 1, timetable: 0 },
  objects: [],
  faults: [],
  log: { made: {}, reported: [] },
};

/** Plays the moves of one finding, and then lets the world come to rest. Throws a Violation. */
export function replay(theCase: Case, labels: string[]): void {
  forget();
  let world = FIRST;
  for (const label of labels) {
    const synced = sync(theCase, world);
    const now = synced.changes ? world : synced.world;
    const move = [...moves(theCase, now, !synced.changes, true)].find(([name]) => name === label);
    if (label !== 'sync' && !move) throw new Error(`"${label}" is not possible at ${world.time}s`);
    world = move?.[2] ?? synced.world;
  }
  comeToRest(theCase, world, new Set());
}

export function explore(theCase: Case, faults: number): Finding {
  forget();
  const visited = new Set<string>();
  // One queue for each number of faults, so that a finding has no more than it needs, and each world is visited once.
  const queues = Array.from({ length: faults + 1 }, (_, used) =>
    used === 0 ? [{ world: FIRST, label: 'created' }] : [],
  );
  for (const [used, queue] of queues.entries()) {
    for (let node = queue.pop(); node; node = queue.pop()) {
      const { world } = node;
      const key = keyOf(world);
      // A sync that changed only what the key leaves out must be followed, or the clock would never tick after it.
      if (visited.has(key) && key !== node.keyBeforeSync) continue;
      visited.add(key);
      try {
        if (world.time > theCase.lastChoice) {
          comeToRest(theCase, world, visited);
          continue;
        }
        const synced = world.faults.includes('the controller is down') ? { world } : sync(theCase, world);
        if (synced.changes && world.time < node.sleepsUntil)
          throw new Violation('a timer is missing', `at ${world.time}`);
        const syncs = (node.syncs ?? 0) + 1;
        if (syncs > MOST_SYNCS_AT_ONCE) throw new Violation('never settles', `at ${world.time}`);
        if (synced.changes) queue.push({ world: synced.world, label: 'sync', from: node, syncs, keyBeforeSync: key });
        const now = synced.changes ? world : synced.world;
        for (const [label, cost, next] of moves(theCase, now, !synced.changes, used < faults)) {
          // A stale parent's status is made afresh by each sync, with the time in it.
          const sleepsUntil =
            label === 'tick' && 'changes' in synced && !world.staleParents ? (synced.wakeAt ?? REST) : undefined;
          queues[used + cost].push({ world: next, label, from: node, sleepsUntil });
        }
      } catch (error) {
        const path = [];
        for (let step = node; step; step = step.from) path.unshift(`${step.world.time}s ${step.label}`);
        return {
          worlds: visited.size,
          violation: error instanceof Violation ? error : new Violation('throws', error.stack),
          path,
        };
      }
    }
  }
  return { worlds: visited.size };
}
