import { Option } from 'commander';
import { LIMITS } from '../../api/limits.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { newId } from '../../operate/actions/action.ts';
import {
  type BackfillAction,
  type BackfillProgress,
  planBackfill,
  planCancellation,
  requireCron,
  waitForBackfill,
} from '../../operate/actions/backfill.ts';
import { OperateError } from '../../operate/errors.ts';
import { findSchedule } from '../../operate/names.ts';
import { readSchedule } from '../../operate/reading.ts';
import { commandFor, isCron, runStatus, type Schedule, titleOf } from '../../operate/schedules.ts';
import { backfillInWords } from '../../operate/why/present.ts';
import { parseZone } from '../../time/zone.ts';
import { countUpTo } from '../tool-options.ts';
import { type Variables, variableOption } from './run.ts';
import { actionResult, type Session } from './session.ts';
import { inZone } from './times.ts';
import type { Verb } from './verb.ts';

interface Options {
  from?: string;
  to?: string;
  var?: Variables;
  maxParallel?: number;
  cancel?: boolean;
}

const BAR_WIDTH = 30;
const MAX_LISTED_SLOTS = 20;

function progressBar({ total = 0, succeeded = 0, failed = 0 }: BackfillProgress): string {
  const done = succeeded + failed;
  const bar = '#'
    .repeat(Math.min(BAR_WIDTH, Math.floor((BAR_WIDTH * done) / Math.max(1, total))))
    .padEnd(BAR_WIDTH, '-');
  return `[${bar}] ${done}/${total}${failed > 0 ? `, ${failed} failed` : ''}`;
}

/** Adds the slots to the action's notes, in the schedule's zone. A long list is shortened unless `all` is set. */
function withSlots(action: BackfillAction, all: boolean): BackfillAction {
  const { slots, timeZone, notes } = action;
  if (!slots) return action;
  const lines = slots.map((slot) => `  ${inZone(slot, parseZone(timeZone, 'timeZone'))}`);
  const some =
    all || lines.length <= MAX_LISTED_SLOTS
      ? lines
      : lines.toSpliced(
          MAX_LISTED_SLOTS / 2,
          lines.length - MAX_LISTED_SLOTS,
          `  ... ${lines.length - MAX_LISTED_SLOTS} more`,
        );
  return { ...action, notes: [...notes, `In ${timeZone}:`, ...some] };
}

/**
 * Shows the progress until the backfill ends. A terminal gets one bar that is redrawn, and a log one line per change.
 */
async function follow(session: Session, schedule: Schedule, id: string | undefined): Promise<BackfillProgress> {
  const { isTTY } = process.stderr;
  let drawn = '';
  try {
    return await waitForBackfill(session.cluster, schedule, id, session.waitTime, (progress) => {
      const bar = progressBar(progress);
      if (bar !== drawn) process.stderr.write(isTTY ? `\r${bar}` : `${bar}\n`);
      drawn = bar;
      return progress.phase !== 'Running';
    });
  } finally {
    if (isTTY && drawn) process.stderr.write('\n');
  }
}

async function report(session: Session, schedule: Schedule, first: BackfillProgress, more: object): Promise<void> {
  const { wait } = session.options;
  const backfill = wait && first.phase === 'Running' ? await follow(session, schedule, first.id) : first;
  const advice = backfill.failed
    ? [`Run the failed slots again with ${commandFor('rerun', schedule, '--failed')}.`]
    : [];
  session.print({ ...more, backfill }, () => [backfillInWords(backfill), ...advice]);
  const hasFailed = wait && (backfill.phase !== 'Completed' || backfill.failed);
  if (hasFailed || backfill.phase === 'Refused') process.exitCode = EXIT_INVALID;
}

export const backfill: Verb<Options> = {
  usage: 'backfill <name>',
  description: 'Run the slots of a past range once more. Without a range, show the latest backfill.',
  shared: ['writes', 'waits'],
  options: [
    new Option('--from <time>', "the start, in the schedule's zone unless it has an offset"),
    new Option('--to <time>', 'the end, inclusive; a date without a time includes that whole day'),
    variableOption(),
    new Option('--max-parallel <number>', 'how many slots may run at once (default: 1)').argParser(
      countUpTo(LIMITS.parallelBackfill),
    ),
    new Option('--wait', 'show the progress, and exit with 1 unless every slot succeeds'),
    new Option('--cancel', 'start no more slots of the backfill under way').conflicts([
      'from',
      'to',
      'var',
      'maxParallel',
      'wait',
    ]),
  ],
  help: `
Examples:
  cronresource backfill nightly --from 2027-03-01 --to 2027-03-07 --dry-run
  cronresource backfill nightly --from 2027-03-01 --to 2027-03-07 --max-parallel 2 --wait
  cronresource backfill nightly --cancel`,
  async act(session, [name = ''], { from, to, var: variables, maxParallel, cancel }) {
    const { cluster } = session;
    const isNew = [from, to, variables, maxParallel].some((option) => option !== undefined);
    if (isNew && (from === undefined || to === undefined)) throw new UsageError('give both --from and --to');
    const schedule = await findSchedule(cluster, name, session.namespace, isCron);
    requireCron(schedule);
    if (cancel) {
      const action = planCancellation(schedule);
      return session.print(actionResult(action, await session.take([action])));
    }
    if (from === undefined || to === undefined) {
      const latest = runStatus(schedule).backfill;
      if (!latest) throw new OperateError('NotFound', `${titleOf(schedule)} has had no backfill; give --from and --to`);
      return report(session, schedule, latest, {});
    }
    const action = planBackfill(schedule, await readSchedule(cluster, schedule), {
      id: newId(),
      from,
      to,
      variables,
      maxParallel,
    });
    if (!(await session.take([withSlots(action, Boolean(session.options.dryRun))])))
      return session.print(actionResult(action, false));
    const first = await waitForBackfill(cluster, schedule, action.id, session.answerTime, () => true);
    await report(session, schedule, first, actionResult(action, true));
  },
};
