import { Option } from 'commander';
import { EXIT_INVALID } from '../../documents/errors.ts';
import { newId } from '../../operate/actions/action.ts';
import { planRerun, type RerunTerms, waitForRerun } from '../../operate/actions/rerun.ts';
import { hasOutcome } from '../../operate/detail.ts';
import { findSchedule } from '../../operate/names.ts';
import { readSchedule } from '../../operate/reading.ts';
import { isCron } from '../../operate/schedules.ts';
import { runInWords } from '../../operate/why/present.ts';
import { actionResult } from './session.ts';
import { slotOptions, spanOf } from './times.ts';
import type { Verb } from './verb.ts';

export const rerun: Verb<Omit<RerunTerms, 'id' | 'at'> & { at?: string; wait?: boolean }> = {
  usage: 'rerun <name>',
  description:
    'Run a past slot again, with its own dates and variables. By default, the latest that failed or was missed.',
  shared: ['writes', 'waits'],
  options: [
    ...slotOptions(),
    new Option('--failed', 'every failed slot of the latest backfill').conflicts(['run', 'at']),
    new Option('--all', 'every slot that needs a rerun').conflicts(['run', 'at', 'failed']),
    new Option('--dismiss', 'run nothing, and stop reporting that the slots need a rerun').conflicts('wait'),
    new Option('--wait', 'wait for the outcome, and exit with 1 unless every slot succeeds'),
  ],
  help: `
Examples:
  cronresource rerun nightly --wait
  cronresource rerun nightly --at "2027-03-01 02:30"
  cronresource rerun nightly --failed
  cronresource rerun nightly --all --dismiss`,
  async act(session, [name = ''], { run, at, failed, all, dismiss, wait }) {
    const { cluster, zone } = session;
    const span = at === undefined ? undefined : spanOf(at, zone, cluster.now(), '--at');
    const schedule = await findSchedule(cluster, name, session.namespace, isCron);
    const terms = { id: newId(), run, at: span, failed, all, dismiss };
    const action = planRerun(schedule, await readSchedule(cluster, schedule), terms);
    if (!(await session.take([action]))) return session.print(actionResult(action, false));
    let rows = await waitForRerun(cluster, schedule, action.id, false, session.answerTime);
    if (wait) rows = await waitForRerun(cluster, schedule, action.id, true, session.waitTime);
    const ok = rows.every((row) => !hasOutcome(row) || row.succeeded);
    const outcomes = rows.map(({ name, scheduledTime, state, message }) => ({ name, scheduledTime, state, message }));
    session.print({ ...actionResult(action, true), ok, outcomes }, () => rows.map((row) => runInWords(schedule, row)));
    if (!ok) process.exitCode = EXIT_INVALID;
  },
};
