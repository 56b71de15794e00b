/** Lists of kinds as an operator types them: `NetworkPolicy,Booking.example.com/v1:bookings:Namespaced`. */
import type { ChildKind } from '../api/child-kinds.ts';
import { GROUP, groupOf, kindKey } from '../api/objects.ts';
import { KNOWN_KINDS } from './known-kinds.ts';

export class KindListError extends Error {}

/** Patterns for the parts of a kind. The parts are put into CEL strings, so they must not allow quotes. */
export const KIND_PARTS = {
  kind: '[A-Z][A-Za-z0-9]*',
  apiVersion: '(?:[a-z0-9][-a-z0-9.]*/)?v[0-9][a-z0-9]*',
  plural: '[a-z][-a-z0-9]*',
};

const FORM = new RegExp(`^(${KIND_PARTS.kind})[.](${KIND_PARTS.apiVersion}):(${KIND_PARTS.plural})(?::(.*))?$`);
const EXAMPLE = 'Booking.example.com/v1:bookings';

/**
 * API groups whose kinds cannot be enabled. Metacontroller creates children with its own service account, so a template
 * inside such a child would never be checked against its author's rights.
 */
export const FORBIDDEN_GROUPS = [GROUP, 'metacontroller.k8s.io'];

export function listItems(list: string): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

/** Whether `name` is the name, the plural or the `Kind.apiVersion` of a kind, in any letter case. */
export function isNamed(kind: ChildKind, name: string): boolean {
  return [kind.kind, kind.plural, kindKey(kind)].some((known) => known.toLowerCase() === name.toLowerCase());
}

function parseKind(item: string, defaultScope?: 'Namespaced'): ChildKind {
  const known = KNOWN_KINDS.find((kind) => isNamed(kind, item));
  if (known) return known;
  const [, kind, apiVersion, plural, scope = defaultScope] = FORM.exec(item) ?? [];
  if (!kind || !apiVersion || !plural) {
    const form = defaultScope ? `PLURAL, as in ${EXAMPLE}` : `PLURAL:SCOPE, as in ${EXAMPLE}:Namespaced`;
    throw new KindListError(
      `"${item}" is not a well-known kind. Write KIND.APIVERSION:${form}; \`kubectl api-resources\` has the parts.`,
    );
  }
  // A child kind has no default scope. If a cluster-scoped kind is declared namespaced, Metacontroller creates and
  // deletes its objects in a loop.
  if (!/^(namespaced|cluster)$/i.test(scope ?? '')) {
    throw new KindListError(`"${item}" must end in its scope, :Namespaced or :Cluster.`);
  }
  if (FORBIDDEN_GROUPS.includes(groupOf(apiVersion))) {
    throw new KindListError(
      `${kind} cannot be enabled: what it creates would escape the check of its author's rights.`,
    );
  }
  return { apiVersion, kind, plural, namespaced: scope?.toLowerCase() === 'namespaced' };
}

/**
 * Removes duplicates. Refuses a kind that is given twice with different details, such as two API versions, because each
 * version would list the other's objects too.
 */
export function distinctKinds(kinds: readonly ChildKind[]): ChildKind[] {
  const seen = new Map<string, ChildKind>();
  for (const kind of kinds) {
    const identity = `${kind.kind}.${groupOf(kind.apiVersion)}`;
    const first = seen.get(identity) ?? kind;
    if (formatKind(first) !== formatKind(kind)) {
      throw new KindListError(`${kind.kind} is enabled twice, as ${formatKind(first)} and as ${formatKind(kind)}.`);
    }
    seen.set(identity, first);
  }
  return [...seen.values()];
}

export function formatKind(kind: ChildKind): string {
  return `${kindKey(kind)}:${kind.plural}:${kind.namespaced ? 'Namespaced' : 'Cluster'}`;
}

/** Kinds for schedules to create. */
export function parseKinds(list: string): ChildKind[] {
  return distinctKinds(listItems(list).map((item) => parseKind(item)));
}

/** Kinds for overrides to change. The scope may be left out, and is then Namespaced. */
export function parseTargetKinds(list: string): ChildKind[] {
  return distinctKinds(listItems(list).map((item) => parseKind(item, 'Namespaced')));
}
