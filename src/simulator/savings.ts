/**
 * Adds up, for each schedule, the CPU and memory requests that its overrides release in a simulation, and prices them.
 */
import { type KubeObject, valueAt } from '../api/objects.ts';
import { RESOURCE_OVERRIDE } from '../api/override.ts';
import type { Savings } from '../api/savings.ts';
import { hoursUntil, savingsAt, totalReleased } from '../controllers/scaling/savings.ts';
import { titleOfObject } from '../documents/findings.ts';
import { table } from '../text/terminal.ts';
import type { Simulation } from './simulation.ts';

/** The price of one core for one hour, and of one GiB for one hour. */
export interface Prices {
  cpuPrice?: number;
  memoryPrice?: number;
}

export interface Saved {
  cpuCoreHours: number;
  memoryGiBHours: number;
  /** Only with a price. */
  value?: number;
}

export interface SavedBy {
  /** The override's top-level owner (a ClusterScheduledScaling or ScheduledScaling), or the override if it has none. */
  object: KubeObject;
  saved: Saved;
}

function sumOf(parts: Saved[], { cpuPrice, memoryPrice }: Prices): Saved {
  const cpuCoreHours = parts.reduce((sum, part) => sum + part.cpuCoreHours, 0);
  const memoryGiBHours = parts.reduce((sum, part) => sum + part.memoryGiBHours, 0);
  const value = cpuCoreHours * (cpuPrice ?? 0) + memoryGiBHours * (memoryPrice ?? 0);
  return { cpuCoreHours, memoryGiBHours, value: (cpuPrice ?? memoryPrice) === undefined ? undefined : value };
}

/** Starts to record savings. Returns a function that gives the totals up to a time. */
export function followSavings(simulation: Simulation): (end: number, prices: Prices) => SavedBy[] {
  const { cluster } = simulation;
  const rootOf = (object: KubeObject): KubeObject => {
    const { namespace, ownerReferences } = object.metadata;
    const owner = ownerReferences?.find(({ controller }) => controller);
    const find = (place?: string): KubeObject | undefined =>
      owner && cluster.get({ ...owner, metadata: { name: owner.name, namespace: place } });
    const found = find(namespace) ?? find();
    return found ? rootOf(found) : object;
  };
  const overrides = new Map<string | undefined, { root: KubeObject; savings?: Savings }>();
  cluster.watch(({ before, after }) => {
    const object = (after ?? before) as KubeObject;
    if (object.kind !== RESOURCE_OVERRIDE.kind) return;
    const { root, savings } = overrides.get(object.metadata.uid) ?? { root: rootOf(object) };
    const level = totalReleased([valueAt(after, ['status', 'released'])]);
    overrides.set(object.metadata.uid, { root, savings: savingsAt(savings, level, simulation.now) });
  });
  return (end, prices) => {
    const roots = new Map<string, { object: KubeObject; parts: Saved[] }>();
    for (const { root, savings } of overrides.values()) {
      if (!savings) continue;
      const entry = roots.get(titleOfObject(root)) ?? { object: root, parts: [] };
      entry.parts.push(hoursUntil(savings, end));
      roots.set(titleOfObject(root), entry);
    }
    return [...roots.values()].map(({ object, parts }) => ({ object, saved: sumOf(parts, prices) }));
  };
}

export const NOT_A_BILL = 'These are requests, not a bill: a node costs the same until an autoscaler removes it.';

export function savingsLines(all: SavedBy[], prices: Prices): string[] {
  const isPriced = (prices.cpuPrice ?? prices.memoryPrice) !== undefined;
  if (all.length === 0)
    return isPriced ? ['No requests were released. The files must hold the workloads, with their requests.'] : [];
  const row = (title: string, { cpuCoreHours, memoryGiBHours, value }: Saved): string[] => [
    title,
    ...[cpuCoreHours, memoryGiBHours].map((hours) => hours.toFixed(1)),
    ...(value === undefined ? [] : [value.toFixed(2)]),
  ];
  const rows = all.map(({ object, saved }) => row(titleOfObject(object), saved));
  if (all.length > 1)
    rows.push(
      row(
        'Total',
        sumOf(
          all.map(({ saved }) => saved),
          prices,
        ),
      ),
    );
  return ['', ...table([['Released', 'Core-hours', 'GiB-hours', ...(isPriced ? ['Value'] : [])], ...rows]), NOT_A_BILL];
}
