/** One sync of a kind that has runs: from the spec, the status, the children and the time to a plan. */
import { CompletionCriteriaSchema } from '../api/completion.ts';
import { type KubeObject, stubOf, valueAt } from '../api/objects.ts';
import type { Observation, Plan } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import type { RunStatus } from '../api/run-status.ts';
import { conformSpec } from '../api/validation.ts';
import { resolveOptOuts } from '../opt-outs/opt-outs.ts';
import { Alarm, formatTime } from '../time/instants.ts';
import { firstCursor, forgiveFailures, noteEdit, noteHold, noteWhileInvalid, scheduleHash } from './changes.ts';
import { CRITERIA_FIELD, Criteria } from './criteria.ts';
import { endByVerdict, endOthers } from './ends.ts';
import { Ledger } from './ledger.ts';
import { Observed } from './observed.ts';
import { trackLastWindow } from './progress.ts';
import { nextSlot, type Summary, statusOf, summarizeInvalid, summarizeValid } from './report.ts';
import { requestObjects } from './requests.ts';
import { releaseDue, setDeleteTimes, survivors } from './retention.ts';
import type { Rules } from './rules.ts';
import { takeRunNow } from './run-now.ts';
import { dropLapsed, passOverEarlier, takeSlot } from './slots.ts';
import { noticeStarts } from './starts.ts';
import type { Sync, ValidSync } from './sync.ts';
import { extend, extendable, refitRunning, rejoin, reopen } from './windows.ts';

export interface RunKind<R extends Rules = Rules> {
  /** Throws a SpecError. */
  compile(observation: Observation<RunStatus>): R;
  /** For children that are updated in place: the whole of one, new or observed. Default: a stub if it is observed. */
  whole?(child: KubeObject, rules: R | undefined): KubeObject;
  /** A last word on `Ready`, for a spec that is valid. */
  review?(summary: Summary, sync: Sync): Summary;
}

function begin<R extends Rules | undefined>(
  { parent, children, now }: Observation<RunStatus>,
  hash: string,
  rules: R,
): Sync & { rules: R } {
  const observed = new Observed(parent, children);
  const ledger = new Ledger(parent.status ?? {}, () => firstCursor(parent, hash, now, observed.runs.size > 0));
  return {
    parent,
    now,
    ledger,
    observed,
    alarm: new Alarm(now),
    rules,
    criteria: rules?.criteria,
    edited: ledger.cursor.scheduleHash !== hash,
    exemptions: [],
    unrecorded: new Set(),
    spared: new Set(),
    silent: undefined,
    wanted: new Map(),
    waits: new Map(),
  };
}

function conclude(sync: Sync, kind: RunKind, summary: Summary): Plan<RunStatus> {
  const children = survivors(sync).map((child) => kind.whole?.(child, sync.rules) ?? stubOf(child));
  for (const [key, child] of sync.wanted) {
    if (!sync.observed.byKey.has(key)) children.push(kind.whole?.(child, sync.rules) ?? child);
  }
  const status = statusOf(sync, (sync.rules && kind.review?.(summary, sync)) ?? summary);
  return { status, children, wakeAt: sync.alarm.at, decisions: sync.ledger.decisions };
}

function planValid(observation: Observation<RunStatus>, kind: RunKind, hash: string): Plan<RunStatus> {
  const { parent, related, now } = observation;
  const rules = kind.compile(observation);
  const sync: ValidSync = begin(observation, hash, rules);
  const { ledger, edited } = sync;
  const target = { policy: rules.optOuts, calendar: rules.calendar };
  const optOuts = resolveOptOuts(parent, related, (name) => (name === undefined ? target : undefined), now);
  sync.exemptions = optOuts.exemptions;
  ledger.decisions.push(...optOuts.decisions);

  // What has happened.
  forgiveFailures(sync);
  noticeStarts(sync, (slot) => {
    if (!edited && !ledger.cursor.held) passOverEarlier(sync, slot);
  });
  trackLastWindow(sync);
  endByVerdict(sync);

  // What ends.
  if (edited) {
    noteEdit(sync, hash);
    refitRunning(sync);
  }
  extend(sync);
  endOthers(sync);
  noteHold(sync);
  dropLapsed(sync);

  // What starts.
  if (edited) reopen(sync);
  if (!ledger.cursor.held) {
    takeSlot(sync);
    rejoin(sync);
  }
  takeRunNow(sync);
  requestObjects(sync);

  // What stays.
  const next = nextSlot(sync);
  setDeleteTimes(sync, next !== undefined || ledger.pending.length > 0 || Boolean(ledger.cursor.held));
  releaseDue(sync);
  // A replica with its clock ahead has passed windows that are still to come, and that may be joined.
  const isBehind = now < Math.max(ledger.cursor.sinceTime, ledger.cursor.deferredTime ?? 0);
  // A slot that starts no run, as past `maxCount`, still lengthens a window.
  const isNextUnnamed = sync.silent || isBehind || (next === undefined && extendable(sync));
  sync.alarm.set(optOuts.wakeAt, isNextUnnamed ? rules.calendar.next(now) : next);
  const plan = conclude(sync, kind, summarizeValid(sync, next));
  plan.status.schedule = rules.summary;
  plan.status.nextScheduleTime = next === undefined ? undefined : formatTime(next);
  Object.assign(plan.status, optOuts.status);
  return plan;
}

/** Starts nothing, and ends only what the status had already planned to end. Outcomes are still recorded. */
function planInvalid(
  observation: Observation<RunStatus>,
  kind: RunKind,
  hash: string,
  mistake: SpecError,
): Plan<RunStatus> {
  const { spec, status } = observation.parent;
  const sync = begin(observation, hash, undefined);
  const given = valueAt(spec, ['completionCriteria']) ?? {};
  const criteria = attempt(() => new Criteria(conformSpec(CompletionCriteriaSchema, given, CRITERIA_FIELD)));
  if (criteria instanceof Criteria) sync.criteria = criteria;
  noticeStarts(sync, () => {});
  trackLastWindow(sync);
  endByVerdict(sync);
  endOthers(sync);
  noteWhileInvalid(sync);
  releaseDue(sync);
  const plan = conclude(sync, kind, summarizeInvalid(mistake));
  Object.assign(plan.status, { schedule: status?.schedule, optOuts: status?.optOuts, optOutUses: status?.optOutUses });
  return plan;
}

export function planRuns(observation: Observation<RunStatus>, kind: RunKind): Plan<RunStatus> {
  const hash = scheduleHash(observation.parent);
  const plan = attempt(() => planValid(observation, kind, hash));
  return plan instanceof SpecError ? planInvalid(observation, kind, hash, plan) : plan;
}
