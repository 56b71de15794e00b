import { WRONG_ZONE } from './model/calendar.ts';
import type { Random } from './random.ts';
import { iso } from './scenario.ts';

/** Zones with clock changes of an hour, of half an hour and at midnight, each with instants at which they change. */
const ZONES = {
  UTC: ['2028-01-01T00:00Z'],
  'Asia/Kathmandu': ['2028-02-28T18:15Z'],
  'Europe/Berlin': ['2027-03-28T01:00Z', '2027-10-31T01:00Z'],
  'America/New_York': ['2027-03-14T07:00Z', '2027-11-07T06:00Z'],
  'America/Santiago': ['2027-04-04T03:00Z', '2027-09-05T04:00Z'],
  'Australia/Lord_Howe': ['2027-04-03T15:00Z', '2027-10-02T15:30Z'],
};
const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

/** Expressions by their usual period in seconds, each with an `until` that suits it. */
const CRONS = {
  60: [
    ['* * * * *', '*/2 * * * *'],
    ['*/2 * * * *', '1-59/2 * * * *'],
    ['0-20,40-59 * * * *', '*/3 * * * *'],
  ],
  600: [
    ['*/10 * * * *', '5-55/10 * * * *'],
    ['0,15,30,45 0-22 * * *', '10,40 * * * *'],
    ['7-59/8 * * * *', '*/20 * * * *'],
  ],
  3600: [
    ['0 * * * *', '30 * * * *'],
    ['30 0-22 * * *', '0 */2 * * *'],
    ['0,30 0,1,2,3,12,23 * * *', '45 1,2,13 * * *'],
  ],
  43200: [
    ['30 2,14 * * *', '0 7 * * *'],
    ['0 0,19 * * 1-5', '30 1 * * 1-5'],
  ],
};

/** The scale of one scenario. Lengths are drawn around its period, so that slots, ends and faults meet. */
export class Pace {
  readonly random: Random;
  /** In seconds. */
  readonly period: number;
  readonly zone: string;
  /** The time that the steps drawn so far lead to. */
  now: number;

  constructor(random: Random) {
    this.random = random;
    this.period = random.weighted([
      [8, () => 4],
      [8, () => 20],
      [12, () => 60],
      [8, () => 600],
      [3, () => 3600],
      [1, () => 43_200],
    ]);
    this.zone = random.pick(...Object.keys(ZONES));
    this.now = Date.parse(random.pick(...ZONES[this.zone])) - random.int(0, 30 * this.period) * 1000;
  }

  /** Seconds, often a simple share of the period, so that instants coincide. */
  seconds(most = 2): number {
    const { random, period } = this;
    return random.chance(50) ? (period * random.int(1, 2 * most)) / 2 : random.int(1, most * period);
  }

  duration(most = 2): string {
    return `${this.seconds(most)}s`;
  }

  soon(least: number, most: number): string {
    return iso(Math.floor(this.now / 1000 + this.random.int(least * this.period, most * this.period)) * 1000);
  }

  tomorrow(): string {
    return new Date(this.now + 86_400_000).toLocaleDateString('sv', { timeZone: this.zone });
  }

  /** Slots and nothing more. Also returns an `until` for them. */
  slots(): [schedule: Record<string, unknown>, until?: string] {
    const { random, period } = this;
    const timeZone = random.chance(85) ? this.zone : random.pick(...Object.keys(ZONES));
    if (CRONS[period] && random.chance(70)) {
      const [cron, until] = random.pick(...CRONS[period]);
      return [{ cron, timeZone }, until];
    }
    const repeatInterval = `${random.pick(period, period, period / 2, period * 2, period + 1)}s`;
    return [{ repeatInterval, timeZone, startTime: random.maybe(30, () => this.soon(-3, 3)) }];
  }

  stagger(percent: number): object | undefined {
    return this.random.maybe(percent, () => ({ enabled: true, maxInterval: this.duration(3) }));
  }

  schedule(windowed: boolean): Record<string, unknown> {
    const { random, period } = this;
    let [slots, until] = this.slots();
    if (random.chance(8)) slots.scheduleType = 'Immediately';
    else if (random.chance(4)) slots = { scheduleType: 'ImmediatelyOnce' };
    else if (random.chance(5)) slots = { scheduleType: 'Once', startTime: this.soon(-1, 4) };
    const window = until && random.chance(35) ? { until } : { duration: this.duration(random.pick(1, 1, 3)) };
    return {
      ...slots,
      ...(windowed && window),
      scheduleWindow: random.maybe(20, () => this.duration()),
      endTime: random.maybe(6, () => this.soon(5, 60)),
      maxCount: random.maybe(6, () => random.int(1, 40)),
      eligibleDays: random.maybe(period >= 600 ? 25 : 0, () => DAYS.toSpliced(random.pick(0, 0, 1, 6), 1)),
      excludeDates: random.maybe(period >= 600 ? 25 : 0, () => [this.tomorrow()]),
      staggered: this.stagger(12),
    };
  }

  wrongSchedule(): Record<string, unknown> {
    return { cron: '0 0 * * *', duration: '60s', timeZone: WRONG_ZONE };
  }

  optOutOptions(): object {
    const { random } = this;
    return {
      allowOptOut: true,
      maxAllowedTimes: random.maybe(30, () => random.int(1, 3)),
      approval: random.maybe(30, () => ({ required: true })),
    };
  }
}
