/**
 * When kube-green sleeps. It waits for `sleepAt`, then for `wakeUpAt`, and while it waits for one it ignores the other.
 */
import { quote, SpecError, someOf } from '../../api/problems.ts';
import { parseCron } from '../../time/cron.ts';
import { timeOf } from '../../time/instants.ts';
import { parseZone } from '../../time/zone.ts';
import { type ImportContext, warnOfClockChanges } from './conversion.ts';
import { type Timing, timingsOf } from './scalings.ts';
import {
  eachMinute,
  formatMinute,
  intervalsOf,
  inWeek,
  minutesOf,
  minutesUntil,
  schedulesOf,
  slotsInWeek,
  WEEK_MINUTES,
  type Week,
  windowsBetween,
} from './week.ts';

interface SleepTimes {
  weekdays: string | number;
  sleepAt: string;
  wakeUpAt?: string;
  timeZone?: string;
}

/** After each operation, kube-green looks for the next from a minute later: its `--sleep-delta`. */
const nextAfter = (slots: Week, at: number): number => at + 1 + minutesUntil(slots, true, at + 1);

/** The week that kube-green settles into. Throws a SpecError if that depends on when it started. */
function asleepIn(sleeps: Week, wakes: Week): Week {
  const nextSleep = (at: number): number => nextAfter(sleeps, nextAfter(wakes, at));
  const refusal = new SpecError(
    'spec.wakeUpAt',
    'means the same as sleepAt or comes within a minute of it, so that the nights of kube-green depend on when it started',
  );
  const met = new Set<number>();
  let round: number | undefined;
  for (const first of minutesOf(sleeps)) {
    const path = new Set<number>();
    let at = first;
    for (; !met.has(at); at = inWeek(nextSleep(at))) {
      met.add(at);
      path.add(at);
    }
    if (!path.has(at)) continue;
    if (round !== undefined) throw refusal;
    round = at;
  }
  const asleep = eachMinute(() => false);
  const start = round as number;
  let at = start;
  for (; at < start + WEEK_MINUTES; at = nextSleep(at)) {
    for (let minute = nextAfter(wakes, at) - 1; minute >= at; minute--) asleep[inWeek(minute)] = true;
  }
  if (at !== start + WEEK_MINUTES) throw refusal;
  return asleep;
}

/** The minutes by which the two schedules of `withoutWaking` overlap, so that a late start leaves no gap. */
const OVERLAP = 5;

/**
 * A SleepInfo without `wakeUpAt` never wakes, and at each `sleepAt` scales down again what was scaled up by hand. One
 * schedule cannot do both: its override restores the targets when it ends, and with `onChange: Yield` accepts a manual
 * change until it ends. So two overlapping schedules alternate: one covers a few minutes from each `sleepAt`, and the
 * other the time in between.
 */
function withoutWaking(sleeps: Week, timeZone: string, startTime: string | undefined): Timing[] {
  const slots = minutesOf(sleeps);
  const step = Math.min(OVERLAP, ...slots.map((at) => Math.floor(minutesUntil(sleeps, true, at) / 4)));
  if (step === 0) throw new SpecError('spec.sleepAt', 'without wakeUpAt, its times must be four minutes apart or more');
  const isWithin = (at: number, from: number, to: number): boolean =>
    Array.from({ length: to - from }, (_, minute) => sleeps[inWeek(at - from - minute)]).includes(true);
  return [eachMinute((at) => isWithin(at, 0, 3 * step)), eachMinute((at) => !isWithin(at, step, 2 * step))]
    .flatMap((week) => schedulesOf(week, timeZone))
    .map((schedule) => ({ schedule: { ...schedule, startTime } }));
}

/** Throws a SpecError. */
export function sleepTimings(spec: SleepTimes, context: ImportContext): (Timing & { onChange?: 'Yield' })[] {
  const { warn, now } = context;
  const timeZone = spec.timeZone || 'UTC';
  const zone = parseZone(timeZone, 'spec.timeZone');
  const read = (time: string, field: string): [cron: string, slots: Week] => {
    const [, hour, minute] = /^([\d*?,/-]+):([\d*?,/-]+)$/.exec(time.trim()) ?? [];
    if (!hour) throw new SpecError(field, `${quote(time)} is not a time of the form 20:00`);
    const cron = `${minute} ${hour} * * ${spec.weekdays}`.replace(/\b0(?=\d)/g, '');
    warnOfClockChanges(cron, zone, field, context);
    const slots = slotsInWeek(cron, field);
    if (!slots) throw new SpecError('spec.weekdays', `kube-green does not know ${quote(spec.weekdays)}`);
    return [cron, slots];
  };
  const [cron, sleeps] = read(spec.sleepAt, 'spec.sleepAt');
  if (!spec.wakeUpAt) {
    warn(
      'spec.wakeUpAt',
      'not set, so a pair of schedules keeps the workloads scaled down from the next sleepAt on. A workload that is scaled up by hand runs until the following sleepAt. Unlike under kube-green, a new workload is scaled down at once, and deleting the pair wakes all',
    );
    const startTime = timeOf(parseCron(cron, '').in(zone).next(now));
    return withoutWaking(sleeps, timeZone, startTime).map((timing) => ({ ...timing, onChange: 'Yield' }));
  }
  const [until, wakes] = read(spec.wakeUpAt, 'spec.wakeUpAt');
  const asleep = asleepIn(sleeps, wakes);
  const meant = windowsBetween(sleeps, wakes);
  const passedOver = intervalsOf(eachMinute((at) => asleep[at] !== meant[at])).map(([at]) => formatMinute(at));
  if (passedOver.length === 0) return [{ schedule: { cron, until, timeZone } }];
  warn(
    'spec.sleepAt',
    `kube-green skips a sleepAt or wakeUpAt that comes at the same minute as the other or one minute later (${someOf(passedOver)}), so the imported schedule lists only the times that kube-green acts on`,
  );
  return timingsOf(asleep, timeZone);
}
