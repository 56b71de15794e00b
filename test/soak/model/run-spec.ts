import { type Calendar, calendarOf, lengthOf, NEVER } from './calendar.ts';
import { isKept } from './referee.ts';

export const WRONG_ZONE = 'Mars/Olympus';

export interface RunSpec {
  /** The schedule as text, to notice an edit. */
  form: string;
  isValid: boolean;
  /** There whenever the schedule itself is valid. */
  calendar?: Calendar;
  suspend: boolean;
  paused: boolean;
  policy: string;
  /** The places in the template, but for those that are kept, and how many are Jobs. */
  roles: string[];
  jobs: number;
  keepsAny: boolean;
  hasFixedNames: boolean;
  lateness: number;
  maxCount: number;
  timeout: number;
  ttl: number;
  afterWindow: number;
  keeps: { Succeeded: number; Failed: number };
  pauses: boolean;
  attempts: number;
  /** Whether a nominal slot is in the range of the backfill, if there is or was one. */
  backfills?: (slot: number) => boolean;
  /** Whether a slot may start after the next is due. */
  mayQueue: boolean;
  options?;
}

const specs = new WeakMap<object, Map<string, RunSpec>>();

function read(parent, hidden: string[], backfill: string | undefined): RunSpec {
  const {
    schedule,
    template,
    retention = {},
    completionCriteria,
    optOutOptions,
    suspend = false,
    paused = false,
  } = parent.spec;
  const { replicas = 1, ...when } = schedule;
  const policy = template ? (parent.spec.concurrencyPolicy ?? 'Forbid') : 'Extend';
  const objects = template?.resources?.filter((object) => !isKept(object)) ?? [];
  const hasFixedNames = objects.some(({ metadata }) => metadata.name);
  const { successfulRuns = 0, failedRuns = 0 } = retention;
  const isWindowed = Boolean(schedule.duration ?? schedule.until);
  const isScheduleWrong =
    schedule.timeZone === WRONG_ZONE ||
    schedule.endTime <= schedule.startTime ||
    (isWindowed ? policy === 'Queue' || schedule.catchUp : policy === 'Extend' || retention.afterWindow);
  const isRestWrong =
    template?.objectReference ||
    template?.resources.some(({ kind }) => hidden.includes(kind)) ||
    (parent.spec.targetRefs && (parent.spec.replicas === undefined) === (parent.spec.minReplicas === undefined)) ||
    (hasFixedNames && (policy === 'Allow' || replicas > 1 || successfulRuns + failedRuns > 0));
  const copies = Array.from({ length: replicas }, (_, replica) => objects.map(({ kind }) => `${kind}-r${replica}`));
  const roles = template ? copies.flat() : ['ResourceOverride-r0'];
  const { from, to } = JSON.parse(backfill || '{}');
  return {
    ...{ suspend, paused, policy, roles, hasFixedNames },
    form: JSON.stringify([when, parent.metadata.creationTimestamp]),
    isValid: !isScheduleWrong && !isRestWrong,
    calendar: isScheduleWrong ? undefined : calendarOf(schedule, parent),
    jobs: roles.filter((role) => role.startsWith('Job')).length,
    keepsAny: Boolean(template?.resources?.some(isKept)),
    lateness: lengthOf(schedule.scheduleWindow) ?? NEVER,
    maxCount: schedule.maxCount ?? NEVER,
    timeout: lengthOf(completionCriteria?.timeout) ?? NEVER,
    ttl: lengthOf(retention.ttl) ?? NEVER,
    afterWindow: lengthOf(retention.afterWindow) ?? 0,
    keeps: { Succeeded: successfulRuns, Failed: failedRuns },
    pauses: parent.spec.pauseAfterFailures !== undefined,
    attempts: 1 + (parent.spec.retry?.limit ?? 0),
    backfills: backfill === undefined ? undefined : (slot) => Date.parse(from) <= slot && slot <= Date.parse(to),
    mayQueue: policy === 'Queue' || schedule.catchUp === 'All' || backfill !== undefined,
    options: optOutOptions,
  };
}

/** `hidden` are the kinds that are turned off. */
export function runSpecOf(parent, hidden: string[] = []): RunSpec {
  const backfill = parent.metadata.annotations?.['cronresource.io/backfill'];
  if (!specs.has(parent.spec)) specs.set(parent.spec, new Map());
  const [known, key] = [specs.get(parent.spec), `${hidden} ${backfill}`];
  if (!known.has(key)) known.set(key, read(parent, hidden, backfill));
  return known.get(key);
}
