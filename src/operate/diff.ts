/** What the pending revision would change in the live objects. No value of a Secret is in the result. */

import { isDeepStrictEqual } from 'node:util';
import type { EnvironmentSpec } from '../api/environment.ts';
import { type FieldPath, fieldAt, formatPath } from '../api/field-path.ts';
import { CONTROLLER_UID_LABEL, CREATED_AS_ANNOTATION, PARENT_LABEL } from '../api/markers.ts';
import { isMap, type KubeObject, objectKey } from '../api/objects.ts';
import { keepOverridden } from '../api/override-record.ts';
import {
  compileIgnoredFields,
  type IgnoredField,
  keepIgnored,
  replicasLeftToKeda,
} from '../controllers/environments/ignored-fields.ts';
import { CONTENT_ANNOTATION } from '../controllers/environments/rendering.ts';
import { runsOnce } from '../controllers/environments/run-once.ts';
import { storedForm } from '../controllers/environments/stored-form.ts';
import { lastApplied } from '../kube/untouched.ts';
import { withClaimsRetained } from '../template/claims.ts';
import { usageError } from './actions/action.ts';
import type { Cluster } from './cluster.ts';
import { despite, OperateError } from './errors.ts';
import { wantedRevision, withLiveObject } from './revision.ts';
import { environmentStatus, isEnvironment, type Schedule, titleOf } from './schedules.ts';

/** Without `from` the field is added, and without `to` it is removed. */
export interface FieldChange {
  path: string;
  from?: unknown;
  to?: unknown;
}

export interface ObjectChange {
  key: string;
  change: 'added' | 'changed' | 'removed';
  fields: FieldChange[];
  note?: string;
}

export interface Diff {
  /** Absent if none is pending. */
  revision?: string;
  opensAt?: string;
  objects: ObjectChange[];
}

const MARKS: unknown[] = [CONTENT_ANNOTATION, CREATED_AS_ANNOTATION, PARENT_LABEL, CONTROLLER_UID_LABEL];
const MASK = '(hidden)';

const namesIn = (list: unknown): string[] | undefined =>
  Array.isArray(list) && list.every((item) => typeof item?.name === 'string')
    ? list.map(({ name }) => name)
    : undefined;

/** Whether `live` has every value of `wanted`. Its other fields are defaults, or belong to other controllers. */
function covers(live: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted)) {
    const items = live ?? [];
    return (
      Array.isArray(items) &&
      items.length === wanted.length &&
      wanted.every((item, index) => covers(items[index], item))
    );
  }
  if (isMap(wanted)) return Object.entries(wanted).every(([key, value]) => covers(fieldAt(live, [key]), value));
  return (live ?? null) === (wanted ?? null);
}

/** Follows Metacontroller's merge: wanted fields are set, and applied fields that are no longer wanted are removed. */
function* changesIn(path: FieldPath, live: unknown, applied: unknown, wanted: unknown): Generator<FieldChange> {
  const sample = wanted ?? applied;
  const [names, liveNames] = [namesIn(sample), namesIn(live ?? [])];
  const steps = isMap(sample)
    ? [...new Set([wanted, applied].flatMap((one) => (isMap(one) ? Object.keys(one) : [])))]
    : names && liveNames && new Set(names).size === names.length && wanted !== undefined
      ? [...new Set([...names, ...(namesIn(applied) ?? [])])].map((name) => ({ name }))
      : undefined;
  if (!steps) {
    const isSame = covers(live, wanted) && !(Array.isArray(applied) && !covers(wanted, applied));
    if (!isSame) yield { path: formatPath(path), from: live, to: wanted ?? undefined };
    return;
  }
  const [before, after] = [
    liveNames?.filter((name) => names?.includes(name)),
    names?.filter((name) => liveNames?.includes(name)),
  ];
  if (before && after && !isDeepStrictEqual(before, after))
    yield { path: `${formatPath(path)} (order)`, from: before, to: after };
  for (const step of steps) {
    if (path[0] === 'metadata' && MARKS.includes(step)) continue;
    const [inLive, inApplied, inWanted] = [live, applied, wanted].map((root) => fieldAt(root, [step]));
    yield* changesIn([...path, step], inLive, inApplied, inWanted);
  }
}

/** If the object does not exist, every field is new. */
export function fieldChanges(
  manifest: KubeObject,
  live: KubeObject | undefined,
  ignored: IgnoredField[] = [],
): FieldChange[] {
  const applied = (live && lastApplied(live)) ?? {};
  const written = withClaimsRetained(manifest);
  const wanted = live
    ? keepOverridden(keepIgnored(storedForm(written, live, false), live, applied, ignored), live)
    : written;
  const content = ({ apiVersion: _, kind: __, metadata, ...rest }: Record<string, unknown>): unknown => ({
    metadata: { labels: fieldAt(metadata, ['labels']), annotations: fieldAt(metadata, ['annotations']) },
    ...rest,
  });
  const changes = [...changesIn([], live, content(applied), content(wanted))];
  if (manifest.kind !== 'Secret') return changes;
  const masked = (value: unknown): unknown => (value === undefined ? undefined : MASK);
  return changes.map(({ path, from, to }) => ({ path, from: masked(from), to: masked(to) }));
}

export async function diffOf(cluster: Cluster, environment: Schedule): Promise<Diff> {
  if (!isEnvironment(environment))
    throw usageError(environment, 'has no revisions; only a ScheduledEnvironment holds changes back');
  const { pendingRevision, pendingChanges, gate } = environmentStatus(environment);
  const revision = await wantedRevision(cluster, environment);
  if (!pendingRevision) return { objects: [] };
  if (revision.name !== pendingRevision) {
    throw new OperateError(
      'Unanswered',
      `${titleOf(environment)} renders here as ${revision.name}, and its status has ${pendingRevision}. Try again in a moment; if that stays, this command and the install are of different versions`,
    );
  }
  const { added, changed, removed = [] } = pendingChanges ?? {};
  const ignored = [
    ...compileIgnoredFields((environment.spec as EnvironmentSpec).ignoreFields),
    ...replicasLeftToKeda(revision.objects),
  ];
  const changeOf = async (manifest: KubeObject): Promise<ObjectChange[]> => {
    const key = objectKey(manifest, environment.metadata.namespace);
    // The status lists no changes if the applied revision has been deleted.
    if (pendingChanges && !added?.includes(key) && !changed?.includes(key)) return [];
    const change = added?.includes(key) ? 'added' : 'changed';
    const found = await withLiveObject(cluster, manifest).catch(despite(['Forbidden'], (error) => error));
    if (found instanceof OperateError) return [{ key, change, fields: [], note: found.message }];
    const note = runsOnce(manifest)
      ? 'it runs again'
      : change === 'changed' && !found.live
        ? 'it does not exist now'
        : undefined;
    return [{ key, change, fields: fieldChanges(manifest, found.live, ignored), note }];
  };
  const objects = (await Promise.all(revision.objects.map(changeOf))).flat();
  return {
    revision: pendingRevision,
    opensAt: gate?.nextOpenTime,
    objects: [...objects, ...removed.map((key): ObjectChange => ({ key, change: 'removed', fields: [] }))],
  };
}
