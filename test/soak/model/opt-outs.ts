import { type Calendar, lengthOf } from './calendar.ts';
import { toSecond } from './referee.ts';

export interface Leave {
  scheduleName?: string;
  /** Undefined while it does not count. */
  start?: number;
  end: number;
  /** The latest time that any replica has told for it. */
  reached: number;
}

export interface OptOuts {
  byUid: Map<string, Leave>;
  /** The schedule of each opt-out that has counted, by UID. */
  used: Map<string, string | undefined>;
}

export const NO_OPT_OUTS: OptOuts = { byUid: new Map(), used: new Map() };

function covers(calendar: Calendar, start: number, end: number): boolean {
  return start < end && (calendar.openWindow(start) !== undefined || calendar.next(start - 1) < end);
}

/** Which opt-outs count, given those that did. `targetOf` gives a schedule's `calendar` and `options`. */
export function reviewOptOuts(earlier: OptOuts, related, targetOf, clock: number): OptOuts {
  const requests = related.filter(({ kind }) => kind === 'ScheduleOptOut');
  if (requests.length === 0 && earlier.byUid.size === 0) return earlier;
  const { byUid, used } = { byUid: new Map<string, Leave>(), used: new Map(earlier.used) };
  // Of those made in one second, the first by name has the first claim on a quota.
  const place = ({ metadata }) => `${metadata.creationTimestamp} ${metadata.name}`;
  for (const { metadata, spec, status } of requests.sort((a, b) => (place(a) < place(b) ? -1 : 1))) {
    const { scheduleName } = spec;
    const before = earlier.byUid.get(metadata.uid);
    const { calendar, options } = targetOf(scheduleName) ?? {};
    const createdAt = Date.parse(metadata.creationTimestamp);
    const asked = spec.startTime ? Date.parse(spec.startTime) : createdAt;
    const end = asked + lengthOf(spec.duration);
    const reached = before?.start === undefined ? clock : Math.max(clock, before.reached);
    let start = options || reached >= end ? before?.start : undefined;
    if (start === undefined && options && (!options.approval || status?.approval.approved)) {
      const from = Math.max(asked, createdAt, before || options.approval ? toSecond(clock) : 0);
      const uses = [...used.values()].filter((name) => name === scheduleName).length;
      const hasRoom = used.has(metadata.uid) || uses < (options.maxAllowedTimes ?? uses + 1);
      if (hasRoom && covers(calendar, from, end)) start = from;
    }
    if (start !== undefined) used.set(metadata.uid, scheduleName);
    byUid.set(metadata.uid, { scheduleName, start, end, reached });
  }
  return { byUid, used };
}

export function leavesOf({ byUid }: OptOuts, scheduleName?: string): Leave[] {
  return [...byUid.values()].filter((leave) => leave.start !== undefined && leave.scheduleName === scheduleName);
}

export const holds = ({ start, end }: Leave, time: number): boolean => start <= time && time < end;
export const isInForce = (leave: Leave): boolean => holds(leave, leave.reached);
