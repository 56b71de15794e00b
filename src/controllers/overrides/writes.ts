/** Carries out the plans of targets. */
import { fieldAt, formatPath } from '../../api/field-path.ts';
import { canonicalJson } from '../../api/hash.ts';
import type { KubeObject } from '../../api/objects.ts';
import { type OverrideRecord, RECORD_ANNOTATION } from '../../api/override-record.ts';
import type { Decision } from '../../api/planning.ts';
import { someOf } from '../../api/problems.ts';
import { ApiError } from '../../kube/api-error.ts';
import { applyMergePatch, mergePatchBetween } from '../../kube/merge-patch.ts';
import type { OverrideApi } from './api.ts';
import { changesBetween, isIntact, withoutIfEmpty } from './changes.ts';
import { managedFieldsAfterHandover, withManagers } from './field-managers.ts';
import { readOverrides } from './reading.ts';
import { targetWithRecordCopies } from './record-copy.ts';
import type { Override, Snapshot } from './snapshot.ts';
import { type Target, targetOf, withCopiedRecord, withoutMarks, withRecord } from './target.ts';
import { fieldsOf, planTarget, type TargetPlan, type Write } from './target-plan.ts';

/** In milliseconds. */
export interface WriteBudget {
  /** How long a sync keeps starting writes. The next sync reads the overrides again and does the rest. */
  begin: number;
  /** How much longer their answers are waited for. */
  finish: number;
}

export interface Outcome {
  /** Made from the object as last seen. It still has a `write` if that was not done. */
  plan: TargetPlan;
  gone?: boolean;
  /** Someone else wrote to the object between each read and our write. */
  conflicted?: boolean;
  error?: ApiError;
  decision?: Decision;
}

type ValuesWrite = Exclude<Write, { action: 'HandedBack' }>;

/** Enough to hide the latency of etcd and admission, without using much of the API server's concurrency limit. */
const CONCURRENCY = 16;
const ATTEMPTS = 4;

const isStatus = (error: unknown, status: number): boolean => error instanceof ApiError && error.status === status;

function send(api: OverrideApi, { kind, live }: Target, object: KubeObject, dryRun = false): Promise<KubeObject> {
  const { namespace = '', name, resourceVersion } = live.metadata;
  const tidy = withoutIfEmpty(withoutIfEmpty(object, ['metadata', 'labels']), ['metadata', 'annotations']);
  const patch = mergePatchBetween(live, tidy);
  const metadata = { ...(patch.metadata as object), resourceVersion };
  return api.patch(kind, namespace, name, { ...patch, metadata }, dryRun);
}

async function reread(api: OverrideApi, { kind, live }: Target): Promise<Target> {
  return targetOf(kind, await api.get(kind, live.metadata.namespace ?? '', live.metadata.name));
}

async function correctRecord(api: OverrideApi, written: Target, record: OverrideRecord): Promise<Target> {
  const annotation = ({ live }: Target): unknown => live.metadata.annotations?.[RECORD_ANNOTATION];
  let target = written;
  for (let attempt = 1; annotation(target) === annotation(written); attempt++) {
    try {
      return targetOf(target.kind, await send(api, target, withRecord(target.live, record)));
    } catch (error) {
      if (!isStatus(error, 409) || attempt === ATTEMPTS) throw error;
      target = await reread(api, target);
    }
  }
  return target;
}

/**
 * Targets are read with `JSON.parse`, which rounds an integer above 2^53. Such a number must be neither recorded as an
 * original nor sent back inside a list, which a merge patch replaces whole.
 */
function refuseLargeIntegers({ live }: Target, { object, record }: ValuesWrite): void {
  const replaced = changesBetween(live, object).map(({ path }) => {
    const item = path.findIndex((step) => typeof step !== 'string');
    return item < 0 ? path : path.slice(0, item);
  });
  const path = replaced.find((each) => hasLargeInteger(fieldAt(live, each)));
  if (!path || record.holders.length === 0) return;
  const message = `${formatPath(path)} has an integer above ${Number.MAX_SAFE_INTEGER}, which could not be put back exactly`;
  throw new ApiError(422, message);
}

function hasLargeInteger(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLargeInteger);
}

/** The values and the record go in one request, so that there is no moment at which only one is stored. */
async function writeValues(api: OverrideApi, { target, subject }: TargetPlan, write: ValuesWrite): Promise<Target> {
  const { object, owed, needsDryRun } = write;
  refuseLargeIntegers(target, write);
  // Defaults and admission can alter what we send. If the record did not have the stored value, that value would look
  // like someone else's edit and replace the original.
  const recordOf = (stored?: KubeObject): OverrideRecord => {
    const altered = stored && { ...stored, metadata: object.metadata, status: subject.base.status };
    const fields = altered ? fieldsOf(subject, write.record.holders, altered) : write.record.fields;
    return withManagers({ ...write.record, fields }, target.live, { record: target.record, owed });
  };
  const record = recordOf(needsDryRun ? await send(api, target, object, true) : undefined);
  const stored = await send(
    api,
    target,
    record.holders.length > 0 || record.handover ? withRecord(object, record) : object,
  );
  const written = targetOf(target.kind, stored);
  if (record.holders.length > 0 && !stored.metadata.annotations?.[RECORD_ANNOTATION]) {
    // Admission has removed the record, so the override's status is the only place left for it.
    return withCopiedRecord(written, { ...recordOf(stored), handover: undefined, lent: undefined, name: undefined });
  }
  return record.fields.every((change) => isIntact(stored, change))
    ? written
    : correctRecord(api, written, recordOf(stored));
}

async function handBack(api: OverrideApi, target: Target): Promise<Target> {
  const { live, kind } = target;
  const record = target.record as OverrideRecord;
  const annotations = { [RECORD_ANNOTATION]: canonicalJson({ ...record, handover: undefined }) };
  const object = record.holders.length > 0 ? applyMergePatch(live, { metadata: { annotations } }) : withoutMarks(live);
  const metadata = { ...object.metadata, managedFields: managedFieldsAfterHandover(live, record) };
  return targetOf(kind, await send(api, target, { ...object, metadata }));
}

function decisionOf({ key, live }: Target, { action, object }: ValuesWrite): Decision {
  const paths = changesBetween(withoutMarks(live), object).map(({ path }) => formatPath(path));
  return { action, subject: key, message: `wrote ${paths.length > 0 ? someOf(paths) : 'only the override record'}` };
}

async function applyPlan(
  api: OverrideApi,
  first: TargetPlan,
  firstSnapshot: Snapshot,
  override?: Override,
): Promise<Outcome> {
  let [plan, snapshot] = [first, firstSnapshot];
  let decision: Decision | undefined;
  let [stale, alone] = [false, false];
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      if (stale) {
        const target = await reread(api, plan.target);
        if (target.live.metadata.deletionTimestamp) return { plan, decision, gone: true };
        const relevant = [...plan.claims.map((claim) => claim.override), ...(override ? [override] : [])];
        const overrides = await readOverrides(
          api,
          snapshot,
          [target],
          relevant.map(({ name }) => name),
        );
        snapshot = { ...snapshot, overrides };
        plan = planTarget(targetWithRecordCopies(overrides, target.kind, target.live), snapshot, plan.frozen);
      }
      const { write } = plan;
      if (write && write.action !== 'HandedBack') {
        const written = await writeValues(api, plan, write);
        decision = decisionOf(plan.target, write);
        plan = planTarget(written, snapshot, plan.frozen);
      }
      if (plan.write?.action === 'HandedBack')
        plan = planTarget(await handBack(api, plan.target), snapshot, plan.frozen);
      return { plan, decision };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (error.status === 404) return { plan, decision, gone: true };
      stale = error.status === 409;
      if (stale) continue;
      if (error.transient || alone || !override) return { plan, decision, error };
      // What was refused may be another override's part, which must not hold up this one.
      alone = true;
      const { target, frozen, write } = plan;
      const own = planTarget(target, snapshot, (each) => frozen(each) || (each.uid !== override.uid && !each.endedAt));
      if (canonicalJson(own.write) === canonicalJson(write)) return { plan, decision, error };
      plan = own;
    }
  }
  return { plan, decision, conflicted: true };
}

/** One outcome for each plan, within the budget. A write that is still under way then is left to finish by itself. */
export async function applyPlans(
  api: OverrideApi,
  plans: TargetPlan[],
  snapshot: Snapshot,
  budget: WriteBudget,
  override?: Override,
): Promise<Outcome[]> {
  const outcomes = new Map(plans.map((plan): [TargetPlan, Outcome] => [plan, { plan }]));
  const due = plans.filter((plan) => plan.write);
  // Each sync starts at another target. Otherwise targets whose admission hangs could use up the time of every sync.
  const start = due.length > CONCURRENCY ? Math.floor(snapshot.now) % due.length : 0;
  const queue = [...due.slice(start), ...due.slice(0, start)];
  const work = async (): Promise<void> => {
    for (let plan = queue.shift(); plan; plan = queue.shift()) {
      outcomes.set(plan, { plan, error: new ApiError(0, 'the API server has not answered yet') });
      outcomes.set(plan, await applyPlan(api, plan, snapshot, override));
    }
  };
  const timers = [setTimeout(() => queue.splice(0), budget.begin)];
  const overdue = new Promise((resolve) => timers.push(setTimeout(resolve, budget.begin + budget.finish)));
  try {
    await Promise.race([Promise.all(Array.from({ length: CONCURRENCY }, work)), overdue]);
  } finally {
    queue.splice(0);
    timers.forEach(clearTimeout);
  }
  return [...outcomes.values()];
}
