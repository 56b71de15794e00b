/** Opens a cluster that some release left, under today's hooks. */
import { kindsFor } from '../../src/documents/offline-kinds.ts';
import { overrideHooks, targetKindsFor } from '../../src/simulator/overrides.ts';
import { Simulation } from '../../src/simulator/simulation.ts';

export const RELEASES = new URL('../fixtures/releases/', import.meta.url);
export const JOB_DURATION = 10 * 60_000;
export const FAILING = /failing/;
const THREE_DAYS = 3 * 86_400_000;

export function reopen({ time, objects }) {
  const targetKinds = targetKindsFor(objects);
  const simulation = new Simulation({
    start: Date.parse(time),
    kinds: kindsFor(objects),
    otherKinds: targetKinds,
    jobDuration: JOB_DURATION,
    failing: FAILING,
    moreHooks: (cluster) => overrideHooks(cluster, targetKinds),
  });
  simulation.cluster.load(structuredClone(objects));
  return simulation;
}

/** Every create and delete of the next three days. */
export async function sequelOf(snapshot) {
  const simulation = reopen(snapshot);
  const lines: string[] = [];
  simulation.cluster.watch(({ before, after }) => {
    if (before && after) return;
    const { kind, metadata } = before ?? after;
    const place = [metadata.namespace, metadata.name].filter(Boolean).join('/');
    lines.push(`${new Date(simulation.now).toISOString()} ${after ? 'create' : 'delete'} ${kind} ${place}`);
  });
  await simulation.runUntil(simulation.now + THREE_DAYS);
  return lines.sort();
}
