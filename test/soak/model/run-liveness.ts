/** What must have happened by now, once no fault is in force. */
import { iso, Violation } from '../scenario.ts';
import { NEVER } from './calendar.ts';
import type { Creations } from './creations.ts';
import { holds, isInForce, leavesOf } from './opt-outs.ts';
import { hasFinished } from './referee.ts';
import { GRACE, isLive, isWindow, type Run, type View } from './run-record.ts';

const HOUR = 3_600_000;
/** After a fault or a user's act, a request or a missing object is waited for, by a clock that may be ahead. */
const SETTLING = GRACE + 10_000;

export class RunLiveness {
  readonly #creations: Creations;
  /** The slots that a stored status has said did not run, since the last rest. */
  #reports: { from: number; through: number; isRefusal: boolean }[] = [];
  #checked = -NEVER;
  #wasBusy = false;
  /** Whether a slot may have gone to a window that was open already. */
  mayAbsorb = false;

  constructor(creations: Creations) {
    this.#creations = creations;
  }

  /** Takes in a status that was stored, and the one that it was made from. */
  note(status, { status: before, spec, time }: View): void {
    const isOld = (entry) => before?.history?.some((old) => JSON.stringify(old) === JSON.stringify(entry));
    const news = status.history === before?.history ? [] : (status.history ?? []).filter((entry) => !isOld(entry));
    for (const { name, outcome, scheduledTime, throughTime = scheduledTime, refused } of news) {
      if (/-now-|-b\w{6}/.test(name) || (outcome !== 'Missed' && outcome !== 'Skipped')) continue;
      this.#reports.push({ from: Date.parse(scheduledTime), through: Date.parse(throughTime), isRefusal: refused });
    }
    // The exceptions: more happened in one sync than the history holds, or no schedule could say which slots went by.
    if (news.length === 10 || (!spec.calendar && status.lastScheduleTime !== before?.lastScheduleTime)) {
      this.#reports.push({ from: -NEVER, through: time, isRefusal: false });
    }
  }

  check(status, now: number, quietSince: number, view: View): void {
    const { spec, runs } = view;
    const fail = (rule: string, detail: string): never => {
      throw new Violation(rule, `${detail} at ${iso(now)}`);
    };
    const live = runs.filter(({ objects }) => objects.size > 0 && [...objects.values()].some(isLive));
    const present = live.filter(({ isWild }) => !isWild);
    const isSettled = now > quietSince + SETTLING;
    const state = { ...view, status, now, quietSince, isSettled, present, fail };
    const isHeld = status.phase === 'Suspended' || status.phase === 'Paused';
    if (isHeld && !spec.suspend && !spec.paused && !spec.pauses) fail('is held without cause', status.phase);
    this.#checkEnds(state);
    const isBusy = (run: Run): boolean => (isWindow(run) ? run.latestEnd > now : !run.outcome);
    const hasRoom = status.runCount - (status.manualRunCount ?? 0) < spec.maxCount;
    if (hasRoom) this.#checkSlots(state, isHeld);
    if (hasRoom && !isHeld && isSettled) {
      this.#checkWindow(state);
      const next = spec.calendar.next(Math.max(now, Date.parse(status.cursor.slotTime) || 0));
      if (status.nextScheduleTime !== (next < NEVER ? iso(next) : undefined))
        fail('status names the wrong next slot', `${status.nextScheduleTime}`);
    }
    const waiting = status.pending?.filter(({ dueTime }) => !(Date.parse(dueTime) > now)) ?? [];
    const hasWork = waiting.length > 0 || status.backfill?.phase === 'Running';
    if (
      hasWork &&
      isSettled &&
      status.phase !== 'Suspended' &&
      !status.active &&
      waiting.length === (status.pending?.length ?? 0)
    ) {
      fail('waits without cause', waiting[0]?.name ?? 'the backfill');
    }
    this.#wasBusy =
      status.pending !== undefined || live.some(isBusy) || runs.slice(-2).some((run) => run.latestEnd > now);
    if (!status.cursor.behind && !status.pending) this.#checked = now;
    this.#reports = this.#reports.filter(
      ({ through }, index, all) => through >= this.#checked || index >= all.length - 20,
    );
  }

  #checkEnds({ status, now, quietSince, spec, optOuts, present, fail }): void {
    const { calendar, afterWindow, keeps } = spec;
    const lingers = (run: Run, why: string) => fail('objects outlive their run', `${run.name}: ${why}`);
    const since = Date.parse(status.cursor.sinceTime);
    const finished = [];
    for (const run of present) {
      const active = status.active?.find(({ name }) => name === run.name);
      const cutoff = run.origin === 'backfill' ? calendar.endTime : calendar.cutoff(Math.max(run.slot, since));
      if (spec.suspend) lingers(run, 'suspended');
      if (now >= cutoff) lingers(run, 'past the endTime or an ineligible day');
      const finish = Math.max(run.overAt, quietSince + 10_000);
      // A window that was not whole in time has failed, and `failedRuns` counts it like any other.
      const hasFailed = status.retained?.some(({ name, outcome }) => name === run.name && outcome === 'Failed');
      if (run.madeEnd !== undefined && run.overAt !== undefined && hasFailed && keeps.Failed > 0) {
        finished.push(run);
        if (now >= finish + spec.ttl) lingers(run, 'past its ttl');
        continue;
      }
      if (run.madeEnd !== undefined || active?.endTime) {
        if (now >= run.latestEnd + (active ? 0 : afterWindow)) lingers(run, 'its window is closed');
        if (active && !active.manual && leavesOf(optOuts).some(isInForce)) lingers(run, 'an opt-out is in force');
        continue;
      }
      const from =
        run.createdAt > quietSince + SETTLING ? run.createdAt : Math.max(run.createdAt, quietSince) + SETTLING;
      if (active && now >= from + spec.timeout) lingers(run, 'timed out');
      const isOpenEnded = active && !run.hasJobs && spec.timeout === NEVER && run.overAt === undefined;
      if (isOpenEnded && calendar.next(Math.max(run.slot, since - 1)) <= now) lingers(run, 'the next slot was due');
      const jobs = [...run.objects.values()].filter(({ kind }) => kind === 'Job');
      if (!run.outcome || !jobs.every(hasFinished) || jobs.length < spec.jobs || isWindow(run)) continue;
      finished.push(run);
      if (now >= finish + spec.ttl) lingers(run, 'past its ttl');
      const isLast = status.phase === 'Completed' && spec.ttl === NEVER && keeps[run.outcome] === 0;
      if (isLast && now >= finish + HOUR) lingers(run, 'no run follows');
    }
    if (finished.length > keeps.Succeeded + keeps.Failed + 1)
      lingers(finished[0], 'more are kept than retention allows');
  }

  /** Each slot ran, waits, or has an entry. One that came in peace ran on the dot, unless the spec is against it. */
  #checkSlots({ status, now, quietSince, spec, optOuts, runs, fail }, isHeld: boolean): void {
    const { calendar, policy } = spec;
    const { sinceTime, slotTime, behind } = status.cursor;
    const since = Date.parse(sinceTime);
    for (const slot of calendar.slots(Math.max(this.#checked, since), behind ? Date.parse(slotTime) : now)) {
      // The stagger may have changed since it ran.
      const run = runs.findLast(
        ({ nominal, origin, attempt }) => nominal === slot - calendar.delay && origin === 'slot' && attempt === 1,
      );
      const isReported = this.#reports.some(({ from, through }) => from <= slot && slot <= through);
      const isAbsorbed = this.mayAbsorb && slot <= Date.parse(status.cursor.startedTime ?? status.lastScheduleTime);
      const isPending = status.pending?.some(({ scheduledTime }) => scheduledTime === iso(slot));
      // Before its stagger it came before the edit, and the old schedule had got further.
      const wasPassed = slot - calendar.delay <= since;
      if (!run && !isReported && !isAbsorbed && !isPending && !wasPassed) fail('a slot is lost in silence', iso(slot));
      const isInPeace =
        slot > quietSince + SETTLING && slot > now - 1 - (now - this.#checked) && this.#checked >= quietSince;
      const mayWait =
        this.#wasBusy && (policy === 'Forbid' || policy === 'Extend' || spec.mayQueue || status.active?.length >= 100);
      const isExcused =
        isHeld || isAbsorbed || wasPassed || mayWait || leavesOf(optOuts).some((leave) => holds(leave, slot));
      if (isInPeace && !isExcused && !spec.mayQueue && run?.createdAt !== slot)
        fail('a slot does not start on time', iso(slot));
    }
  }

  #checkWindow({ status, now, spec, optOuts, runs, fail }): void {
    const open = spec.calendar.openWindow(now);
    const waitsForBackfill = status.pending?.some(({ delayedBy }) => delayedBy) && status.active;
    if (!open || waitsForBackfill || leavesOf(optOuts).some(isInForce) || spec.timeout < NEVER) return;
    const isWhole = (run: Run) =>
      run.latestEnd > now &&
      spec.roles.every((role) => run.objects.has(role) || this.#creations.hasFinished(`${run.name} ${role}`));
    if (runs.slice(-100).some((run) => isWhole(run) && (run.objects.size > 0 || run.hasJobs))) return;
    const { refusedTime, startedTime = status.lastScheduleTime, lastWindow } = status.cursor;
    const isRefused = open.start <= Date.parse(refusedTime) && status.counts.skipped > 0;
    const isTooLate = now > open.start + spec.lateness;
    // A run that was no window, that was recovered without its Jobs, or that another replaced, has used the slot up.
    const last = runs.findLast(({ origin }) => origin === 'slot');
    const mayHaveEnded =
      last?.madeEnd === undefined || last.isPartial || last !== runs.at(-1) || last.isWild || last.overAt;
    const isUsedUp = open.start <= Date.parse(startedTime) && !lastWindow && mayHaveEnded;
    if (!isRefused && !isTooLate && !isUsedUp)
      fail('an open window has no objects', `${iso(open.start)} to ${iso(open.end)}`);
  }
}
