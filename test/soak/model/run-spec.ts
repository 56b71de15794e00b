import { type Calendar, calendarOf, lengthOf, NEVER } from './calendar.ts';
import { isKept } from './referee.ts';

export const WRONG_ZONE = 'Mars/Olympus';

export interface RunSpec {
  /** The schedule as text, to notice an edit. */
  form: string;
  suspend: boolean;
  /** The rest is there only for a valid spec. */
  calendar?: Calendar;
  unstaggered?: string;
  policy?: string;
  /** The places in the template, but for those that are kept. */
  roles?: string[];
  hasFixedNames?: boolean;
  lateness?: number;
  maxCount?: number;
  timeout?: number;
  ttl?: number;
  afterWindow?: number;
  keeps?: { Succeeded: number; Failed: number };
  pauses?: boolean;
  options?;
}

const specs = new WeakMap<object, RunSpec>();

function read(parent): RunSpec {
  const { schedule, template, retention = {}, completionCriteria, optOutOptions, suspend = false } = parent.spec;
  const { replicas = 1, ...when } = schedule;
  const basics = { form: JSON.stringify(when), suspend };
  const policy = template ? (parent.spec.concurrencyPolicy ?? 'Forbid') : 'Extend';
  const objects = template?.resources?.filter((object) => !isKept(object)) ?? [];
  const hasFixedNames = objects.some(({ metadata }) => metadata.name);
  const { successfulRuns = 0, failedRuns = 0 } = retention;
  const isWrong =
    schedule.timeZone === WRONG_ZONE ||
    schedule.endTime <= schedule.startTime ||
    template?.objectReference ||
    (parent.spec.targetRefs && (parent.spec.replicas === undefined) === (parent.spec.minReplicas === undefined)) ||
    (!schedule.duration && !schedule.until && (policy === 'Extend' || retention.afterWindow)) ||
    (hasFixedNames && (policy === 'Allow' || replicas > 1 || successfulRuns + failedRuns > 0));
  if (isWrong) return basics;
  const copies = Array.from({ length: replicas }, (_, replica) => objects.map(({ kind }) => `${kind}-r${replica}`));
  return {
    ...basics,
    calendar: calendarOf(schedule, parent),
    unstaggered: JSON.stringify({ ...when, staggered: undefined }),
    policy,
    roles: template ? copies.flat() : ['ResourceOverride-r0'],
    hasFixedNames,
    lateness: lengthOf(schedule.scheduleWindow) ?? NEVER,
    maxCount: schedule.maxCount ?? NEVER,
    timeout: lengthOf(completionCriteria?.timeout) ?? NEVER,
    ttl: lengthOf(retention.ttl) ?? NEVER,
    afterWindow: lengthOf(retention.afterWindow) ?? 0,
    keeps: { Succeeded: successfulRuns, Failed: failedRuns },
    pauses: parent.spec.pauseAfterFailures !== undefined,
    options: optOutOptions,
  };
}

export function runSpecOf(parent): RunSpec {
  if (!specs.has(parent.spec)) specs.set(parent.spec, read(parent));
  return specs.get(parent.spec);
}
