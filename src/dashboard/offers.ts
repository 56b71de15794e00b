/** Which actions suit an object, and why the user cannot take one. */
import { type KubeObject, valueAt } from '../api/objects.ts';
import { type Action, newId, refusalOf } from '../operate/actions/action.ts';
import { optOutStatusOf } from '../operate/actions/approval.ts';
import { planEmptyBackfill } from '../operate/actions/backfill.ts';
import { skippableSchedules } from '../operate/actions/opt-out.ts';
import { canResume } from '../operate/actions/pause.ts';
import type { Cluster } from '../operate/cluster.ts';
import { despite } from '../operate/errors.ts';
import { previewOf } from '../operate/preview/preview.ts';
import { readingOnce } from '../operate/preview/snapshot.ts';
import {
  isCron,
  isEnvironment,
  isScaling,
  namedSchedules,
  reducesCapacity,
  runStatus,
  type Schedule,
} from '../operate/schedules.ts';
import { futilityOf, PLANS, type Subject, subjectOf } from './actions.ts';
import { dismissalChoices, rerunChoices } from './failures.ts';
import type { Choice, Offer, Terms, Verb } from './protocol.ts';

export const READ_ONLY = 'the dashboard was started with --read-only';
/** A slot cannot be run again while its rerun is under way, so a few slots are tried before the button is disabled. */
const CHOICES_TRIED = 3;

function verbsForSchedule(schedule: Schedule): Verb[] {
  const { spec, metadata } = schedule;
  const { backfill } = runStatus(schedule);
  const types = isEnvironment(schedule) ? namedSchedules(schedule).map(({ type }) => type) : [];
  const suits: [Verb, boolean][] = [
    ['wake', (isScaling(schedule) && reducesCapacity(schedule)) || types.includes('destroy')],
    ['run', isCron(schedule) || (isEnvironment(schedule) && spec.template !== undefined)],
    [backfill?.phase === 'Running' ? 'cancel' : 'backfill', isCron(schedule)],
    ['skip', metadata.namespace !== undefined && (!isEnvironment(schedule) || types.length > 0)],
    [canResume(schedule) ? 'resume' : 'pause', true],
    ['suspend', isCron(schedule) && !spec.suspend],
  ];
  return suits.filter(([, isSuited]) => isSuited).map(([verb]) => verb);
}

function verbsForOptOut(optOut: KubeObject, target: Schedule): Verb[] {
  const state = optOutStatusOf(optOut.metadata, target)?.state ?? 'Pending';
  if (state === 'Pending') return ['approve', 'decline'];
  return state !== 'Expired' && valueAt(optOut, ['status', 'approval', 'approved']) ? ['revoke'] : [];
}

/** The most modest ways to fill in an action's form. If all of them are refused, so is any other. */
function modestTermsOf(verb: Verb, schedule: Schedule, choices?: Choice[]): Terms[] {
  if (choices) return choices.slice(0, CHOICES_TRIED).map(({ value }) => ({ choice: value }));
  if (verb === 'wake') return [{ duration: '1m' }];
  const names = verb === 'skip' ? skippableSchedules(schedule) : [];
  return names.length > 0
    ? names.map((scheduleName) => ({ scheduleName }))
    : [{ scheduleName: namedSchedules(schedule)[0]?.name }];
}

/** A dry run checks the user's roles and the admission policies, and a preview checks what the controller would answer. */
async function whyRefused(verb: Verb, subject: Subject, terms: Terms, reader: Cluster): Promise<string | undefined> {
  const check = async (action: Action): Promise<string | undefined> => {
    const refusal = await refusalOf(subject.cluster, action);
    const mayBeFutile = ['run', 'wake', 'skip', 'approve'].includes(verb);
    return refusal?.message ?? (mayBeFutile ? futilityOf(verb, action, await previewOf(reader, action)) : undefined);
  };
  const plan = async (): Promise<Action> =>
    verb === 'backfill'
      ? planEmptyBackfill(subject.schedule, subject.view)
      : PLANS[verb](subject, terms, newId()).action;
  return plan()
    .then(check)
    .catch(despite(['Usage', 'Refused'], ({ message }) => message));
}

export async function offersFor(cluster: Cluster, key: string, readOnly: boolean): Promise<Offer[]> {
  const subject = await subjectOf(cluster, key);
  const { schedule, optOut } = subject;
  const reader = readingOnce(cluster);
  const offerOf = async (verb: Verb, choices?: Choice[]): Promise<Offer> => {
    if (readOnly) return { verb, refusal: READ_ONLY };
    const refusals = await Promise.all(
      modestTermsOf(verb, schedule, choices).map((terms) => whyRefused(verb, subject, terms, reader)),
    );
    if (refusals.every(Boolean)) return { verb, refusal: refusals[0] };
    return {
      verb,
      choices,
      needsForm: (verb === 'wake' && Boolean(await whyRefused(verb, subject, {}, reader))) || undefined,
    };
  };
  if (optOut) return Promise.all(verbsForOptOut(optOut, schedule).map((verb) => offerOf(verb)));
  const [reruns, dismissals] = [rerunChoices(schedule, subject.view), dismissalChoices(schedule)];
  return Promise.all([
    ...(reruns.length > 0 ? [offerOf('rerun', reruns)] : []),
    ...(dismissals.length > 0 ? [offerOf('dismiss', dismissals)] : []),
    ...verbsForSchedule(schedule).map((verb) => offerOf(verb)),
  ]);
}
