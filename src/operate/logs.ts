/** The logs of a run's Pods. They are read with the user's own rights, and are never stored. */
import { messageWithCause } from '../api/failure-cause.ts';
import { RUN_LABEL, SCHEDULED_TIME_ANNOTATION } from '../api/markers.ts';
import { isMap, type KubeObject, valueAt } from '../api/objects.ts';
import { containerStatusesOf, failureCauseOf, newestFirst } from '../kube/pod-failure.ts';
import { podTemplateOf } from '../kube/pod-template.ts';
import { formatTime, SECOND } from '../time/instants.ts';
import { rowNamed } from './actions/rerun.ts';
import type { Cluster, Type } from './cluster.ts';
import { hasOutcome, objectsOf, type RunRow, runsOf } from './detail.ts';
import { despite, OperateError } from './errors.ts';
import { beforeStagger, objectsOfRun, type Span } from './past-slots.ts';
import { readSchedule } from './reading.ts';
import { commandFor, isCron, isEnvironment, placeOf, type Schedule, titleOf, typeOf } from './schedules.ts';
import type { View } from './view.ts';

export const PODS: Type = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true };

export interface LogSource {
  pod: string;
  namespace?: string;
  container: string;
}

export interface LogReading {
  tailLines?: number;
  /** Goes on, also with Pods that start later, until the run has ended. */
  follow?: boolean;
}

/** An environment's status has no names of runs, so the runs of its workflows are found from their Jobs. */
function workflowRuns(environment: Schedule, view: View): RunRow[] {
  const rows = objectsOf(environment, view).flatMap(({ metadata: { labels, annotations } }): RunRow[] => {
    const [name, scheduledTime] = [labels?.[RUN_LABEL], annotations?.[SCHEDULED_TIME_ANNOTATION]];
    const state = runsOf(environment).find((row) => row.scheduledTime === scheduledTime)?.state ?? 'Ended';
    return name && scheduledTime ? [{ name, scheduledTime, state }] : [];
  });
  return rows.sort((a, b) => beforeStagger(b) - beforeStagger(a));
}

const rowsOf = (schedule: Schedule, view: View): RunRow[] =>
  isEnvironment(schedule) ? workflowRuns(schedule, view) : runsOf(schedule);
const hasStarted = ({ state }: RunRow): boolean => !['Pending', 'Missed', 'Skipped'].includes(state);

/** The run that a user means. By default that is the latest that has started, or with `follow` one that is about to. */
export function chosenRun(
  schedule: Schedule,
  view: View,
  { run, at, follow }: { run?: string; at?: Span; follow?: boolean },
): RunRow {
  if (!isCron(schedule) && !isEnvironment(schedule))
    throw new OperateError('Usage', `${titleOf(schedule)} has no runs, and so no logs`);
  const rows = rowsOf(schedule, view);
  if (run !== undefined) return rows.find(({ name }) => name === run.trim()) ?? rowNamed(schedule, run);
  const isInSpan = (row: RunRow): boolean =>
    !at || [Date.parse(row.scheduledTime), beforeStagger(row)].some((time) => at.from <= time && time < at.to);
  const meant = rows.filter(isInSpan);
  const upcoming = follow && meant.findLast(({ state }) => state === 'Pending');
  const row = meant.find(({ state }) => state === 'Running') ?? (upcoming || meant.find(hasStarted)) ?? meant[0];
  if (row) return row;
  const when = at ? ` for ${formatTime(at.from)}` : '';
  throw new OperateError(
    'NotFound',
    `${titleOf(schedule)} has no run on record${when}; see ${commandFor('why', schedule)}`,
  );
}

/** Oldest first. */
async function podsOf(cluster: Cluster, objects: KubeObject[], run: string): Promise<KubeObject[]> {
  const lists = objects.map((object) => {
    if (object.kind === 'Pod') return [object];
    if (!podTemplateOf(object)) return [];
    // A Job's own selector also finds Pods that the hook did not label, such as those of an earlier release.
    const own = valueAt(object, ['spec', 'selector', 'matchLabels']);
    const labels = Object.entries(isMap(own) ? own : { [RUN_LABEL]: run });
    const labelSelector = labels.map(([key, value]) => `${key}=${value}`).join();
    return cluster.list(PODS, { namespace: object.metadata.namespace, labelSelector });
  });
  const pods = new Map((await Promise.all(lists)).flat().map((pod) => [pod.metadata.uid, pod]));
  return [...pods.values()].sort(newestFirst).reverse();
}

/** The containers of a Pod that have started, and so have a log. */
function sourcesOf(pod: KubeObject): LogSource[] {
  return containerStatusesOf(pod)
    .filter(
      ({ state, lastState }) =>
        valueAt(state, ['running']) ?? valueAt(state, ['terminated']) ?? valueAt(lastState, ['terminated']),
    )
    .map(({ name }) => ({ pod: pod.metadata.name, namespace: pod.metadata.namespace, container: String(name) }));
}

function noLogs(schedule: Schedule, view: View, row: RunRow, pods: KubeObject[]): OperateError {
  const objects = objectsOfRun(schedule, view, row.name);
  const [gap] = view.gaps.filter((one) => / (jobs|pods) /.test(one));
  if (gap && objects.length === 0) return new OperateError('Forbidden', gap);
  const cause = pods.map(failureCauseOf).find(Boolean);
  const why = !hasStarted(row)
    ? 'it has not started'
    : pods.length > 0
      ? messageWithCause({ message: 'none of its containers has started', cause })
      : hasOutcome(row)
        ? `it has no Pods any more${row.message ? ` (${row.state}: ${row.message})` : ''}`
        : 'it has no Pods';
  return new OperateError(
    'NotFound',
    `the run ${row.name} has no logs, because ${why}. See ${commandFor('why', schedule)}`,
  );
}

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of chunks) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() as string;
    yield* lines;
  }
  if (rest) yield rest;
}

/** Calls `see` for each line of each container of the run. Fails with `NotFound` if the run has no logs. */
export async function readLogs(
  cluster: Cluster,
  schedule: Schedule,
  first: { view: View; row: RunRow },
  { tailLines, follow }: LogReading,
  see: (source: LogSource, line: string) => void,
): Promise<void> {
  const streams = new Map<string, Promise<void>>();
  const failures: unknown[] = [];
  const read = async (source: LogSource): Promise<void> => {
    const { pod: name, namespace, container } = source;
    for await (const line of linesOf(cluster.logs({ name, namespace }, { container, tailLines, follow })))
      see(source, line);
  };
  for (let { view, row } = first, current = schedule; ; ) {
    const pods = await podsOf(cluster, objectsOfRun(current, view, row.name), row.name);
    for (const source of pods.flatMap(sourcesOf)) {
      const key = JSON.stringify(source);
      if (streams.has(key)) continue;
      // A Pod can be deleted between the list and the request for its log.
      const stream = read(source).catch(despite(['NotFound'], () => {}));
      streams.set(
        key,
        stream.catch((error) => void failures.push(error)),
      );
      if (!follow) await streams.get(key);
    }
    if (failures.length > 0) throw failures[0];
    if (!follow || hasOutcome(row)) {
      if (streams.size === 0) throw noLogs(current, view, row, pods);
      break;
    }
    await cluster.sleep(2 * SECOND);
    current = ((await cluster.get(typeOf(schedule), placeOf(schedule))) ?? { ...schedule, status: {} }) as Schedule;
    view = await readSchedule(cluster, current);
    row = rowsOf(current, view).find(({ name }) => name === row.name) ?? { ...row, state: 'Ended' };
  }
  await Promise.all(streams.values());
  if (failures.length > 0) throw failures[0];
}

const TAIL = { lines: 50, characters: 16_000 };

/** The end of the log of the container that made a run fail. Undefined if its Pod is gone, or no container failed. */
export async function failedLogTail(
  cluster: Cluster,
  schedule: Schedule,
  run: string,
): Promise<(LogSource & { text: string }) | undefined> {
  const pods = await podsOf(cluster, objectsOfRun(schedule, await readSchedule(cluster, schedule), run), run);
  const [source] = pods.reverse().flatMap((pod) => {
    const cause = failureCauseOf(pod);
    return cause ? sourcesOf(pod).filter(({ container }) => (cause.container ?? container) === container) : [];
  });
  if (!source) return undefined;
  const { pod: name, namespace, container } = source;
  let text = '';
  for await (const chunk of cluster.logs({ name, namespace }, { container, tailLines: TAIL.lines }))
    text = (text + chunk).slice(-TAIL.characters);
  return { ...source, text };
}
