/** What must have happened by now, once no fault is in force. */
import { iso, Violation } from '../scenario.ts';
import { NEVER } from './calendar.ts';
import type { Creations } from './creations.ts';
import { holds, leavesOf } from './opt-outs.ts';
import { hasFinished } from './referee.ts';
import type { Run } from './run-ends.ts';
import { isOnLeave, type Report, type RunMemory } from './run-memory.ts';
import type { RunSpec } from './run-spec.ts';

const HOUR = 3_600_000;

const isLive = (object): boolean => !object.metadata.deletionTimestamp;

const isPending = ({ pending = [] }, slot: number): boolean => pending.some((run) => run.scheduledTime === iso(slot));

function reportOf(slot: number, reports: Report | undefined): Report | undefined {
  let report = reports;
  while (report && !(report.from <= slot && slot <= report.through)) report = report.earlier;
  return report;
}

export class RunLiveness {
  readonly #runs: Run[];
  readonly #byKey: Map<string, Run>;
  readonly #creations: Creations;
  readonly #policies = new Set<string>();
  #checked = -NEVER;
  /** The runs that were unfinished at the last check. */
  #busy: Run[] = [];

  constructor(runs: Run[], byKey: Map<string, Run>, creations: Creations) {
    this.#runs = runs;
    this.#byKey = byKey;
    this.#creations = creations;
  }

  note({ policy }: RunSpec): void {
    this.#policies.add(policy);
  }

  check({ parent: { status }, now, quietSince }, spec: RunSpec, memory: RunMemory): void {
    const fail = (rule: string, detail: string): never => {
      throw new Violation(rule, `${detail} at ${iso(now)}`);
    };
    const ready = status?.conditions.find(({ type }) => type === 'Ready');
    if (!spec.calendar !== (status?.phase === 'Invalid') || (!spec.calendar && ready.status !== 'False'))
      fail('status does not say whether the spec is valid', `${status?.phase} ${ready?.message}`);
    if (!spec.calendar) return;
    const present = this.#runs.filter(({ objects }) => objects.size > 0 && [...objects.values()].some(isLive));
    const state = { status, now, quietSince, spec, memory, present, fail };
    const counted = this.#runs.filter(({ isCounted, isAbsorbed }) => isCounted && !isAbsorbed).length;
    const made = this.#runs.reduce((sum, { repeats = 0 }) => sum + 1 + repeats, 0);
    if (status.runCount < counted || status.runCount > made)
      fail('runs are miscounted', `${status.runCount} of ${counted} to ${made}`);
    if (memory.isHeld && !spec.suspend && !spec.pauses) fail('is held without cause', ready.message);
    this.#checkEnds(state);
    const scheduled = status.runCount - (status.manualRunCount ?? 0);
    if (!memory.isHeld && scheduled < spec.maxCount) {
      this.#checkSlots(state);
      this.#checkWindow(state);
      const next = spec.calendar.next(Math.max(now, memory.reached));
      if (
        status.nextScheduleTime !== (next < NEVER ? iso(next) : undefined) &&
        now > Math.max(quietSince + 10_000, memory.since + memory.echo)
      )
        fail('status names the wrong next slot', `${status.nextScheduleTime}`);
    }
    this.#checked = now;
    const recent = new Set([...present, ...this.#runs.slice(-2)]);
    this.#busy = [...recent].filter(
      (run) => run.lastEnd > now || (present.includes(run) && !run.firstEnd && !run.outcome),
    );
  }

  #checkEnds({ status, now, quietSince, spec, memory, present, fail }): void {
    const { calendar, afterWindow, keeps } = spec;
    const lingers = (run: Run, why: string) => fail('objects outlive their run', `${run.key}: ${why}`);
    const finished = [];
    for (const run of present) {
      const isWindow =
        status.active?.find(({ scheduledTime }) => scheduledTime === iso(run.slot))?.endTime ?? run.firstEnd;
      if (spec.suspend) lingers(run, 'suspended');
      if (now >= calendar.cutoff(Math.max(run.slot, memory.since)))
        lingers(run, 'past the endTime or an ineligible day');
      if (isWindow) {
        if (now >= run.lastEnd + afterWindow) lingers(run, 'its window is closed');
        const isActive = status.active?.some(({ scheduledTime }) => scheduledTime === iso(run.slot));
        if (isActive && !run.isManual && isOnLeave(memory)) lingers(run, 'an opt-out is in force');
        if (isActive && !run.isManual && run.lastEnd <= now) lingers(run, 'it is still called active');
        continue;
      }
      const jobs = [...run.objects.values()].filter(({ kind }) => kind === 'Job');
      const from = Math.max(run.createdAt, quietSince) + 10_000;
      if (run.overAt === undefined && now >= (run.createdAt > quietSince ? run.createdAt : from) + spec.timeout)
        lingers(run, 'timed out');
      const isOpenEnded = !run.hasJobs && spec.timeout === NEVER && run.overAt === undefined;
      if (isOpenEnded && calendar.next(Math.max(run.slot, memory.since + (memory.echo || -1))) <= now)
        lingers(run, 'the next slot was due');
      if (
        !run.outcome ||
        !jobs.every(hasFinished) ||
        jobs.length < spec.roles.filter((role) => role.startsWith('Job')).length
      )
        continue;
      finished.push(run);
      const finish = run.overAt > quietSince ? run.overAt : quietSince + 10_000;
      if (now >= finish + spec.ttl) lingers(run, 'past its ttl');
      const isLast = !status.nextScheduleTime && !memory.isHeld && spec.ttl === NEVER && keeps[run.outcome] === 0;
      if (isLast && now >= finish + HOUR) lingers(run, 'no run follows');
    }
    if (finished.length > keeps.Succeeded + keeps.Failed + 1)
      lingers(finished[0], 'more are kept than retention allows');
  }

  /** Each slot ran, or status says why not. One that came in peace ran on the dot, unless the spec is against it. */
  #checkSlots({ status, now, quietSince, spec, memory, fail }): void {
    const { calendar, policy } = spec;
    for (const slot of calendar.slots(Math.max(this.#checked, memory.since), now)) {
      const run = this.#byKey.get(iso(slot));
      const report = reportOf(slot, memory.reports);
      const isAbsorbed =
        (this.#policies.has('Extend') || slot <= memory.since + 20_000) && slot <= Date.parse(status.lastScheduleTime);
      if (!run && !report && !isAbsorbed && !isPending(status, slot) && !(slot <= memory.since + memory.echo))
        fail('a slot is lost in silence', iso(slot));
      if (slot <= quietSince + 10_000 || this.#checked < quietSince || run?.createdAt === slot || isAbsorbed) continue;
      const isExcused =
        slot <= memory.since + memory.echo ||
        leavesOf(memory.optOuts).some((leave) => holds(leave, slot)) ||
        (policy !== 'Replace' && this.#busy.some((earlier) => this.#blocks(earlier, slot, spec)));
      if (!isExcused) fail('a slot does not start on time', `${iso(slot)} (${report?.outcome ?? 'late'})`);
    }
  }

  #blocks(run: Run, slot: number, { policy, timeout }: RunSpec): boolean {
    if (policy === 'Allow') return this.#busy.length >= 100;
    if (run.lastEnd > slot) return true;
    return run.firstEnd === undefined && !(run.outcome && run.overAt <= slot) && (run.hasJobs || timeout < NEVER);
  }

  #checkWindow({ status, now, spec, memory, fail }): void {
    const open = spec.calendar.openWindow(now);
    if (!open || isOnLeave(memory) || spec.timeout < NEVER) return;
    // A replica whose clock is ahead has closed it, or passed over it.
    if (open.end <= memory.reached || spec.calendar.latest(memory.reached) > open.start) return;
    const isWhole = (run: Run) =>
      run.lastEnd > now &&
      spec.roles.every((role) => run.objects.has(role) || this.#creations.hasFinished(`${run.key} ${role}`));
    if (this.#runs.slice(-100).some((run) => isWhole(run) && (run.objects.size > 0 || run.hasJobs))) return;
    // A run that was no window, or that another run replaced, has used the slot up.
    const last = this.#runs.findLast((run) => run.slot >= open.start || run.lastEnd > open.start);
    const isUsedUp =
      last &&
      (last.firstEnd === undefined ||
        this.#runs.at(-1).isManual ||
        (spec.policy === 'Replace' && last !== this.#runs.at(-1)));
    const report = reportOf(open.start, memory.reports);
    const isRefused =
      report?.outcome === 'Skipped' &&
      !this.#byKey.get(iso(open.start))?.isCounted &&
      status.history.some(({ message }) => message.includes('was unfinished'));
    const isTooLate = spec.lateness < NEVER && !this.#byKey.get(iso(open.start))?.isCounted;
    if (!isUsedUp && !isRefused && !isTooLate)
      fail('an open window has no objects', `${iso(open.start)} to ${iso(open.end)}`);
  }
}
