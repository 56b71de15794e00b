/**
 * What the ScheduledScalings of one namespace will release in the coming week. Two of them may hold the same workload at
 * once, so the week is divided by which of them are open together, and each such group is estimated as a whole.
 */
import { API_VERSION, type KubeObject, valueAt } from '../api/objects.ts';
import { RESOURCE_OVERRIDE, type Released } from '../api/override.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { compileScaling } from '../controllers/scaling/rules.ts';
import { totalReleased } from '../controllers/scaling/savings.ts';
import { occurrences } from '../forecast/occurrences.ts';
import type { Timetable } from '../forecast/timetable.ts';
import type { Schedule } from '../operate/schedules.ts';
import type { View } from '../operate/view.ts';
import { scenarioOf } from '../simulator/scenario.ts';
import { DAY, HOUR, MINUTE } from '../time/instants.ts';

/** Scalings whose windows are open together while no other's is, and for how many hours of the week. */
export interface Group {
  scalings: Schedule[];
  hours: number;
}

export const idOfGroup = (scalings: Schedule[]): string =>
  scalings
    .map(({ metadata }) => `${metadata.uid} ${metadata.generation}`)
    .sort()
    .join();

export function groupsInWeek(
  scalings: Schedule[],
  timetablesOf: (scaling: Schedule) => Timetable[],
  now: number,
): Group[] {
  const to = now + 7 * DAY;
  const edges = scalings.flatMap((scaling) =>
    timetablesOf(scaling)
      .flatMap((timetable) => (timetable.halted ? [] : [...occurrences(timetable, now, to)]))
      .flatMap(({ start, end = start }) => [
        { scaling, at: Math.max(start, now), opens: true },
        { scaling, at: Math.min(end, to), opens: false },
      ]),
  );
  const groups = new Map<string, Group>();
  const open = new Set<Schedule>();
  let since = now;
  for (const { scaling, at, opens } of edges.sort((a, b) => a.at - b.at)) {
    if (open.size > 0 && at > since) {
      const id = idOfGroup([...open]);
      groups.set(id, { scalings: [...open], hours: (groups.get(id)?.hours ?? 0) + (at - since) / HOUR });
    }
    open[opens ? 'add' : 'delete'](scaling);
    since = at;
  }
  return [...groups.values()];
}

/** What these scalings release together. It runs the override controller in the simulator, on a copy of the workloads. */
export async function simulateRelease(scalings: Schedule[], workloads: KubeObject[], view: View): Promise<Released> {
  const overrides = scalings.flatMap((scaling) => {
    const rules = attempt(() => compileScaling(scaling, view.calendars));
    const { name, namespace } = scaling.metadata;
    const override = { apiVersion: API_VERSION, kind: RESOURCE_OVERRIDE.kind, metadata: { name, namespace } };
    return rules instanceof SpecError ? [] : { ...override, spec: rules.override };
  });
  const simulation = scenarioOf([...workloads, ...overrides], { start: view.now, jobDuration: MINUTE });
  await simulation.runUntil(view.now + HOUR);
  return totalReleased(overrides.map((override) => valueAt(simulation.cluster.get(override), ['status', 'released'])));
}
