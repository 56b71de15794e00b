/** The events of a simulation: each write to an object, and each decision that causes no write, such as a skip. */

import { ENVIRONMENT_REVISION } from '../api/environment-revision.ts';
import { canonicalJson } from '../api/hash.ts';
import { isMap, type KubeObject, valueAt } from '../api/objects.ts';
import { conditionsOf } from '../kube/conditions.ts';
import { formatTime } from '../time/instants.ts';
import type { Change } from './memory-cluster.ts';
import type { Simulation } from './simulation.ts';

export interface FieldChange {
  field: string;
  from?: unknown;
  to?: unknown;
}

export interface TimelineEvent {
  time: string;
  /** A `note` is about a schedule: an outcome, a backfill, an opt-out, a refused write, or a `Ready` that is false. */
  action: 'create' | 'update' | 'delete' | 'note';
  apiVersion: string;
  kind: string;
  namespace?: string;
  name: string;
  /** The owner, as `Kind/name`. */
  parent?: string;
  changes?: FieldChange[];
  reason?: string;
  message?: string;
}

const REPORTED_DECISIONS =
  /^(Succeeded|Failed|TimedOut|Replaced|Lost|Missed|Skipped|Extended|Backfilled|BackfillFailed|OptOut.*)$/;

const INTERNAL_METADATA =
  /^metadata\.(labels|annotations)\.(cronresource\.io\/|metacontroller\.k8s\.io\/|kubectl\.kubernetes\.io\/last-applied)/;

function differences(from: unknown, to: unknown, field: string): FieldChange[] {
  if (canonicalJson(from) === canonicalJson(to)) return [];
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length) {
    return from.flatMap((item, index) => differences(item, to[index], `${field}[${index}]`));
  }
  const [before, after] = [from ?? {}, to ?? {}];
  if (!isMap(before) || !isMap(after)) return [{ field, from, to }];
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...keys].flatMap((key) => differences(before[key], after[key], field ? `${field}.${key}` : key));
}

function visibleChanges(before: KubeObject, after: KubeObject): FieldChange[] {
  const visible = (object: KubeObject): object => ({
    ...object,
    status: undefined,
    metadata: { labels: object.metadata.labels, annotations: object.metadata.annotations },
  });
  return differences(visible(before), visible(after), '')
    .filter(({ field }) => !INTERNAL_METADATA.test(field))
    .map((change) => (after.kind === 'Secret' ? { field: change.field } : change));
}

function notReadyReason(object: KubeObject | undefined): { reason: string; message: string } | undefined {
  const ready = object && conditionsOf(object).find(({ type, status }) => type === 'Ready' && status === 'False');
  return ready && { reason: String(ready.reason), message: String(ready.message) };
}

const backfillRefusal = (object: KubeObject): unknown => valueAt(object, ['status', 'backfill', 'message']);

/** Reports what happens in a simulation from now on. */
export function followTimeline(simulation: Simulation, report: (event: TimelineEvent) => void): void {
  const emit = (
    action: TimelineEvent['action'],
    { apiVersion, kind, metadata }: KubeObject,
    more?: Partial<TimelineEvent>,
  ): void => {
    const owner = metadata.ownerReferences?.find(({ controller }) => controller);
    const { namespace, name } = metadata;
    report({
      time: formatTime(simulation.now),
      action,
      apiVersion,
      kind,
      namespace,
      name,
      parent: owner && `${owner.kind}/${owner.name}`,
      ...more,
    });
  };
  simulation.cluster.watch(({ before, after }: Change) => {
    const object = (after ?? before) as KubeObject;
    if (object.kind === ENVIRONMENT_REVISION.kind) return;
    if (!before || !after) return emit(after ? 'create' : 'delete', object);
    const unready = notReadyReason(after);
    if (unready && unready.message !== notReadyReason(before)?.message) emit('note', after, unready);
    const refusal = backfillRefusal(after);
    if (refusal && refusal !== backfillRefusal(before))
      emit('note', after, { reason: 'BackfillRefused', message: String(refusal) });
    const changes = before.status === after.status ? visibleChanges(before, after) : [];
    if (changes.length > 0) emit('update', after, { changes });
  });
  simulation.onSyncError = (parent, { message }) => emit('note', parent, { reason: 'SyncError', message });
  simulation.onDecision = (parent, { action, subject, message }) => {
    if (REPORTED_DECISIONS.test(action))
      emit('note', parent, { reason: action, message: subject ? `${subject}: ${message}` : message });
  };
}
