import type { EnabledKinds } from '../../api/child-kinds.ts';
import type { Verdict } from '../../api/conditions.ts';
import {
  CLUSTER_CRON_RESOURCE,
  ClusterCronResourceSpecSchema,
  type ConcurrencyPolicy,
  type CronResourceSpec,
  CronResourceSpecSchema,
} from '../../api/cron-resource.ts';
import { digest } from '../../api/hash.ts';
import { formatBytes, LIMITS } from '../../api/limits.ts';
import type { KubeObject, Resource } from '../../api/objects.ts';
import { quote, SpecError, someOf } from '../../api/problems.ts';
import type { When } from '../../api/schedule.ts';
import type { Variables } from '../../api/template.ts';
import { conformSpec } from '../../api/validation.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { variableScope } from '../../template/placeholders.ts';
import { findSharedTemplate, templateObjects } from '../../template/resolve.ts';
import { schemaVerdict } from '../../template/schema-check.ts';
import type { TemplateObject } from '../../template/shared-template.ts';
import { Calendar, ownerOf, summarize } from '../../time/calendar.ts';
import { optionalDuration } from '../../time/duration.ts';
import { DAY, HOUR } from '../../time/instants.ts';
import { compileOptOutPolicy, type OptOutPolicy } from '../opt-outs/policy.ts';
import { parseJson } from './annotations.ts';
import { Blueprint } from './blueprint.ts';
import { CRITERIA_FIELD, Criteria } from './criteria.ts';
import { checkFromFailedWave, compileRetry, type Retry } from './retry.ts';
import { runName } from './run-names.ts';
import type { Parameters } from './state.ts';

export interface Retention {
  successfulRuns: number;
  failedRuns: number;
  ttl?: number;
  afterWindow?: number;
  /** How long the last run's objects stay if no run follows. Undefined keeps them. */
  afterLastRun?: number;
  /** How long the latest failed run's objects stay, although no count keeps them. */
  afterLatestFailure?: number;
  /** Whether the last run's objects are deleted when the next run's are refused, in case they use up a quota. */
  yieldsToRefusedRun?: boolean;
}

/** A reason to skip the slots of a schedule. */
export interface Halt {
  /**
   * `Paused` skips slots. `Stopped` also starts no `run-now`, backfill or retry. Beyond that, `Frozen` creates and
   * deletes nothing at all, while `Suspended` ends plain runs, holds windows, and deletes the objects of both.
   */
  level: 'Paused' | 'Stopped' | 'Frozen' | 'Suspended';
  /** For the history, such as "the schedule was suspended". */
  cause: string;
}

/** What decides when runs end. For an invalid spec, it holds the parts that are valid by themselves. */
export interface Timing {
  /** Identifies the schedule, to notice an edit. */
  hash: string;
  calendar?: Calendar;
  policy: ConcurrencyPolicy;
  criteria?: Criteria;
  retention?: Retention;
  retry?: Retry;
  halt?: Halt;
  /** Where the template cannot be rendered: the kinds of which it keeps any object. */
  keptKinds?: ReadonlySet<unknown>;
  /** Why a run that reached its planned end with these objects was not a success. Undefined if it was. */
  shortfall?(objects: KubeObject[]): string | undefined;
}

/** A spec that has passed every check, in the form that the engine uses. */
export interface Rules extends Timing {
  calendar: Calendar;
  criteria: Criteria;
  retention: Retention;
  summary: string;
  blueprint: Pick<Blueprint, 'render' | 'keptCount' | 'keptIn' | 'keysUsingEndTime'>;
  optOuts: OptOutPolicy;
  /** Whether the annotations `run-now`, `backfill` and `rerun` count. */
  takesRunNow: boolean;
  /** Whether the hook is shown the Pods of its runs. */
  watchesPods: boolean;
  /** The blueprint with other values for some variables. Throws a SpecError that names `field`. */
  blueprintWith?(parameters: Parameters, field: string): Rules['blueprint'];
  /** Whether the objects of a plain run can make it succeed or fail. */
  canFinish?: boolean;
  maxQueued?: number;
  catchesUp?: boolean;
  maxCount?: number;
  pauseAfterFailures?: number;
  /** A warning about fields of the template that their kinds do not have. */
  schemaWarning?: Verdict;
  /** How many runs may have objects at once, before a request would grow too large to answer. */
  capacity: number;
  /** Changes with the spec and with its shared template. */
  fingerprint(): string;
}

function checkJudgedKind({ completionCriteria }: CronResourceSpec, objects: TemplateObject[]): void {
  if (!completionCriteria) return;
  const { kind, selector, failureSelector } = completionCriteria;
  const kinds = [...new Set(objects.map(({ object }) => object.kind))];
  if (kind === undefined ? kinds.length > 1 && (selector || failureSelector) : !kinds.includes(kind)) {
    const fault =
      kind === undefined ? 'is required, because the template mixes kinds' : `${quote(kind)} is not in the template`;
    throw new SpecError(`${CRITERIA_FIELD}.kind`, `${fault}; use one of ${kinds.join(', ')}`);
  }
}

/** Changes when the slots may have changed. `replicas` is left out, because it does not affect them. */
export function scheduleHash({ spec }: Resource, calendar: Calendar): string {
  const { schedule } = spec as CronResourceSpec;
  const hash = digest(schedule.replicas === undefined ? schedule : { ...schedule, replicas: undefined });
  return calendar.fingerprint ? digest([hash, calendar.fingerprint]) : hash;
}

/** The calendar of a spec. Throws a SpecError, also if other fields need windows and the schedule has none, or the reverse. */
export function calendarOf(
  { schedule, concurrencyPolicy, retention }: Pick<CronResourceSpec, 'schedule' | 'concurrencyPolicy' | 'retention'>,
  parent: Resource,
  related: KubeObject[],
  when?: When,
): Calendar {
  const calendar = new Calendar(schedule, ownerOf(parent), 'spec.schedule', related, when);
  if (concurrencyPolicy === 'Extend' && !calendar.windowed) {
    throw new SpecError('spec.concurrencyPolicy', '"Extend" needs schedule.duration or schedule.until');
  }
  if (retention?.afterWindow !== undefined && !calendar.windowed) {
    throw new SpecError('spec.retention.afterWindow', 'needs schedule.duration or schedule.until');
  }
  if (concurrencyPolicy === 'Queue' && calendar.windowed) {
    throw new SpecError('spec.concurrencyPolicy', '"Queue" is for runs without schedule.duration or schedule.until');
  }
  if (schedule.catchUp === 'All' && (calendar.windowed || calendar.scheduleWindow === undefined)) {
    const problem = calendar.windowed
      ? 'is for runs without duration or until'
      : 'needs scheduleWindow, to say how far back';
    throw new SpecError('spec.schedule.catchUp', `"All" ${problem}`);
  }
  return calendar;
}

export function compileRetention(retention: CronResourceSpec['retention'] = {}): Retention {
  return {
    successfulRuns: retention.successfulRuns ?? 0,
    failedRuns: retention.failedRuns ?? 0,
    ttl: optionalDuration(retention.ttl, 'spec.retention.ttl'),
    afterWindow: optionalDuration(retention.afterWindow, 'spec.retention.afterWindow'),
    afterLastRun: retention.ttl === undefined ? HOUR : undefined,
    afterLatestFailure: retention.failedRuns === undefined ? 7 * DAY : undefined,
  };
}

export function haltIn({ suspend, paused }: Partial<CronResourceSpec>): Halt | undefined {
  if (suspend === true) return { level: 'Suspended', cause: 'the schedule was suspended' };
  return paused === true ? { level: 'Paused', cause: 'the schedule was paused' } : undefined;
}

/** Parameters as the variables that they set, each with its declared type. Throws a SpecError. */
function asVariables(parameters: Parameters, declared: Variables, field: string): Variables {
  return Object.entries(parameters).map(([name, value]) => {
    const variable = declared.findLast((one) => one.name === name);
    if (variable?.valueType === 'json' && parseJson(value) === undefined) {
      throw new SpecError(`${field}.${name}`, `has valueType json, and ${quote(value)} is not JSON`);
    }
    if (variable) return { ...variable, value };
    const known = someOf([...new Set(declared.map((one) => one.name))], 8);
    throw new SpecError(
      field,
      `${quote(name)} is not declared; ${known ? `use ${known}` : 'add it to spec.variables'}`,
    );
  });
}

/** The rules of a spec that fits its schema. Throws a SpecError. */
export function rulesOf(
  spec: CronResourceSpec,
  parent: Resource,
  related: KubeObject[],
  kinds: EnabledKinds,
  when?: When,
): Rules {
  const calendar = calendarOf(spec, parent, related, when);
  const policy = spec.concurrencyPolicy ?? 'Forbid';
  const criteria = new Criteria(spec.completionCriteria);
  const retention = compileRetention(spec.retention);
  const optOuts = compileOptOutPolicy(spec.optOutOptions, 'spec.optOutOptions');
  const shared = findSharedTemplate(spec.template, parent, related);
  const objects = templateObjects(spec.template, shared);
  const retained = retention.successfulRuns + retention.failedRuns;
  const coexisting = policy === 'Allow' ? 'concurrencyPolicy Allow' : retained > 0 ? 'spec.retention' : undefined;
  const checkedBlueprint = (...given: [Variables, field: string][]): [Blueprint, size: number] => {
    const variables = variableScope(
      [shared?.spec.variables, `${shared?.field}.variables`],
      [spec.variables, 'spec.variables'],
      ...given,
    );
    const replicas = spec.schedule.replicas ?? 1;
    const coexistingRuns = retained + (policy === 'Allow' ? LIMITS.concurrentRuns : 2);
    const blueprint = new Blueprint({ parent, kinds, objects, variables, replicas, calendar, coexistingRuns });
    return [blueprint, blueprint.check(coexisting)];
  };
  const [blueprint, size] = checkedBlueprint();
  const byParameters = new Map<string, Blueprint>();
  const blueprintWith = (parameters: Parameters, field: string): Blueprint => {
    const key = JSON.stringify(parameters);
    const declared = [...(shared?.spec.variables ?? []), ...(spec.variables ?? [])];
    if (!byParameters.has(key))
      byParameters.set(key, checkedBlueprint([asVariables(parameters, declared, field), field])[0]);
    return byParameters.get(key) as Blueprint;
  };
  if (spec.maxQueued !== undefined && policy !== 'Queue')
    throw new SpecError('spec.maxQueued', 'needs concurrencyPolicy Queue');
  checkJudgedKind(spec, objects);
  if (spec.retry?.from === 'FailedWave') {
    const sample = { name: runName(parent, DAY), scheduledTime: DAY, offset: 0, index: 1 };
    checkFromFailedWave(blueprint.render({ ...sample, endTime: calendar.windowed ? DAY : undefined }), criteria);
  }
  const capacity = Math.min(LIMITS.liveRuns, Math.floor(LIMITS.observedBytes / size));
  // Beside those retained there are the last run and the one that follows it.
  if (retained + 2 > capacity) {
    const room = `runs of this size fit ${capacity - 2} times into the ${formatBytes(LIMITS.observedBytes)} that a schedule may hold`;
    throw new SpecError('spec.retention', `keeps ${retained} runs, but ${room}`);
  }
  return {
    hash: scheduleHash(parent, calendar),
    calendar,
    summary: summarize(spec.schedule),
    blueprint,
    criteria,
    policy,
    retention,
    optOuts,
    halt: haltIn(spec),
    retry: compileRetry(spec.retry),
    takesRunNow: true,
    watchesPods: blueprint.watchesPods,
    blueprintWith,
    canFinish: spec.completionCriteria?.selector !== undefined || objects.some(({ object }) => canFinish(object)),
    maxQueued: spec.maxQueued,
    catchesUp: spec.schedule.catchUp === 'All',
    maxCount: spec.schedule.maxCount,
    pauseAfterFailures: spec.pauseAfterFailures,
    schemaWarning: schemaVerdict(objects),
    capacity,
    fingerprint: () => digest([spec, shared?.spec]),
  };
}

/** Every check of a CronResource or ClusterCronResource. Throws a SpecError. */
export function compileRules(parent: Resource, related: KubeObject[], kinds: EnabledKinds): Rules {
  const schema = parent.kind === CLUSTER_CRON_RESOURCE.kind ? ClusterCronResourceSpecSchema : CronResourceSpecSchema;
  return rulesOf(conformSpec(schema, parent.spec), parent, related, kinds);
}
