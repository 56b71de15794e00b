/** Describes in words a CronResource's queue, retries and backfill. */
import type { CronResourceSpec } from '../api/cron-resource.ts';
import type { Retry } from '../controllers/runs/retry.ts';
import type { Inspected } from '../inspect/inspect.ts';
import type { PlannedBackfill } from '../inspect/requests.ts';
import { counted } from '../text/terminal.ts';
import { formatWall } from '../text/wall-clock.ts';
import { formatDuration } from '../time/duration.ts';
import type { Zone } from '../time/zone.ts';

const ENDINGS = { Failed: 'fails', TimedOut: 'times out', Lost: 'is lost' } as const;

function retryInWords(limit: number, retry: Retry): string {
  const outcomes = (['Failed', 'TimedOut', 'Lost'] as const).filter((outcome) => retry.backoffAfter(1, outcome));
  const [first, last] = [1, limit].map((attempt) =>
    formatDuration(retry.backoffAfter(attempt, outcomes[0] ?? 'Failed') ?? 0),
  );
  const ends = outcomes.map((outcome) => ENDINGS[outcome]).join(' or ');
  const wait = first === last ? first : `${first}, doubling up to ${last}`;
  return `A run that ${ends} gets up to ${counted(limit, 'more attempt')}, after a wait of ${wait}.`;
}

function backfillInWords({ id, total, from, to, maxParallel, variables = {} }: PlannedBackfill, zone: Zone): string {
  const names = Object.keys(variables).join(', ');
  const range = `from ${formatWall(from, zone)} to ${formatWall(to, zone)}`;
  return `The backfill ${id} runs ${counted(total, 'slot')} ${range}, ${maxParallel} at a time${names && `, with its own ${names}`}.`;
}

export function pipelineInWords({ object, rules, backfill, timetables }: Inspected): (string | false | undefined)[] {
  const { concurrencyPolicy, maxQueued = 1, retry, paused } = object.spec as CronResourceSpec;
  const zone = timetables[0]?.calendar.zone;
  return [
    concurrencyPolicy === 'Queue' && `Up to ${counted(maxQueued, 'slot')} may wait; past that, the oldest is skipped.`,
    retry && retry.limit > 0 && rules?.retry && retryInWords(retry.limit, rules.retry),
    paused && 'It is paused: slots are skipped, but run-now and a backfill still run.',
    backfill && zone && backfillInWords(backfill, zone),
  ];
}
