/** The page's buttons, as the actions of the kubectl verbs. */
import { LIMITS } from '../api/limits.ts';
import type { KubeObject } from '../api/objects.ts';
import { type OptOutStatus, SCHEDULE_OPT_OUT } from '../api/opt-out.ts';
import { quote } from '../api/problems.ts';
import { type Action, newId, perform, refusalOf } from '../operate/actions/action.ts';
import { planDecision, targetOf } from '../operate/actions/approval.ts';
import { type BackfillAction, planBackfill, planCancellation, waitForBackfill } from '../operate/actions/backfill.ts';
import { planSkip, planWake } from '../operate/actions/opt-out.ts';
import { planPause, planResume } from '../operate/actions/pause.ts';
import { planRerun, waitForRerun } from '../operate/actions/rerun.ts';
import { planRun, type RunAction } from '../operate/actions/run.ts';
import type { Cluster } from '../operate/cluster.ts';
import { despite, OperateError } from '../operate/errors.ts';
import { type Preview as Forecast, previewOf } from '../operate/preview/preview.ts';
import { listSchedules, OPT_OUTS, readSchedule } from '../operate/reading.ts';
import { type Schedule, titleOf } from '../operate/schedules.ts';
import type { View } from '../operate/view.ts';
import { counts, rulingLine, waitForDecision, waitForDeploy, waitForOptOuts, waitForRun } from '../operate/waiting.ts';
import { backfillInWords, explainRun, runInWords } from '../operate/why/present.ts';
import { parseDuration } from '../time/duration.ts';
import { SECOND } from '../time/instants.ts';
import { termsOfChoice } from './failures.ts';
import { parseKey } from './keys.ts';
import { DOUBTS, type Preview, type Request, type Result, type Terms, type Verb } from './protocol.ts';
import { getByKey } from './schedule-page.ts';

interface Answer {
  ok: boolean;
  message: string;
}

interface Planned {
  action: Action;
  /** Waits for the controller's answer to the action. */
  answers?: () => Promise<Answer[]>;
}

export interface Subject {
  cluster: Cluster;
  /** The schedule, or for an opt-out its target. */
  schedule: Schedule;
  optOut?: KubeObject;
  view: View;
  user: string;
}

type Confirmed = Request & { confirmed: string[] };

const ANSWER_TIME = 15 * SECOND;
const MOST_SKIPPED = 100;
const MOST_ANSWERS = 3;

function count(text: string | undefined, label: string, most: number): number | undefined {
  if (!text?.trim()) return undefined;
  if (/^\d+$/.test(text.trim()) && Number(text) >= 1 && Number(text) <= most) return Number(text);
  throw new OperateError('Usage', `${label}: ${quote(text)} is not a whole number from 1 to ${most}`);
}

function optingOut({ cluster, schedule }: Subject, action: Action): Planned {
  const answerOf = (ruling: OptOutStatus): Answer =>
    ruling.state === 'Pending'
      ? { ok: true, message: `Opt-out ${ruling.name} waits for approval.` }
      : { ok: counts(ruling), message: rulingLine(ruling) };
  return { action, answers: async () => (await waitForOptOuts(cluster, schedule, action, ANSWER_TIME)).map(answerOf) };
}

const deciding =
  (approved: boolean) =>
  ({ cluster, schedule, optOut, view, user }: Subject, { reason }: Terms): Planned => {
    const action = planDecision(optOut as KubeObject, view, { approved, approver: user, message: reason || undefined });
    const answers = async (): Promise<Answer[]> => {
      const ruling = await waitForDecision(cluster, schedule, optOut as KubeObject, action, ANSWER_TIME);
      return [{ ok: counts(ruling) === approved, message: rulingLine(ruling) }];
    };
    return { action, answers };
  };

const rerunning =
  (dismiss: boolean) =>
  ({ cluster, schedule, view }: Subject, { choice }: Terms, id: string): Planned => {
    const action = planRerun(schedule, view, { id, dismiss, ...termsOfChoice(choice) });
    const answers = async (): Promise<Answer[]> => {
      const runs = await waitForRerun(cluster, schedule, id, false, ANSWER_TIME);
      const ok = runs.every((run) => run.succeeded ?? true);
      const sentences = dismiss ? action.notes : runs.map((run) => runInWords(schedule, run));
      return sentences.slice(0, MOST_ANSWERS).map((message) => ({ ok, message }));
    };
    return { action, answers };
  };

export const PLANS: Record<Verb, (subject: Subject, terms: Terms, id: string) => Planned> = {
  rerun: rerunning(false),
  dismiss: rerunning(true),
  run({ cluster, schedule, view }, { variables }, id) {
    const action = planRun(schedule, view, { id, variables });
    const answers = async (): Promise<Answer[]> => {
      if (action.run === undefined) return [await waitForDeploy(cluster, schedule, id, false, ANSWER_TIME)];
      const run = await waitForRun(cluster, schedule, action.run, false, ANSWER_TIME);
      const ok = run.succeeded ?? true;
      return [{ ok, message: explainRun(schedule, run).sentences.join(' ') }];
    };
    return { action, answers };
  },
  backfill({ cluster, schedule, view }, { from = '', to = '', variables = {}, maxParallel }, id) {
    const action = planBackfill(schedule, view, {
      id,
      from,
      to,
      variables: Object.keys(variables).length > 0 ? variables : undefined,
      maxParallel: count(maxParallel, 'At a time', LIMITS.parallelBackfill),
    });
    const answers = async (): Promise<Answer[]> => {
      const progress = await waitForBackfill(cluster, schedule, id, ANSWER_TIME, () => true);
      return [{ ok: progress.phase !== 'Refused', message: backfillInWords(progress) }];
    };
    return { action, answers };
  },
  cancel: ({ schedule }) => ({ action: planCancellation(schedule) }),
  pause: ({ schedule, view }) => ({ action: planPause(schedule, view) }),
  suspend: ({ schedule, view }) => ({
    action: { ...planPause(schedule, view, { suspend: true }), title: `Suspend ${titleOf(schedule)}` },
  }),
  resume: ({ schedule, view }) => ({ action: planResume(schedule, view) }),
  skip(subject, { slots, scheduleName, reason }, id) {
    const request = { id, slots: count(slots, 'Slots', MOST_SKIPPED), scheduleName, reason: reason || undefined };
    return optingOut(subject, planSkip(subject.schedule, { ...request, requester: subject.user }));
  },
  wake(subject, { duration = '2h', reason }, id) {
    const request = { id, milliseconds: parseDuration(duration, 'For'), reason: reason || undefined };
    return optingOut(subject, planWake(subject.schedule, subject.view, { ...request, requester: subject.user }));
  },
  approve: deciding(true),
  decline: deciding(false),
  revoke: deciding(false),
};

/** Reads afresh, so that what an action says it deletes is what exists. */
export async function subjectOf(cluster: Cluster, key: string): Promise<Subject> {
  const user = await cluster.user();
  if (parseKey(key).kind !== SCHEDULE_OPT_OUT.kind) {
    const schedule = (await getByKey(cluster, key)) as Schedule;
    return { cluster, user, schedule, view: await readSchedule(cluster, schedule) };
  }
  const optOut = await getByKey(cluster, key, [OPT_OUTS]);
  const view = await listSchedules(cluster, [optOut.metadata.namespace as string]);
  const schedule = targetOf(optOut, view);
  if (schedule) return { cluster, user, optOut, schedule, view };
  throw new OperateError('NotFound', `the target of ${titleOf(optOut)} does not exist, or you may not list it`);
}

/** Why the controller would turn the action down, although the API server accepts it. */
export function futilityOf(verb: Verb, action: RunAction, { optOuts, runs }: Forecast): string | undefined {
  const skipped = runs.find(({ name, state }) => name === action.run && state === 'Skipped');
  if (skipped) return `the run would be skipped: ${skipped.message}`;
  if (verb === 'decline' || verb === 'revoke') return undefined;
  const futile = optOuts.find((one) => (verb === 'approve' ? !counts(one) : one.state === 'Rejected'));
  return futile && `the opt-out would be ${futile.state.toLowerCase()}: ${futile.message}`;
}

async function checkedPlan(
  cluster: Cluster,
  { key, verb, terms = {} }: Request,
): Promise<Planned & { shown: Preview; futility?: string }> {
  const subject = await subjectOf(cluster, key);
  if (['approve', 'decline', 'revoke'].includes(verb) !== (subject.optOut !== undefined))
    throw new OperateError('Usage', `${verb} is not for ${quote(key)}`);
  const planned = PLANS[verb](subject, terms, newId());
  const refusal = await refusalOf(cluster, planned.action);
  if (refusal) throw refusal;
  const forecast = await previewOf(cluster, planned.action);
  const { deletes, doubts } = forecast;
  const { title, notes, slots, timeZone } = planned.action as Action & Partial<BackfillAction>;
  return {
    ...planned,
    futility: futilityOf(verb, planned.action, forecast),
    shown: { title, notes, deletes, doubts, slots, timeZone },
  };
}

export async function preview(cluster: Cluster, request: Request): Promise<Preview> {
  const { shown, futility } = await checkedPlan(cluster, request);
  if (futility) throw new OperateError('Refused', futility);
  return shown;
}

async function take(cluster: Cluster, request: Confirmed): Promise<Result> {
  const { action, answers, shown } = await checkedPlan(cluster, request);
  const { title, writes, notes } = action;
  if (writes.length === 0) return { title, ok: true, messages: notes };
  const confirmed = new Set(request.confirmed);
  const needed = [...shown.deletes, ...(shown.doubts.length > 0 ? [DOUBTS] : [])];
  if (!needed.every((key) => confirmed.has(key))) return { unconfirmed: shown };
  await perform(cluster, action);
  // The write has been made. If the lack of an answer were reported as an error, the user would repeat the action.
  const unheard = ({ message }: OperateError): Answer[] => [
    { ok: false, message: `The request was made, but: ${message}.` },
  ];
  const all = await answers?.().catch(
    despite(['Unanswered', 'Unreachable', 'Forbidden', 'NotFound', 'Refused'], unheard),
  );
  return { title, ok: all?.every(({ ok }) => ok) ?? true, messages: all?.map(({ message }) => message) ?? notes };
}

const underWay = new WeakMap<Cluster, Map<string, Promise<Result>>>();

/** A request that repeats one under way, as after a double click, gets the same result and does nothing itself. */
export function act(cluster: Cluster, request: Confirmed): Promise<Result> {
  const requests = underWay.get(cluster) ?? new Map<string, Promise<Result>>();
  const id = JSON.stringify(request);
  const result = requests.get(id) ?? take(cluster, request).finally(() => requests.delete(id));
  underWay.set(cluster, requests.set(id, result));
  return result;
}
