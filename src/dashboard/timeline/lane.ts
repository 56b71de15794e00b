/** The marks in one schedule's row: what happened up to now, and what is due from then on. */
import type { RunStatus } from '../../api/run-status.ts';
import type { Schedule as Timing } from '../../api/schedule.ts';
import type { Exemption } from '../../controllers/opt-outs/opt-outs.ts';
import { deployed } from '../../forecast/deployed.ts';
import { sample, stretchesOf } from '../../forecast/sampling.ts';
import type { Timetable } from '../../forecast/timetable.ts';
import {
  environmentStatus,
  isEnvironment,
  reducesCapacity,
  runStatus,
  type Schedule,
} from '../../operate/schedules.ts';
import { wakeOf } from '../../operate/wakes.ts';
import { DayRules } from '../../time/days.ts';
import { DAY, instantOf } from '../../time/instants.ts';
import type { Frame, Mark, MarkKind, MarkState, Range } from '../protocol.ts';
import type { Past } from './journal.ts';

type ActiveRun = NonNullable<RunStatus['active']>[number];

interface Lane {
  schedule: Schedule;
  timetables: Timetable[];
  past: Past;
  frame: Frame;
  now: number;
}

/**
 * How finely deploys and destroys are sampled. If they are too dense for that, the environment is drawn as one band.
 */
const MOST_CHANGES = 1000;

function kindOf({ schedule }: Lane, { role }: Timetable): MarkKind {
  if (role === 'scaling') return reducesCapacity(schedule) ? 'sleep' : 'hold';
  return role === 'window' ? 'window' : role === 'gate' || role === 'deploy' ? 'gate' : 'run';
}

function due(lane: Lane, timetable: Timetable, state: MarkState, range: Range): Mark[] {
  const { frame, now } = lane;
  const [from, to] = [Math.max(range.from, frame.from), Math.min(range.to, frame.to)];
  if (from >= to) return [];
  const kind = kindOf(lane, timetable);
  const grain = (frame.to - frame.from) / frame.columns;
  return stretchesOf(timetable, { from, to }, now, grain).map(({ start, end, band }) => ({
    kind,
    state,
    // The part before the range belongs to another mark.
    start: Math.max(start, range.from),
    end: end === undefined ? end : Math.min(end, range.to),
    band,
    note: timetable.name,
  }));
}

const createdAt = ({ schedule }: Lane): number => Date.parse(schedule.metadata.creationTimestamp);
const onward = (from: number): Range => ({ from, to: Number.POSITIVE_INFINITY });

/** Marks for past slots whose outcome is unknown: from `since` or the creation, up to the oldest of `known` or now. */
function unrecorded(lane: Lane, timetable: Timetable, since: string | undefined, known: number[]): Mark[] {
  const to = Math.min(lane.now, ...known);
  const from = instantOf(since) ?? createdAt(lane);
  return timetable.halted ? [] : due(lane, { ...timetable, allowance: undefined }, 'Unrecorded', { from, to });
}

/** What the opt-outs leave of a range. */
function outside({ exemptions = [] }: Timetable, whole: Range): Range[] {
  const cut = (pieces: Range[], { start, end }: Exemption): Range[] =>
    pieces
      .flatMap(({ from, to }) => [
        { from, to: Math.min(to, start) },
        { from: Math.max(from, end), to },
      ])
      .filter(({ from, to }) => from < to);
  return exemptions.reduce(cut, [whole]);
}

/** A window that has no outcome yet. An opt-out or a suspension may have taken its objects away, or be about to. */
function ofActiveWindow(lane: Lane, timetable: Timetable, run: ActiveRun): Mark[] {
  const { now } = lane;
  const mark = (state: MarkState, { from, to }: Range): Mark => {
    return { kind: kindOf(lane, timetable), state, start: from, end: to, note: run.name };
  };
  const [slot, start, end] = [Date.parse(run.scheduledTime), Date.parse(run.startTime), instantOf(run.endTime) ?? now];
  if (run.manual) return [mark('Running', { from: start, to: end })];
  // `startTime` is the time of the latest resumption, so the parts before an opt-out are worked out from the slot.
  const interrupted = outside(timetable, { from: Math.max(slot, createdAt(lane)), to: run.held ? now : start })
    .filter(({ to }) => timetable.exemptions?.some((optOut) => optOut.start === to))
    .map((part) => mark('Ended', part));
  // The status does not say when a suspension began.
  if (run.held && timetable.halted) return [...interrupted, mark('Unrecorded', { from: start, to: now })];
  const running = run.held ? [] : outside(timetable, { from: start, to: end }).slice(0, 1);
  return [...interrupted, ...running.map((part) => mark('Running', part))];
}

function ofRuns(lane: Lane, timetable: Timetable): Mark[] {
  const { schedule, past, now } = lane;
  const { pending = [], active = [], cursor, nextScheduleTime } = runStatus(schedule);
  const kind = kindOf(lane, timetable);
  const isSpan = kind !== 'run';
  const over = past.runs.flatMap(({ state, start, end, several, note }): Mark[] => {
    if (state === 'Missed' || state === 'Skipped') return [{ kind: 'run', state, start, end, band: several, note }];
    if (!isSpan) return [{ kind, state, start, note }];
    // The status has only a window's slot and its end. The creation may have been later, and opt-outs may have
    // interrupted it.
    const closed = end ?? Math.min(timetable.calendar.windowEnd(start) ?? start, now);
    const whole = { from: closed > createdAt(lane) ? Math.max(start, createdAt(lane)) : start, to: closed };
    const parts = outside(timetable, whole);
    return (parts.length > 0 ? parts : [whole]).map(({ from, to }) => ({ kind, state, start: from, end: to, note }));
  });
  const open = [
    ...pending.map(
      (run): Mark => ({ kind: 'run', state: 'Pending', start: Date.parse(run.scheduledTime), note: run.name }),
    ),
    ...active.flatMap((run): Mark[] =>
      isSpan
        ? ofActiveWindow(lane, timetable, run)
        : [{ kind, state: 'Running', start: Date.parse(run.scheduledTime), note: run.name }],
    ),
  ];
  const coming = timetable.halted ? [] : due(lane, timetable, 'Planned', onward(now + 1));
  const known = [
    ...past.runs.flatMap(({ start, isExtra }) => (isExtra ? [] : start)),
    ...[...pending, ...active].flatMap((run) => (run.manual || run.backfill ? [] : Date.parse(run.scheduledTime))),
  ];
  const openUntil = Math.max(now, ...open.map(({ end = now }) => end));
  return [
    ...unrecorded(lane, timetable, cursor?.sinceTime, [...known, instantOf(nextScheduleTime) ?? now]),
    // Slots that have come, and that no controller has acted on.
    ...(nextScheduleTime ? unrecorded(lane, timetable, nextScheduleTime, []) : []),
    ...coming.flatMap((mark) => {
      const isOpenNow = mark.start === now + 1 && mark.end !== undefined && isSpan;
      if (!isOpenNow) return mark;
      return (mark.end as number) > openUntil ? { ...mark, start: openUntil } : [];
    }),
    ...over,
    ...open,
  ];
}

/** When an environment would exist within a range, by its slots from `since` on. */
function wouldExist(lane: Lane, timetables: Timetable[], state: MarkState, range: Range, atFirst: boolean): Mark[] {
  const [from, to] = [Math.max(range.from, lane.frame.from), Math.min(range.to, lane.frame.to)];
  if (from >= to) return [];
  const changes = timetables.filter(({ role }) => role === 'deploy' || role === 'destroy');
  const isDense = (timetable: Timetable): boolean =>
    [...sample(timetable, { from, to }, lane.now, (at) => at + (to - from) / MOST_CHANGES)].filter(
      ({ passed }) => passed,
    ).length >
    MOST_CHANGES / 10;
  if (changes.some(isDense)) {
    return [{ kind: 'deployed', state, start: from, end: to, band: changes.some(({ role }) => role === 'destroy') }];
  }
  const spans = deployed(changes, range.from, from, to, atFirst);
  return Array.from(spans, ({ start, end }) => ({ kind: 'deployed', state, start, end }));
}

function existence(lane: Lane): Mark[] {
  const { schedule, timetables, past, now } = lane;
  if (schedule.spec.template === undefined) return [];
  const { exists = true, phase } = environmentStatus(schedule);
  const acting = timetables.filter(({ halted }) => !halted);
  const before = wouldExist(
    lane,
    timetables,
    'Unrecorded',
    { from: createdAt(lane), to: past.changes[0]?.at ?? now },
    true,
  );
  const after =
    phase === 'Invalid' ? [] : wouldExist(lane, acting, 'Planned', onward(now + 1), exists && !wakeOf(schedule));
  const goesOn =
    past.changes.at(-1)?.exists && after[0]?.start === now + 1 && !after[0].band ? after.shift() : undefined;
  const known = past.changes.flatMap(({ at: start, exists }, index): Mark[] => {
    const end = past.changes[index + 1]?.at;
    const state = end === undefined ? 'Running' : 'Ended';
    return exists ? [{ kind: 'deployed', state, start, end: end ?? goesOn?.end ?? now }] : [];
  });
  return [...before, ...after, ...known];
}

function ofEnvironment(lane: Lane): Mark[] {
  const { schedule, timetables, past, now } = lane;
  const runs = past.runs.map(({ state, start, note }): Mark => ({ kind: 'run', state, start, note }));
  const hasOtherGate = timetables.some(({ role }) => role === 'gate');
  const gates = timetables.filter(
    ({ role, calendar, halted }) =>
      !halted && (hasOtherGate ? role === 'gate' : role === 'deploy' && calendar.scheduleWindow !== undefined),
  );
  const workflows = timetables.filter(({ role }) => role === 'workflows');
  return [
    ...existence(lane),
    ...gates.flatMap((gate) => due(lane, gate, 'Planned', onward(createdAt(lane)))),
    ...workflows.flatMap((timetable) => {
      const { name, halted } = timetable;
      const since = environmentStatus(schedule).schedules?.find((one) => one.name === name)?.countsFrom;
      const known = runs.flatMap(({ note, start }) => (note === name ? start : []));
      return [
        ...unrecorded(lane, timetable, since, known),
        ...(halted ? [] : due(lane, timetable, 'Planned', onward(now + 1))),
      ];
    }),
    ...runs,
  ];
}

/** The days that `excludeDates` and HolidayCalendars leave out. */
function holidays({ frame }: Lane, { schedule, calendar }: Timetable): Mark[] {
  const { zone } = calendar;
  const lists = [
    ...(schedule.excludeDates ? [{ note: 'excludeDates', own: schedule.excludeDates, calendars: [] }] : []),
    ...calendar.holidays.map((one) => ({ note: one.name, own: undefined, calendars: [one] })),
  ];
  return lists.flatMap(({ note, own, calendars }) => {
    const { allowed } = new DayRules({ excludeDates: own } as Timing, zone, '', calendars);
    const marks: Mark[] = [];
    for (let day = zone.dayOf(frame.from); day <= zone.dayOf(frame.to); day++) {
      if (allowed.has(day)) continue;
      const [start, end] = [zone.toInstant(day * DAY), zone.toInstant((day + 1) * DAY)];
      const last = marks.at(-1);
      if (last?.end === start) last.end = end;
      else marks.push({ kind: 'holiday', state: 'Planned', start, end, note });
    }
    return marks;
  });
}

function ofSchedule(lane: Lane): Mark[] {
  const [timetable] = lane.timetables;
  if (isEnvironment(lane.schedule)) return ofEnvironment(lane);
  if (!timetable) return lane.past.runs.map(({ state, start, note }) => ({ kind: 'run', state, start, note }));
  // A ClusterScheduledScaling and a MaintenanceWindow have no history, so their past is drawn from the calendar.
  const isPlanAlone = timetable.role === 'gate' || (timetable.role === 'scaling' && !lane.schedule.metadata.namespace);
  if (!isPlanAlone) return ofRuns(lane, timetable);
  return timetable.halted ? [] : due(lane, timetable, 'Planned', onward(createdAt(lane)));
}

export function marksOf(schedule: Schedule, timetables: Timetable[], past: Past, frame: Frame, now: number): Mark[] {
  const lane = { schedule, timetables, past, frame, now };
  const daysOff = new Map(
    timetables.flatMap((one) => holidays(lane, one)).map((mark) => [`${mark.start} ${mark.end}`, mark]),
  );
  const optOuts = timetables
    .flatMap(({ exemptions = [] }) => exemptions)
    .map(({ name, start, end }): Mark => ({ kind: 'optOut', state: 'Planned', start, end, note: name }));
  return [...daysOff.values(), ...optOuts, ...ofSchedule(lane)].filter(
    ({ start, end = start }) => end >= frame.from && start < frame.to,
  );
}
