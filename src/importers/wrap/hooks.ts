/** Reads the hook annotations of Helm and Argo CD. */
import { type KubeObject, valueAt } from '../../api/objects.ts';
import { quote } from '../../api/problems.ts';
import type { Warn } from '../../documents/findings.ts';
import { canFinish } from '../../kube/workload-state.ts';

const HELM_HOOK = 'helm.sh/hook';
const HELM_WEIGHT = 'helm.sh/hook-weight';
const ARGO_HOOK = 'argocd.argoproj.io/hook';
const ARGO_WAVE = 'argocd.argoproj.io/sync-wave';

/** Before, together with, or after the objects that are not hooks. */
export type Moment = 'before' | 'with' | 'after';

export interface Hook {
  tool: 'Helm' | 'Argo CD';
  /** When the hook runs in an install. Undefined if it does not. */
  install: Moment | undefined;
  upgrade: Moment | undefined;
}

/** The events of a rollout, in the order in which they happen. */
const ROLLOUT_EVENTS: Record<Hook['tool'], [event: string, install?: Moment, upgrade?: Moment][]> = {
  Helm: [
    ['pre-install', 'before'],
    ['pre-upgrade', undefined, 'before'],
    ['post-install', 'after'],
    ['post-upgrade', undefined, 'after'],
  ],
  'Argo CD': [
    ['PreSync', 'before', 'before'],
    ['Sync', 'with', 'with'],
    ['PostSync', 'after', 'after'],
  ],
};

/** The events that an environment does not have. */
const OTHER_EVENTS: Record<Hook['tool'], string[]> = {
  Helm: ['pre-delete', 'post-delete', 'pre-rollback', 'post-rollback', 'test', 'test-success'],
  'Argo CD': ['PreDelete', 'PostDelete', 'SyncFail'],
};

export const fieldOf = (annotation: string): string => `metadata.annotations.${annotation}`;

export function annotationOf(object: KubeObject, key: string): string | undefined {
  const value = valueAt(object, ['metadata', 'annotations', key]);
  return value === undefined ? undefined : String(value).trim();
}

/** One tool's hook annotation. */
interface Declared extends Hook {
  field: string;
  events: string[];
}

/** Helm's annotation comes first, because it tells an install from an upgrade. Only Helm ignores letter case. */
function declaredHooks(object: KubeObject): Declared[] {
  const texts = [
    ['Helm', HELM_HOOK, annotationOf(object, HELM_HOOK)?.toLowerCase()],
    ['Argo CD', ARGO_HOOK, annotationOf(object, ARGO_HOOK)],
  ] as const;
  return texts.flatMap(([tool, key, text]) => {
    if (text === undefined) return [];
    const events = text.split(',').map((event) => event.trim());
    const rows = ROLLOUT_EVENTS[tool].filter(([event]) => events.includes(event));
    const [install, upgrade] = [rows.find((row) => row[1])?.[1], rows.find((row) => row[2])?.[2]];
    return { tool, field: fieldOf(key), events, install, upgrade };
  });
}

/** Undefined for an object that is not a hook. */
export const hookOf = (object: KubeObject): Hook | undefined => declaredHooks(object)[0];

/** The field that keeps a hook out of an environment, and why. Either tool's annotation is enough. */
export function hookObstacle(object: KubeObject): [field: string, reason: string] | undefined {
  for (const { tool, field, events, install, upgrade } of declaredHooks(object)) {
    if (tool === 'Argo CD' && events.includes('Skip')) return [field, 'Argo CD does not apply it either'];
    const known = [...ROLLOUT_EVENTS[tool].map(([event]) => event), ...OTHER_EVENTS[tool]];
    const unknown = events.find((event) => !known.includes(event));
    if (unknown !== undefined) return [field, `${quote(unknown)} is not a hook that ${tool} knows`];
    if (!install && !upgrade) return [field, `an environment has no ${events.join(' or ')} hooks`];
  }
  return undefined;
}

const WHOLE_NUMBER = /^[-+]?\d{1,15}$/;

/** The annotations that order the object within its phase. The first one counts. */
function weightKeysOf(object: KubeObject): string[] {
  const tool = hookOf(object)?.tool;
  const keys = tool === 'Helm' ? [HELM_WEIGHT, ARGO_WAVE] : tool ? [ARGO_WAVE, HELM_WEIGHT] : [ARGO_WAVE];
  return keys.filter((key) => annotationOf(object, key) !== undefined);
}

/** Both tools read a weight that is not a whole number as 0. */
export function weightOf(object: KubeObject, [key] = weightKeysOf(object)): number {
  const text = (key && annotationOf(object, key)) ?? '';
  return WHOLE_NUMBER.test(text) ? Number(text) : 0;
}

/** Warns of each part of the object's hook and weight annotations that the environment does not follow. */
export function warnOfHook(object: KubeObject, warn: Warn): void {
  const [key, otherKey] = weightKeysOf(object);
  if (key && !WHOLE_NUMBER.test(annotationOf(object, key) ?? ''))
    warn(fieldOf(key), 'is not a whole number, so it counts as 0');
  if (otherKey && weightOf(object, [otherKey]) !== weightOf(object))
    warn(fieldOf(otherKey), `is ignored, because the object also has ${key}`);
  const [hook, other] = declaredHooks(object);
  if (!hook || !canFinish(object)) return;
  if (other && (other.install !== hook.install || other.upgrade !== hook.upgrade))
    warn(other.field, `is ignored, because the ${object.kind} also has ${HELM_HOOK}`);
  const followed = ROLLOUT_EVENTS[hook.tool]
    .filter(([, install, upgrade]) => (install && install === hook.install) || (upgrade && upgrade === hook.upgrade))
    .map(([event]) => event);
  const dropped = hook.events.filter((event) => !followed.includes(event));
  if (dropped.length > 0)
    warn(hook.field, `the environment runs it at ${followed.join(' and ')}, but not at ${dropped.join(' or ')}`);
}

/** Whether the original tool deletes the hook as soon as the hooks have succeeded. */
export function isTemporary(object: KubeObject): boolean {
  const policies = [HELM_HOOK, ARGO_HOOK].map((key) => annotationOf(object, `${key}-delete-policy`));
  return hookOf(object) !== undefined && /hook-?succeeded/i.test(policies.join());
}

/** These annotations would tell Helm or Argo CD that the object is theirs to run or to delete. */
export function isToolAnnotation(key: string): boolean {
  const prefixes = [HELM_HOOK, 'meta.helm.sh/', ARGO_HOOK, ARGO_WAVE, 'argocd.argoproj.io/tracking-id'];
  return prefixes.some((prefix) => key.startsWith(prefix));
}
