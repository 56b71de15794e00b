/** The small worlds. Times are seconds after midnight, and each spec's timetable is written out beside it. */
import { staggerOffset } from '../../src/time/stagger.ts';

export const NAME = 's';
export const NAMESPACE = 'shop';
export const MIDNIGHT = Date.parse('2027-03-01T00:00:00Z');
export const NEVER = Number.MAX_SAFE_INTEGER;
const JOB = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  spec: { template: { spec: { containers: [{ name: 'a', image: 'b' }] } } },
};
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

/** A form of a schedule. `slots` are [start, end], with no end for a plain run; `offset` is the stagger in them. */
export interface Timetable {
  schedule: object;
  slots: number[][];
  offset?: number;
  holidays?: string[];
}

export interface Case {
  name: string;
  kind: string;
  spec: Record<string, unknown>;
  /** The schedule, and what an edit may make of it. */
  timetables: Timetable[];
  annotations?: Record<string, string>;
  /** Faults and choices end a step after the last slot. */
  lastChoice: number;
  /** Whether a Job may fail. */
  fails?: boolean;
}

/** A stagger that delays this parent by 30 s, which is one step of the clock. */
function staggerOf(kind: string) {
  for (let seconds = 31; ; seconds++) {
    const staggered = { maxInterval: `${seconds}s` };
    if (staggerOffset(staggered, [kind, NAMESPACE, NAME], '') === 30_000) return staggered;
  }
}

/** The cases with so many slots, a minute apart, for a search with so many faults. */
export function casesOf(count: number, faults = 1): Case[] {
  const starts = Array.from({ length: count }, (_, index) => 60 * (index + 1));
  const [cron, lastChoice] = [`1-${count} 0 * * *`, 60 * count + 30];

  function timetables(kind: string, length?: number, more = {}): Timetable[] {
    const form = (seconds: number | undefined, offset = 0, others = {}): Timetable => ({
      schedule: { cron: cron, duration: seconds && `${seconds}s`, ...more, ...others },
      slots: starts.map((slot) => (seconds ? [slot + offset, slot + offset + seconds] : [slot + offset])),
      offset,
    });
    return [
      form(length),
      form(length, 30, { staggered: staggerOf(kind) }),
      length ? form(length + 30) : form(length, 0, { scheduleWindow: '1h' }),
    ];
  }

  const plain = (name: string, spec, more = {}, schedule = {}): Case => ({
    name,
    kind: 'CronResource',
    lastChoice,
    spec: { template: { state: JOB }, ...spec },
    timetables: timetables('CronResource', undefined, schedule),
    ...more,
  });

  const windowed = (concurrencyPolicy: string, length: number, resources = [JOB, CONFIG_MAP]): Case => ({
    name: `${concurrencyPolicy}, windows of ${length}s${resources.length > 1 ? '' : ' without a Job'}`,
    kind: 'CronResource',
    lastChoice,
    spec: { template: { resources }, concurrencyPolicy },
    timetables: timetables('CronResource', length),
  });

  const yesterday = lastChoice - 86_400;
  const working = { cron: cron, duration: '30s', excludeCalendars: ['holidays'] };
  const BACKFILL = { id: 'b', from: '2027-02-28T00:01', to: '2027-02-28T00:02' };
  const backfilling = (maxParallel: number) => ({
    annotations: { 'cronresource.io/backfill': JSON.stringify({ ...BACKFILL, maxParallel }) },
    // Its own slots multiply the states, so a search with several faults ends them before the last scheduled one.
    lastChoice: faults > 1 ? lastChoice - 60 : lastChoice,
  });

  return [
    ...['Forbid', 'Replace', 'Allow', 'Queue'].map((concurrencyPolicy) =>
      plain(concurrencyPolicy, { concurrencyPolicy }),
    ),
    plain('Forbid, with a timeout of one period', { completionCriteria: { timeout: '60s' } }),
    plain(
      'Forbid, with a Job and a ConfigMap',
      { template: { resources: [JOB, CONFIG_MAP] } },
      {},
      { scheduleWindow: '45s' },
    ),
    plain('Forbid, catching up', {}, {}, { catchUp: 'All', scheduleWindow: '10m' }),
    plain('Forbid, with a retry', { retry: { limit: 1, backoff: '30s' } }, { fails: true }),
    plain('Forbid, with a backfill', {}, backfilling(1)),
    plain('Replace, with a backfill of two at a time', { concurrencyPolicy: 'Replace' }, backfilling(2)),
    ...['Forbid', 'Replace', 'Allow', 'Extend'].map((policy) => windowed(policy, 90)),
    windowed('Forbid', 30),
    windowed('Forbid', 60, [CONFIG_MAP]),
    {
      name: 'Outside, with a holiday calendar',
      kind: 'ScheduledScaling',
      lastChoice,
      spec: { when: 'Outside', replicas: 0, targetRefs: [{ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' }] },
      timetables: [
        {
          schedule: working,
          holidays: ['12-25'],
          slots: [yesterday, ...starts.map((slot) => slot + 30)].map((start) => [
            start,
            start === lastChoice ? 86_460 : Math.max(60, start + 30),
          ]),
        },
        { schedule: working, holidays: ['12-25', '03-01'], slots: [[yesterday, 86_460]] },
      ],
    },
  ];
}
