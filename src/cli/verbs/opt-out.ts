import { Option } from 'commander';
import type { OptOutStatus } from '../../api/opt-out.ts';
import { EXIT_INVALID } from '../../documents/errors.ts';
import type { Action } from '../../operate/actions/action.ts';
import { newId } from '../../operate/actions/action.ts';
import { planSkip, planWake, sleepsWithin } from '../../operate/actions/opt-out.ts';
import { despite } from '../../operate/errors.ts';
import { leftAsleep } from '../../operate/left-asleep.ts';
import { findSchedule } from '../../operate/names.ts';
import { readOptOuts, readOverview, readSchedule } from '../../operate/reading.ts';
import { isCron, type Schedule } from '../../operate/schedules.ts';
import { View } from '../../operate/view.ts';
import { counts, rulingLine, waitForOptOuts, waitForRuling } from '../../operate/waiting.ts';
import { parseDuration } from '../../time/duration.ts';
import { countUpTo } from '../tool-options.ts';
import { actionResult, type Session } from './session.ts';
import { EXIT_CODES, type Verb } from './verb.ts';

interface Request {
  schedule: Schedule;
  action: Action;
}

async function answersTo(session: Session, { schedule, action }: Request): Promise<OptOutStatus[]> {
  const rulings = await waitForOptOuts(session.cluster, schedule, action, session.answerTime);
  const approve = (name: string): string => `\`cronresource approve ${name} -n ${schedule.metadata.namespace}\``;
  session.say(
    rulings.map((one) =>
      one.state === 'Pending' ? `Opt-out ${one.name} waits for approval: ${approve(one.name)}` : rulingLine(one),
    ),
  );
  return rulings;
}

/**
 * Creates the opt-outs and prints the controller's answers. If one is refused and another is pending, the exit code is
 * that of the refusal.
 */
async function request(session: Session, requests: Request[]): Promise<void> {
  const performed = await session.take(requests.map(({ action }) => action));
  const results = [];
  for (const one of requests) results.push({ ...one, optOuts: performed ? await answersTo(session, one) : [] });
  for (const { schedule, optOuts } of session.options.wait ? results : []) {
    for (const [index, { name, uid, state }] of optOuts.entries()) {
      if (state !== 'Pending') continue;
      optOuts[index] = await waitForRuling(
        session.cluster,
        schedule,
        { name, uid },
        session.waitTime,
        (ruling) => ruling.state !== 'Pending',
      );
      session.say([rulingLine(optOuts[index])]);
    }
  }
  session.print({ actions: results.map(({ action, optOuts }) => ({ ...actionResult(action, performed), optOuts })) });
  const open = results.flatMap(({ optOuts }) => optOuts).filter((ruling) => !counts(ruling));
  if (open.some(({ state }) => state !== 'Pending')) process.exitCode = EXIT_INVALID;
  else if (open.length > 0) process.exitCode ??= EXIT_CODES.Unanswered;
}

const sharedOptions = (): Option[] => [
  new Option('--reason <text>', 'the reason, which the approver sees'),
  new Option('--wait', 'wait for the approval too, where one is needed'),
];

export const wake: Verb<{ for: string; reason?: string }> = {
  usage: 'wake [name]',
  description: 'Wake sleeping workloads for a while. Without a name, it applies to every schedule of the namespace.',
  shared: ['selects', 'writes', 'waits'],
  options: [new Option('--for <duration>', 'how long to stay awake').default('2h'), ...sharedOptions()],
  help: `
Examples:
  cronresource wake -n shop-dev --for 2h
  cronresource wake office-hours --for 30m --reason "a demo" --wait`,
  async act(session, [name], options) {
    const { cluster } = session;
    const milliseconds = parseDuration(options.for, '--for');
    const terms = { id: newId(), milliseconds, reason: options.reason, requester: await cluster.user() };
    if (name !== undefined) {
      session.requireNoSelection();
      const schedule = await findSchedule(cluster, name, session.namespace, (one) => !isCron(one));
      const action = planWake(schedule, await readSchedule(cluster, schedule), terms);
      return request(session, [{ schedule, action }]);
    }
    const [overview, optOuts] = await Promise.all([
      readOverview(cluster, session.namespaces, session.options.selector),
      readOptOuts(cluster, session.namespaces),
    ]);
    session.warn(overview.gaps);
    const view = new View([...optOuts.objects, ...overview.objects], overview.now);
    const sleepers = overview.schedules.filter((schedule) => sleepsWithin(schedule, view, milliseconds));
    const others = await leftAsleep(cluster, overview, session.namespaces, session.options.selector);
    session.warn(others);
    if (others.length > 0) process.exitCode = EXIT_INVALID;
    else if (sleepers.length === 0)
      session.say([`Nothing ${session.where} is asleep, or will be within ${options.for}.`]);
    const requests = sleepers.flatMap((schedule) => {
      try {
        return [{ schedule, action: planWake(schedule, view, terms) }];
      } catch (error) {
        session.warn([despite(['Usage', 'Refused'], ({ message }) => message)(error)]);
        process.exitCode = EXIT_INVALID;
        return [];
      }
    });
    await request(session, requests);
  },
};

export const skip: Verb<{ for?: string; slots?: number; schedule?: string; reason?: string }> = {
  usage: 'skip <name>',
  description: 'Skip the next slot of a schedule, or the window that is open.',
  shared: ['writes', 'waits'],
  options: [
    new Option('--slots <number>', 'how many slots to skip (default: 1)').argParser(countUpTo(100)),
    new Option('--for <duration>', 'instead of --slots: skip every slot within this time').conflicts('slots'),
    new Option('--schedule <name>', 'which schedule of an environment (default: the one that allows opt-outs)'),
    ...sharedOptions(),
  ],
  help: `
Examples:
  cronresource skip nightly
  cronresource skip preview --schedule friday-down --reason "release testing"`,
  async act(session, [name = ''], { for: length, slots, schedule: scheduleName, reason }) {
    const { cluster } = session;
    const milliseconds = length === undefined ? undefined : parseDuration(length, '--for');
    const schedule = await findSchedule(cluster, name, session.namespace, ({ metadata }) =>
      Boolean(metadata.namespace),
    );
    const terms = { id: newId(), milliseconds, slots, scheduleName, reason, requester: await cluster.user() };
    await request(session, [{ schedule, action: planSkip(schedule, terms) }]);
  },
};
