import { InvalidArgumentError, Option } from 'commander';
import { EXIT_INVALID } from '../../documents/errors.ts';
import { newId } from '../../operate/actions/action.ts';
import { planRun } from '../../operate/actions/run.ts';
import { hasOutcome } from '../../operate/detail.ts';
import { findSchedule } from '../../operate/names.ts';
import { readSchedule } from '../../operate/reading.ts';
import { isCron } from '../../operate/schedules.ts';
import { waitForDeploy, waitForRun } from '../../operate/waiting.ts';
import { explainRun } from '../../operate/why/present.ts';
import { actionResult } from './session.ts';
import type { Verb } from './verb.ts';

export type Variables = Record<string, string>;

export function variableOption(): Option {
  return new Option(
    '--var <name=value>',
    'a value for a variable that the spec declares; repeat it for more',
  ).argParser((text: string, earlier: Variables = {}): Variables => {
    const [, name, value = ''] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(text) ?? [];
    if (name === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
    if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`${name} is given twice.`);
    return { ...earlier, [name]: value };
  });
}

export const run: Verb<{ var?: Variables; wait?: boolean }> = {
  usage: 'run <name>',
  description: 'Start one run of a CronResource now, or deploy an environment now.',
  shared: ['writes', 'waits'],
  options: [variableOption(), new Option('--wait', 'wait for the outcome, and exit with 1 unless it is a success')],
  help: `
Examples:
  cronresource run nightly
  cronresource run nightly --var mode=full --wait --timeout 2h`,
  async act(session, [name = ''], { var: variables, wait = false }) {
    const { cluster } = session;
    const schedule = await findSchedule(cluster, name, session.namespace, isCron);
    const id = newId();
    const action = planRun(schedule, await readSchedule(cluster, schedule), { id, variables });
    if (!(await session.take([action]))) return session.print(actionResult(action, false));
    if (action.run === undefined) {
      const { ok, message } = await waitForDeploy(
        cluster,
        schedule,
        id,
        wait,
        wait ? session.waitTime : session.answerTime,
      );
      session.print({ ...actionResult(action, true), ok, message }, () => [message]);
      if (!ok) process.exitCode = EXIT_INVALID;
      return;
    }
    let row = await waitForRun(cluster, schedule, action.run, false, session.answerTime);
    const isOpen = (): boolean => !hasOutcome(row);
    if (wait && isOpen()) {
      session.say(explainRun(schedule, row).sentences);
      row = await waitForRun(cluster, schedule, action.run, true, session.waitTime);
    }
    const ok = isOpen() || row.succeeded === true;
    session.print(
      { ...actionResult(action, true), ok, state: row.state, message: row.message },
      () => explainRun(schedule, row).sentences,
    );
    if (!ok) process.exitCode = EXIT_INVALID;
  },
};
