/** What is valid, and probably not what its author meant. */
import { type ChildKind, DEFAULT_CHILD_KINDS } from '../api/child-kinds.ts';
import { KEEP_ANNOTATION, keepOf } from '../api/markers.ts';
import { groupOf, type KubeObject, kindKey, type Resource, valueAt } from '../api/objects.ts';
import { DEFAULT_TARGET_KINDS, type TargetRef } from '../api/override.ts';
import { RECORD_ANNOTATION } from '../api/override-record.ts';
import { quote } from '../api/problems.ts';
import type { Warn } from '../documents/findings.ts';
import type { Timetable } from '../forecast/timetable.ts';
import { keepValueProblem } from '../template/keep-problems.ts';
import { parseCron } from '../time/cron.ts';
import { parseDuration } from '../time/duration.ts';
import { expiryWarningOf } from '../time/holidays.ts';
import { DAY, END_OF_TIME, formatTime, HOUR } from '../time/instants.ts';
import { everyInterval, expressionsOf } from '../time/slots.ts';
import { type Windows, windowAt } from '../time/windows.ts';
import type { Contents } from './checks.ts';
import { warnOfExpression, warnOfSteps } from './cron-warnings.ts';
import { warnOfGaplessWindows } from './gapless-windows.ts';
import { warnOfLeftClaims } from './left-claims.ts';

/**
 * An interval counts elapsed time, so an interval of whole days moves on the local clock when daylight saving changes.
 */
function warnOfDrift({ schedule, calendar, field }: Timetable, now: number, warn: Warn): void {
  const { repeatInterval, cron = '' } = schedule;
  const interval = repeatInterval ?? everyInterval(cron);
  const days = interval === undefined ? Number.NaN : parseDuration(interval, field) / DAY;
  if (!Number.isInteger(days)) return;
  const { zone } = calendar;
  const months = Array.from({ length: 13 }, (_, month) => now + month * 28 * DAY);
  if (new Set(months.map((instant) => zone.toWall(instant) - instant)).size === 1) return;
  const [type, count] = days % 7 === 0 ? ['Weekly', days / 7] : ['Daily', days];
  const fix = `scheduleType: ${type}${count > 1 ? ` and every: ${count}` : ''}`;
  warn(
    `${field}.${repeatInterval === undefined ? 'cron' : 'repeatInterval'}`,
    `${quote(interval)} is elapsed time, so its wall time moves when the clocks change in ${zone.name}; to keep it, write ${fix} instead`,
  );
}

/** How many slots are tried for an overlap: enough for a week of office hours. */
const SLOTS_TRIED = 64;

function warnOfOverlap({ calendar, concurrencyPolicy, field }: Timetable, now: number, warn: Warn): void {
  if (!calendar.windowed || concurrencyPolicy !== 'Forbid') return;
  let slot = calendar.next(now);
  for (let tried = 0; slot !== undefined && tried < SLOTS_TRIED; tried++) {
    const next = calendar.next(slot);
    if (next !== undefined && next < (calendar.windowEnd(slot) as number)) {
      const fault = `the window of ${formatTime(slot)} is still open at the next slot, which Forbid then skips`;
      warn(field, `${fault}; to lengthen it instead, set concurrencyPolicy: Extend`);
      return;
    }
    slot = next;
  }
}

/** For `when: Outside`. */
function warnOfGaps({ schedule, calendar, field }: Timetable, inside: Windows, now: number, warn: Warn): void {
  const opens = inside.next(now);
  if (opens === undefined) {
    if (calendar.endTime === undefined && !windowAt(inside, now))
      warn(field, 'has no future window, so with when: Outside the override never ends');
  } else if (!calendar.openWindow(now) && calendar.next(now) === undefined) {
    warn(field, 'its windows leave no gap, so when: Outside never applies');
  } else if (inside.endOf(opens) - opens > DAY + HOUR && (schedule.excludeDates ?? schedule.excludeCalendars)) {
    const fault = 'has windows of several days, and an excluded date counts only as the first day of one';
    warn(field, `${fault}; for days off, open a window on each day`);
  }
}

function warnOfTimetable(timetable: Timetable, { status }: Resource, now: number, warn: Warn): void {
  const { schedule, calendar, field } = timetable;
  const expressions = expressionsOf(schedule);
  for (const [expression, key] of expressions) warnOfExpression(expression, `${field}.${key}`, warn);
  if (schedule.until) warnOfSteps(schedule.until, `${field}.until`, warn);
  warnOfDrift(timetable, now, warn);
  if (!warnOfGaplessWindows(timetable, now, warn)) warnOfOverlap(timetable, now, warn);
  if (calendar.inside && (calendar.endTime ?? END_OF_TIME) > now) {
    warnOfGaps(timetable, calendar.inside, now, warn);
    return;
  }
  const isOpen = (calendar.latest(now) ?? 0) + (timetable.role === 'gate' ? (calendar.scheduleWindow ?? 0) : 0) >= now;
  // No warning for an object with a status, which may have run its slots already.
  if (status || isOpen || calendar.openWindow(now) || calendar.next(now) !== undefined) return;
  if (calendar.endTime !== undefined && calendar.endTime <= now) {
    warn(`${field}.endTime`, `${quote(schedule.endTime)} is in the past, so nothing will start`);
  } else if (calendar.type === 'Once' && calendar.latest(now) !== undefined) {
    warn(
      `${field}.startTime`,
      `${quote(schedule.startTime)} is in the past, and a slot from before the creation never runs`,
    );
  } else if (calendar.immediateSlot === undefined) {
    const alreadyWarned = expressions.some(
      ([text]) => everyInterval(text) === undefined && parseCron(text, field).neverDue,
    );
    if (!alreadyWarned) warn(field, 'is never due: eligibleDays, excludeDates or endTime leave it no slot');
  }
}

/** Kinds that the user says are enabled in the cluster, in addition to the default ones. */
export interface DeclaredKinds {
  kinds: ChildKind[];
  targetKinds: ChildKind[];
}

const notEnabled = (flag: string): string =>
  `is not enabled by default; an operator must add it to the install. If it is enabled, name it in validate ${flag}`;

export function warnOfContents(
  object: Resource,
  { timetables, objects, holidays }: Contents,
  now: number,
  warn: Warn,
  declared: DeclaredKinds = { kinds: [], targetKinds: [] },
): void {
  const end = holidays && expiryWarningOf(holidays);
  if (end && now >= end.from) warn('spec.dates', `${end.message}; add more`);
  // A template's schedules are warned of once, with the template.
  for (const timetable of timetables) {
    if (timetable.field.startsWith('spec.')) warnOfTimetable(timetable, object, now, warn);
  }
  const usual = new Set([...DEFAULT_CHILD_KINDS, ...declared.kinds].map(kindKey));
  for (const { field, object: template } of objects) {
    const child = { ...template, metadata: template.metadata ?? {} } as KubeObject;
    const keep = valueAt(child, ['metadata', 'annotations', KEEP_ANNOTATION]);
    const problem = typeof keep === 'string' && !keep.includes('${') && keepValueProblem(keepOf(child));
    if (problem) warn(`${field}.metadata.annotations.${KEEP_ANNOTATION}`, problem);
    if (valueAt(child, ['metadata', 'annotations', RECORD_ANNOTATION])) {
      const problem = 'the object was copied while an override had changed it, so it has the overridden values';
      warn(
        `${field}.metadata.annotations.${RECORD_ANNOTATION}`,
        `${problem}; \`cronresource wrap\` restores the original ones`,
      );
    }
    if (!usual.has(kindKey(child))) warn(`${field}.kind`, `${kindKey(child)} ${notEnabled('--kinds')}`);
    usual.add(kindKey(child));
  }
  if (object.kind.endsWith('CronResource')) warnOfLeftClaims(objects, warn);
  for (const list of ['targetRefs', 'clusterTargetRefs']) {
    const targets = (valueAt(object.spec, [list]) ?? []) as TargetRef[];
    targets.forEach(({ apiVersion, kind }, index) => {
      if (declared.targetKinds.some((each) => each.kind === kind && groupOf(each.apiVersion) === groupOf(apiVersion)))
        return;
      const known = DEFAULT_TARGET_KINDS.find((each) => each.kind.toLowerCase() === kind.toLowerCase());
      if (known?.kind === kind && groupOf(known.apiVersion) === groupOf(apiVersion)) return;
      const fault = known
        ? `is not enabled; did you mean kind ${known.kind} in ${known.apiVersion}?`
        : notEnabled('--target-kinds');
      warn(`spec.${list}[${index}].kind`, `${kindKey({ apiVersion, kind })} ${fault}`);
    });
  }
}
