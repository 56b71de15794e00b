/** What to write to one object so that it is paused exactly while its gate is closed. These are pure functions. */
import { isDeepStrictEqual } from 'node:util';
import type { GateStatus } from '../../api/environment-status.ts';
import { canonicalJson } from '../../api/hash.ts';
import { HELD_ANNOTATION, KEEP_PAUSED_ANNOTATION } from '../../api/maintenance-window.ts';
import { isMap, type JsonMap, type KubeObject, valueAt } from '../../api/objects.ts';
import { applyMergePatch, mergePatchBetween } from '../../kube/merge-patch.ts';
import { hasCome } from '../../time/instants.ts';
import { appliedByKubectl, managersOf } from '../overrides/field-managers.ts';
import { type Bypass, bypassMetadata, bypassOf } from './bypass.ts';
import type { Window } from './compile.ts';
import { closedGate, windowGate } from './gate.ts';
import { isManual, knownPatchFor } from './pause-fields.ts';
import { type HoldRecord, isMarked, partUnder, pathsOf, readHoldRecord, undoPatch } from './record.ts';
import { type Labels, refSelects, scopeSelects } from './scope.ts';

/** The field manager of our writes. */
export const WINDOWS_MANAGER = 'cronresource-windows';

/** What the windows say about one object. It depends only on the object's metadata. */
export interface TargetGate {
  /** The names of the windows that select the object. */
  windows: string[];
  status?: GateStatus;
  /** The merge patch that pauses the object. Undefined if only an invalid window selects it. */
  patch?: JsonMap;
  /** Set while a bypass lasts. */
  bypass?: Bypass;
  wakeAt?: number;
}

export type TargetState = 'Held' | 'PausedByOthers' | 'Free';

export interface TargetPlan {
  state: TargetState;
  /** A merge patch, if the object has to change. */
  write?: JsonMap;
}

export const isClosed = ({ status }: TargetGate): boolean => status?.open === false;

export function targetGate(
  object: KubeObject,
  all: Window[],
  namespaceLabels: Labels | undefined,
  now: number,
): TargetGate {
  const record = readHoldRecord(object);
  // A mistake may be why a window no longer selects an object that it held, so the object stays with an invalid window.
  const windows = all.filter(
    ({ name, scope, problem }) =>
      (scope && scopeSelects(scope, object, namespaceLabels)) || (problem && record?.windows.includes(name)),
  );
  const { status, wakeAt } = windowGate(object, windows, record?.gate, now);
  const patches = windows
    .flatMap(({ scope, scopeProblem }) => (scopeProblem ? [] : (scope?.targetRefs ?? [])))
    .filter((ref) => refSelects(ref, object))
    .flatMap<JsonMap>((ref) => ref.patch ?? knownPatchFor(ref) ?? []);
  return {
    windows: status?.holdUntil && record ? record.windows : windows.map(({ name }) => name),
    status,
    patch: patches.length > 0 ? patches.reduce(combined) : (record?.patch ?? knownPatchFor(object)),
    bypass: status?.rule === 'Bypass' ? bypassOf(object) : undefined,
    wakeAt,
  };
}

/** Like applying one patch to the other, except that a `null` is kept. */
function combined(one: JsonMap, other: JsonMap): JsonMap {
  const merged = Object.entries(other).map(([key, value]) => {
    const first = valueAt(one, [key]);
    return [key, isMap(first) && isMap(value) ? combined(first, value) : value];
  });
  return { ...one, ...Object.fromEntries(merged) };
}

export const hasPatch = (object: unknown, patch: JsonMap): boolean =>
  pathsOf(patch).every((path) => isDeepStrictEqual(valueAt(object, path) ?? null, valueAt(patch, path)));

/** The field managers whose own manifests say that the object is paused. A plain patch to the same value leaves no trace. */
function declarersOf(live: KubeObject, patch: JsonMap): string[] {
  if (!hasPatch(live, patch)) return [];
  const appliers = pathsOf(patch)
    .flatMap((path) => managersOf(live, path))
    .filter(({ operation }) => operation === 'Apply');
  const byKubectl = hasPatch(appliedByKubectl(live), patch) ? ['kubectl'] : [];
  return [...new Set([...appliers.map(({ manager }) => manager), ...byKubectl])].sort();
}

/** The object as it would be if no window had paused it. */
function withoutHold(live: KubeObject, gate: TargetGate): KubeObject {
  const record = readHoldRecord(live);
  const patch = record?.patch ?? gate.patch;
  if (!patch) return live;
  // If a tool has removed the annotation, the field managers still show who paused the object.
  const isOurs =
    isMarked(live) ||
    pathsOf(patch).some((path) => managersOf(live, path).some(({ manager }) => manager === WINDOWS_MANAGER));
  const isWantedByOthers =
    live.metadata.annotations?.[KEEP_PAUSED_ANNOTATION]?.trim().toLowerCase() === 'true' ||
    ((record || !isMarked(live)) && declarersOf(live, patch).some((manager) => !record?.declaredBy?.includes(manager)));
  if (!isOurs || isWantedByOthers) return live;
  // Without a record, only the fields themselves are removed, and the maps around them stay.
  return applyMergePatch(live, undoPatch(live, patch, record?.before ?? mapsOf(patch)));
}

function mapsOf(patch: JsonMap): JsonMap {
  return Object.fromEntries(
    Object.entries(patch).flatMap(([key, value]) => (isMap(value) ? [[key, mapsOf(value)]] : [])),
  );
}

export function planTarget(live: KubeObject, gate: TargetGate, now: number): TargetPlan {
  const { patch, windows, status } = gate;
  const free = withoutHold(live, gate);
  const isManaged = patch !== undefined && !isManual(free);
  const isPausedByOthers = patch !== undefined && (!isManaged || hasPatch(free, patch));
  let wanted = free;
  let record: HoldRecord | undefined;
  if (patch && isClosed(gate)) {
    // An object that someone else has paused gets a record too, so that its gate stays closed through a rename.
    const declaredBy = isPausedByOthers ? [] : declarersOf(live, patch);
    if (isManaged) wanted = applyMergePatch(free, patch);
    record = {
      windows,
      gate: closedGate(status) as GateStatus,
      patch,
      before: partUnder(isManaged ? free : patch, patch),
      declaredBy: declaredBy.length > 0 ? declaredBy : undefined,
    };
  }
  const mark = record ? canonicalJson(JSON.parse(JSON.stringify(record))) : null;
  if (mark !== null || isMarked(live))
    wanted = applyMergePatch(wanted, { metadata: { annotations: { [HELD_ANNOTATION]: mark } } });
  if (hasCome(bypassOf(live)?.until, now)) wanted = applyMergePatch(wanted, { metadata: bypassMetadata(live) });
  const write = mergePatchBetween(live, wanted);
  return {
    state: isPausedByOthers ? 'PausedByOthers' : record ? 'Held' : 'Free',
    write: Object.keys(write).length > 0 ? write : undefined,
  };
}
