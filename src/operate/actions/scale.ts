/** `scale`: the ResourceOverride that scales one object now, and its removal. */
import { API_VERSION, type KubeObject } from '../../api/objects.ts';
import { type Effect, type OverrideSpec, RESOURCE_OVERRIDE } from '../../api/override.ts';
import { compileOverride } from '../../controllers/overrides/compile.ts';
import { deriveName } from '../../template/names.ts';
import { counted } from '../../text/terminal.ts';
import { formatTime, wholeSecond } from '../../time/instants.ts';
import type { Place } from '../cluster.ts';
import { OperateError } from '../errors.ts';
import { OVERRIDES } from '../reading.ts';
import { commandFor, titleOf } from '../schedules.ts';
import { type Action, patchOf } from './action.ts';

/** Above the priority that schedules usually have, so that the command also wins against sleep. */
const PRIORITY = 1000;

export interface ScaleRequest extends Pick<Effect, 'replicas' | 'minReplicas' | 'maxReplicas'> {
  /** When the original values come back. Without it, the override stays until it is undone. */
  end?: number;
  description: string;
}

/** Each object has one such override, so that a second command replaces the first. */
export function scaleOverridePlace({ kind, metadata }: KubeObject): Place {
  return { name: deriveName(`scale-${kind.toLowerCase()}-${metadata.name}`, ''), namespace: metadata.namespace };
}

/** The object that `cronresource scale` made this override for, if it did. */
export function targetOfScaleCommand({ metadata: { name, namespace }, spec }: KubeObject): KubeObject | undefined {
  const [ref, ...others] = (spec as OverrideSpec).targetRefs;
  if (!ref?.name || others.length > 0) return undefined;
  const target = { apiVersion: ref.apiVersion, kind: ref.kind, metadata: { name: ref.name, namespace } };
  return scaleOverridePlace(target).name === name ? target : undefined;
}

function requireSameTarget(existing: KubeObject, { kind, metadata }: KubeObject): void {
  const target = targetOfScaleCommand(existing);
  if (target?.kind === kind && target.metadata.name === metadata.name) return;
  throw new OperateError('Refused', `${titleOf(existing)} has other targets; rename or delete it`);
}

function sizeInWords({ replicas, minReplicas, maxReplicas }: ScaleRequest): string {
  if (minReplicas && maxReplicas) return `between ${minReplicas} and ${maxReplicas} replicas`;
  const bound = minReplicas ? 'at least ' : maxReplicas ? 'at most ' : '';
  return bound + counted(replicas ?? minReplicas ?? maxReplicas ?? 0, 'replica');
}

export function planScale(target: KubeObject, existing: KubeObject | undefined, request: ScaleRequest): Action {
  const { apiVersion, kind, metadata } = target;
  const { replicas, minReplicas, maxReplicas, description, end } = request;
  const endTime = end === undefined ? undefined : formatTime(wholeSecond(end));
  const values = { replicas, minReplicas, maxReplicas, description, endTime };
  const spec = { targetRefs: [{ apiVersion, kind, name: metadata.name }], priority: PRIORITY, ...values };
  compileOverride(spec);
  const undo = commandFor('scale', target, '--undo');
  const action = {
    title: `Scale ${titleOf(target)} to ${sizeInWords(request)}`,
    notes: [endTime ? `It goes back at ${endTime}, or with ${undo}.` : `It stays so until you run ${undo}.`],
  };
  const place = scaleOverridePlace(target);
  if (!existing) {
    const object = { apiVersion: API_VERSION, kind: RESOURCE_OVERRIDE.kind, metadata: place, spec };
    return { ...action, writes: [{ verb: 'create', type: OVERRIDES, place, object }] };
  }
  requireSameTarget(existing, target);
  if (existing.metadata.deletionTimestamp) {
    throw new OperateError('Refused', `${titleOf(existing)} is still being undone; try again when it is gone`);
  }
  const replacing = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value ?? null]));
  return { ...action, writes: [patchOf(existing, { spec: replacing })] };
}

export function planUndoScale(target: KubeObject, existing: KubeObject | undefined): Action {
  const title = `Undo the scaling of ${titleOf(target)}`;
  if (!existing) return { title, writes: [], notes: ['`cronresource scale` has not changed it.'] };
  requireSameTarget(existing, target);
  return { title, writes: [{ verb: 'delete', type: OVERRIDES, place: scaleOverridePlace(target) }], notes: [] };
}
