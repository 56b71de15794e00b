import { importCommand } from '../../src/cli/commands/import.ts';
import { compileScaling } from '../../src/controllers/scaling/rules.ts';
import { parseDocuments } from '../../src/documents/read.ts';
import { scenarioOf } from '../../src/simulator/scenario.ts';
import { runTool } from '../cli/run-tool.ts';

/** A Friday. */
export const NOW = Date.parse('2027-01-01');
export const MINUTE = 60_000;

export async function imported(input, ...flags) {
  const { stdout, stderr, code } = await runTool(importCommand, input, '--now', '2027-01-01', ...flags);
  const objects = parseDocuments(stdout, 'output').map(({ object }) => object);
  return {
    objects,
    spec: objects[0]?.spec,
    code,
    findings: stderr.split('\n').filter((line) => line.startsWith('input')),
  };
}

export const workload = (name, replicas, metadata = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, namespace: 'default', ...metadata },
  spec: { replicas },
});

/** What `read` gives of `target` after each write that changes it, as `01T20:00 0`, from `NOW` to the start of `day`. */
export async function changes(objects, target, day, { read = ({ spec }) => spec.replicas, edits = {} } = {}) {
  const simulation = scenarioOf([target, ...objects], { start: NOW });
  const seen: string[] = [];
  simulation.cluster.watch(({ before, after }) => {
    if (after?.kind !== target.kind || after.metadata.name !== target.metadata.name || read(after) === read(before))
      return;
    seen.push(`${new Date(simulation.now).toISOString().slice(8, 16)} ${read(after)}`);
  });
  for (const [time, replicas] of Object.entries(edits)) {
    simulation.at(Date.parse(`2027-01-${time}Z`), () =>
      simulation.cluster.update({ ...simulation.cluster.get(target), spec: { replicas } }),
    );
    // In a cluster, the controller's watch does this.
    simulation.at(Date.parse(`2027-01-${time}Z`), () => simulation.resync());
  }
  await simulation.runUntil(Date.UTC(2027, 0, day) - 1);
  return seen;
}

/** Whether one of `objects` holds its targets at an instant. */
export function holding(objects) {
  const calendars = objects.map(({ kind, metadata, ...rest }) => {
    const parent = {
      ...rest,
      kind,
      metadata: { namespace: 'default', creationTimestamp: '2026-12-01T00:00:00Z', ...metadata },
    };
    return kind === 'ResourceOverride' ? { openWindow: () => true } : compileScaling(parent).calendar;
  });
  return (at) => calendars.some((calendar) => calendar.openWindow(at));
}

export const instants = (days, step) =>
  Array.from({ length: (days * 1440) / step }, (_, at) => NOW + at * step * MINUTE);
