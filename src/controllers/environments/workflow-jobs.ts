import { BoundedCache } from '../../api/bounded-cache.ts';
import { jsonSizer } from '../../api/json-size.ts';
import { formatBytes, LIMITS } from '../../api/limits.ts';
import { CREATED_AS_ANNOTATION, RUN_LABEL, SCHEDULED_TIME_ANNOTATION, STAGGER_ANNOTATION } from '../../api/markers.ts';
import { type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import type { Observation } from '../../api/planning.ts';
import { quote, SpecError } from '../../api/problems.ts';
import type { Task, WorkflowRun } from '../../api/workflow.ts';
import { isOurs } from '../../kube/untouched.ts';
import { checkedSize, childOf } from '../../template/child.ts';
import { clean } from '../../template/cleaning.ts';
import { checkExpansion } from '../../template/expansion.ts';
import { deriveName, slotSuffix } from '../../template/names.ts';
import { fill, type Scope, textValue } from '../../template/placeholders.ts';
import { withRunTimes } from '../../template/run-times.ts';
import type { TemplateObject } from '../../template/shared-template.ts';
import { formatTime, SECOND } from '../../time/instants.ts';
import type { CompiledSchedule } from './compiled-schedule.ts';
import { asTexts, httpJobSpec } from './http-task.ts';
import { CONTENT_ANNOTATION } from './rendering.ts';

/** On the Job of a task: the name of its schedule. */
const WORKFLOW_LABEL = 'cronresource.io/workflow';

export type JobContext = Pick<Observation, 'parent' | 'kinds' | 'settings'>;

const JOB = { apiVersion: 'batch/v1', kind: 'Job' };

export function isTaskJob(object: KubeObject): boolean {
  const { kind, metadata } = object;
  // A task's Job that someone pasted into the template has the workflow label too.
  const isInTemplate = metadata.annotations?.[CONTENT_ANNOTATION] !== undefined;
  return kind === JOB.kind && scheduleOfJob(object) !== undefined && !isInTemplate && isOurs(object);
}

export function scheduleOfJob({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[WORKFLOW_LABEL];
}

export function runName(parent: KubeObject, schedule: string, slot: number): string {
  return deriveName(`${parent.metadata.name}-${schedule}`, slotSuffix(slot));
}

/** The dots make `deriveName` add a hash, so schedule `a-b` with task `c` differs from schedule `a` with task `b-c`. */
function pendingTasks(parent: KubeObject, schedule: string, tasks: Task[], slot: number): WorkflowRun['tasks'] {
  const [stem, suffix] = [`${parent.metadata.name}.${schedule}`, slotSuffix(slot)];
  return tasks.map(({ name }) => ({ name, job: deriveName(`${stem}.${name}`, suffix), state: 'Pending' }));
}

function givenJobSpec(given: JsonMap, scope: Scope, field: string): JsonMap {
  const filled = fill(given, scope, field);
  const containers = valueAt(filled, ['template', 'spec', 'containers']);
  if (!Array.isArray(containers) || containers.length === 0) {
    const hint = given.spec ? '; write only the fields that go under the spec of a Job' : '';
    throw new SpecError(`${field}.template.spec.containers`, `is required${hint}`);
  }
  // The Job is the evidence that its task ran, so only this controller may delete it.
  const { ttlSecondsAfterFinished: _ttl, ...spec } = clean({ ...JOB, spec: filled }).spec as JsonMap;
  const template = spec.template as { spec: JsonMap };
  return { backoffLimit: 0, ...spec, template: { ...template, spec: { restartPolicy: 'Never', ...template.spec } } };
}

const taskField = ({ field }: CompiledSchedule, index: number): string => `${field}.workflows.tasks[${index}]`;

/** Returns a function that renders a task's Job for one slot. It reuses `spec` if given, and throws a SpecError. */
function jobMaker(
  schedule: CompiledSchedule,
  slot: number,
  offset: number,
  { parent, kinds, settings }: JobContext,
): (task: Task, field: string, name?: string, spec?: unknown) => KubeObject {
  const run = runName(parent, schedule.name, slot);
  const scope: Scope = new Map(schedule.scope).set('run.name', textValue(run));
  withRunTimes(scope, schedule.calendar, { start: slot, offset });
  const texts = asTexts(scope);
  const labels = { [WORKFLOW_LABEL]: schedule.name, [RUN_LABEL]: run };
  const blank = childOf(
    { field: taskField(schedule, 0), object: JOB },
    { parent, kinds, scope, defaultName: run, labels },
  );
  const specOf = ({ job, http }: Task, field: string): JsonMap => {
    if (job && !http) return givenJobSpec(job, scope, `${field}.job`);
    if (http && !job) return httpJobSpec(http, texts, settings.curlImage, `${field}.http`);
    throw new SpecError(field, 'set either job or http');
  };
  const marks: Record<string, string> = { [SCHEDULED_TIME_ANNOTATION]: formatTime(slot) };
  if (offset > 0) marks[STAGGER_ANNOTATION] = String(offset / SECOND);
  return (task, field, name = run, spec = specOf(task, field)) => {
    const annotations = { [CREATED_AS_ANNOTATION]: name, ...marks };
    return { ...JOB, metadata: { ...blank.metadata, name, annotations }, spec };
  };
}

export function jobSpecsOf(schedule: CompiledSchedule): TemplateObject[] {
  const tasks = schedule.definition.workflows?.tasks ?? [];
  return tasks.flatMap(({ job }, index) => (job ? { field: `${taskField(schedule, index)}.job`, object: job } : []));
}

export interface CompiledWorkflow extends CompiledSchedule {
  /** Its tasks in order, each with the name of its Job. */
  tasksFor(slot: number): WorkflowRun['tasks'];
  /** Those Jobs, for a slot with this stagger offset. Throws a SpecError. */
  jobsFor(slot: number, offset: number): KubeObject[];
}

const mayUseRunPlaceholder = (task: Task): boolean => /\$\{ *run\./.test(JSON.stringify(task));

/** Limited because each sync renders the Job of every task. */
const MAX_TASKS = 256;

/** Renders every Job once, so that a mistake in a task is reported at once and not when its slot is due. */
export function compileWorkflows(schedules: CompiledSchedule[], context: JobContext): CompiledWorkflow[] {
  const count = schedules.reduce((sum, { definition }) => sum + (definition.workflows?.tasks.length ?? 0), 0);
  if (count > MAX_TASKS) {
    throw new SpecError(
      'spec.schedules',
      `has ${count} tasks, including those of the template; the limit is ${MAX_TASKS}`,
    );
  }
  checkExpansion(
    schedules.map(({ definition, scope }) => [definition.workflows, scope]),
    'spec.schedules',
  );
  const sizeOf = jsonSizer();
  let bytes = 0;
  return schedules.flatMap((schedule) => {
    const tasks = schedule.definition.workflows?.tasks;
    if (!tasks) return [];
    const sample = jobMaker(schedule, 0, schedule.calendar.offset, context);
    const specs = tasks.map((task, index) => {
      const field = taskField(schedule, index);
      if (tasks.findIndex(({ name }) => name === task.name) < index) {
        throw new SpecError(`${field}.name`, `${quote(task.name)} is defined twice`);
      }
      const job = sample(task, field);
      bytes += checkedSize(job, field, sizeOf);
      if (bytes <= LIMITS.specBytes) return job.spec;
      throw new SpecError(field, `takes the Jobs of all tasks over the limit of ${formatBytes(LIMITS.specBytes)}`);
    });
    const known = new BoundedCache<number, WorkflowRun['tasks']>(2);
    const tasksFor: CompiledWorkflow['tasksFor'] = (slot) =>
      known.get(slot, () => pendingTasks(context.parent, schedule.name, tasks, slot));
    const jobsFor = (slot: number, offset: number): KubeObject[] => {
      const make = jobMaker(schedule, slot, offset, context);
      return tasks.map((task, index) => {
        const [field, name] = [taskField(schedule, index), tasksFor(slot)[index]?.job];
        if (!mayUseRunPlaceholder(task)) return make(task, field, name, specs[index]);
        const job = make(task, field, name);
        checkedSize(job, field, sizeOf);
        return job;
      });
    };
    return { ...schedule, tasksFor, jobsFor };
  });
}
