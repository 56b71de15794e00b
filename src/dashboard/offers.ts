/** Which actions suit an object, and why the user may not take one. */
import { BACKFILL_ANNOTATION } from '../api/markers.ts';
import { type Action, annotate, newId, refusalOf } from '../operate/actions/action.ts';
import { skippableSchedules } from '../operate/actions/opt-out.ts';
import type { Cluster } from '../operate/cluster.ts';
import { despite } from '../operate/errors.ts';
import {
  isCron,
  isEnvironment,
  isScaling,
  namedSchedules,
  putsToSleep,
  runStatus,
  type Schedule,
} from '../operate/schedules.ts';
import { formatTime } from '../time/instants.ts';
import { PLANS, type Subject, subjectOf } from './actions.ts';
import type { Offer, Verb } from './protocol.ts';

export const READ_ONLY = 'the dashboard was started with --read-only';

function verbsFor(schedule: Schedule): Verb[] {
  const { spec, metadata } = schedule;
  const { phase, backfill } = runStatus(schedule);
  const types = isEnvironment(schedule) ? namedSchedules(schedule).map(({ type }) => type) : [];
  const isStopped = Boolean(spec.paused || spec.suspend) || phase === 'Paused';
  const suits: [Verb, boolean][] = [
    ['wake', (isScaling(schedule) && putsToSleep(schedule)) || types.includes('destroy')],
    ['run', isCron(schedule) || (isEnvironment(schedule) && spec.template !== undefined)],
    [backfill?.phase === 'Running' ? 'cancel' : 'backfill', isCron(schedule)],
    ['skip', metadata.namespace !== undefined && (!isEnvironment(schedule) || types.length > 0)],
    [isStopped ? 'resume' : 'pause', true],
    ['suspend', isCron(schedule) && !spec.suspend],
  ];
  return suits.filter(([, isSuited]) => isSuited).map(([verb]) => verb);
}

/** The action with the form's default values, for a dry run. A backfill has no defaults, so it gets an empty range. */
function sampleOf(verb: Verb, subject: Subject): Action {
  const { schedule, view } = subject;
  const id = newId();
  if (verb === 'backfill') {
    // A backfill is refused for the same reasons as a run.
    const action = PLANS.run(subject, {}, id).action;
    const value = JSON.stringify({ id, from: formatTime(view.now), to: formatTime(view.now) });
    return { ...action, writes: [annotate(schedule, BACKFILL_ANNOTATION, value)] };
  }
  const scheduleName = skippableSchedules(schedule)[0] ?? namedSchedules(schedule)[0]?.name;
  return PLANS[verb](subject, { scheduleName }, id).action;
}

/** Tries each action as a dry run, which checks both the user's roles and the admission policies. */
export async function offersFor(cluster: Cluster, key: string, readOnly: boolean): Promise<Offer[]> {
  const subject = await subjectOf(cluster, key);
  const verbs: Verb[] = subject.optOut ? ['approve', 'decline'] : verbsFor(subject.schedule);
  const refusalTo = async (verb: Verb): Promise<string | undefined> =>
    readOnly ? READ_ONLY : (await refusalOf(cluster, sampleOf(verb, subject)))?.message;
  return Promise.all(
    verbs.map(async (verb) => ({
      verb,
      refusal: await refusalTo(verb).catch(despite(['Usage', 'Refused'], ({ message }) => message)),
    })),
  );
}
