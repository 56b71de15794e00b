import { Option } from 'commander';
import { UsageError } from '../../documents/errors.ts';
import type { Action } from '../../operate/actions/action.ts';
import { planPause, planResume } from '../../operate/actions/pause.ts';
import { OperateError } from '../../operate/errors.ts';
import { findSchedule } from '../../operate/names.ts';
import { listSchedules, readSchedule } from '../../operate/reading.ts';
import { isCron, isScaling, policyOf, type Schedule, titleOf } from '../../operate/schedules.ts';
import { View } from '../../operate/view.ts';
import { requireValid } from '../../operate/waiting.ts';
import { actionResult, type Session } from './session.ts';
import type { Verb } from './verb.ts';

interface Options {
  all?: boolean;
  suspend?: boolean;
}

async function chosen(session: Session, names: string[], { all }: Options): Promise<Schedule[]> {
  const { cluster, options } = session;
  if (names.length > 0) {
    if (all) throw new UsageError('a name cannot be given together with --all');
    session.requireNoSelection();
    return Promise.all(names.map((name) => findSchedule(cluster, name, session.namespace)));
  }
  if (!all && !options.selector) throw new UsageError('give a name, -l or --all');
  const { schedules, gaps } = await listSchedules(cluster, session.namespaces, options.selector);
  // Without -A, leave cluster-scoped schedules alone: pausing one would affect every namespace.
  const inScope = schedules.filter(({ metadata }) => metadata.namespace || options.allNamespaces);
  session.warn([
    ...gaps,
    ...(options.allNamespaces ? [] : inScope.filter(policyOf).map((copy) => `${titleOf(copy)} is left to its policy`)),
  ]);
  const own = inScope.filter((schedule) => !policyOf(schedule));
  if (own.length === 0) throw new OperateError('NotFound', `there are no schedules ${session.where}`);
  return own;
}

async function change(
  session: Session,
  schedules: Schedule[],
  plan: (schedule: Schedule, view: View) => Action,
): Promise<void> {
  const { cluster, options } = session;
  const actions: Action[] = [];
  for (const schedule of schedules) {
    // The notes on a CronResource that is paused need none of its objects, so those are not listed for each schedule.
    const isPlain = isCron(schedule) && !(options as Options).suspend;
    actions.push(plan(schedule, isPlain ? new View([schedule], cluster.now()) : await readSchedule(cluster, schedule)));
  }
  const performed = await session.take(actions);
  // A schedule that is invalid leaves its targets as they are, so the change is stored but has no effect yet.
  if (performed) schedules.filter(isScaling).forEach(requireValid);
  session.print({ actions: actions.map((action) => actionResult(action, performed)) }, () =>
    performed && actions.some(({ writes }) => writes.length > 0) ? ['Done.'] : [],
  );
}

const allOption = (): Option => new Option('--all', 'every schedule of the namespace; with -A, of the cluster');

export const pause: Verb<Options> = {
  usage: 'pause [names...]',
  description: 'Stop schedules until they are resumed. It first lists what would be deleted or restored.',
  shared: ['selects', 'writes'],
  options: [new Option('--suspend', "delete the objects of a CronResource's runs too"), allOption()],
  help: `
Examples:
  cronresource pause nightly
  cronresource pause nightly --suspend
  cronresource pause maintenancewindow/weekend
  cronresource pause -l team=data -A --dry-run`,
  act: async (session, names, options) =>
    change(session, await chosen(session, names, options), (schedule, view) => planPause(schedule, view, options)),
};

export const resume: Verb<Options> = {
  usage: 'resume [names...]',
  description: 'Restart schedules that were paused, suspended or stopped by their failures.',
  shared: ['selects', 'writes'],
  options: [allOption()],
  help: `
Examples:
  cronresource resume nightly
  cronresource resume --all -n shop`,
  act: async (session, names, options) => change(session, await chosen(session, names, options), planResume),
};
