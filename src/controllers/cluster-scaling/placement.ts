/** Which namespaces get a copy, and which keep the one that they have. */
import {
  type NamespaceProblem,
  POLICY_SIZE_ANNOTATION,
  POLICY_SIZE_STEP,
  SPEC_HASH_ANNOTATION,
} from '../../api/cluster-scaling.ts';
import { digest } from '../../api/hash.ts';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import type { Observation } from '../../api/planning.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { contentIn, copyOf, isNamespace, namespaceTest, type Policy, zoneFor } from './policy.ts';

/** A selected namespace, or the install's namespace with the copy for `clusterTargetRefs`. */
export interface SelectedNamespace {
  namespace: string;
  isForCluster?: boolean;
  observed?: KubeObject;
  wanted?: KubeObject;
  problem?: Omit<NamespaceProblem, 'namespace'>;
}

export interface Placement {
  /** By name. */
  members: SelectedNamespace[];
  children: KubeObject[];
}

/** Copies are updated in place, so one that is to stay as it is must be given whole. */
function unchanged(parent: KubeObject, { metadata, spec }: KubeObject): KubeObject {
  const { [SPEC_HASH_ANNOTATION]: hash, [POLICY_SIZE_ANNOTATION]: size } = metadata.annotations ?? {};
  return copyOf(parent, metadata.namespace, { spec, hash, size });
}

/** A copy under a policy whose spec is wrong. It keeps the last valid spec, but `cronresource pause` must still reach it. */
export function underInvalidPolicy(parent: KubeObject, copy: KubeObject): KubeObject {
  const suspend = valueAt(parent, ['spec', 'suspend']);
  const spec = { ...(copy.spec as object), suspend: typeof suspend === 'boolean' ? suspend : undefined };
  return unchanged(parent, { ...copy, spec });
}

export function place({ parent, children, related, settings }: Observation, policy: Policy): Placement {
  const copies = new Map(children.map((child) => [child.metadata.namespace, child]));
  const existing = related.filter((object) => isNamespace(object) && !object.metadata.deletionTimestamp);
  const selected = existing
    .filter(namespaceTest(policy.spec, settings.systemNamespaces))
    .sort((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
  // At the limit, namespaces that have a copy keep it, so that adding a namespace never scales another one back up.
  let room = policy.capacity - selected.filter(({ metadata }) => copies.has(metadata.name)).length;
  const isOverfull = room < 0;
  const steps = Math.floor(Math.min(selected.length, policy.capacity) / POLICY_SIZE_STEP);
  const size = steps > 0 ? String(steps * POLICY_SIZE_STEP) : undefined;

  const members = selected.map((object): SelectedNamespace => {
    const namespace = object.metadata.name;
    const observed = copies.get(namespace);
    const inZone = (zone: string | undefined): KubeObject =>
      copyOf(parent, namespace, { ...contentIn(policy, zone), size });
    if (observed ? isOverfull : room-- <= 0) {
      const message = `a policy of this size serves ${policy.capacity} namespaces; split it in two`;
      const wanted = observed && unchanged(parent, observed);
      return { namespace, observed, wanted, problem: { reason: 'TooManyNamespaces', message } };
    }
    const zone = attempt(() => zoneFor(policy, object));
    if (!(zone instanceof SpecError)) return { namespace, observed, wanted: inZone(zone) };
    // Keep the copy's current zone, or create no copy. A guessed zone could scale the namespace down in its working
    // hours.
    const wanted = observed && inZone(valueAt(observed, ['spec', 'schedule', 'timeZone']) as string | undefined);
    return { namespace, observed, wanted, problem: { reason: 'InvalidTimeZone', message: zone.message } };
  });

  const [home = ''] = settings.systemNamespaces;
  if (policy.clusterCopy) {
    const wanted = copyOf(parent, home, { spec: policy.clusterCopy, hash: digest(policy.clusterCopy), size });
    members.unshift({ namespace: home, isForCluster: true, observed: copies.get(home), wanted });
  }

  // A copy goes only once its namespace is seen to have left. One that is missing from the cache has not, and one that
  // is being deleted takes its copy along.
  const known = new Set<string | undefined>([home, ...existing.map(({ metadata }) => metadata.name)]);
  const undecided = children.filter(({ metadata }) => !known.has(metadata.namespace));
  const wanted = members.flatMap((member) => member.wanted ?? []);
  return { members, children: [...wanted, ...undecided.map((child) => unchanged(parent, child))] };
}
