/** The condition `Kept`, which exists only while something about the kept objects needs a person's attention. */
import type { Verdict } from '../api/conditions.ts';
import { isKeptAlways, KEEP_ANNOTATION, KEEP_VALUES, keepOf } from '../api/markers.ts';
import { type KubeObject, objectKey } from '../api/objects.ts';
import type { Observation } from '../api/planning.ts';
import { quote, someOf } from '../api/problems.ts';
import { shellWord } from '../text/commands.ts';
import { claimsOwnedBy, disowningPatch, retentionPatch } from './claims.ts';
import { kubectlTargets } from './hand-over.ts';
import { holdsRelatedClaim, isNamespaceOrVolume, neededNamespacesAndVolumes } from './holders.ts';
import { availableNamespaceOwner, namespaceOwnerOf } from './keep-always.ts';
import { notReady } from './readiness.ts';

type View = Pick<Observation, 'parent' | 'related' | 'children'>;

const patchCommand = (object: KubeObject, type: string, patch: unknown): string =>
  `\`kubectl patch ${kubectlTargets([object])} --type ${type} -p ${shellWord(JSON.stringify(patch))}\``;

/** What is wrong with a value of the keep annotation, if anything. */
export function keepValueProblem(keep: string | undefined): string | undefined {
  if (keep === undefined || KEEP_VALUES.includes(keep)) return undefined;
  return `${quote(keep)} is not "true", "false" or "always", so the object is never deleted`;
}

function missingOwner(view: View, first: KubeObject, names: string): Verdict {
  const { kind } = view.parent;
  const keeper = availableNamespaceOwner(view);
  const advice = keeper
    ? `Add one with ${patchCommand(first, 'json', [{ op: 'add', path: '/metadata/ownerReferences/-', value: keeper }])}.`
    : `The controller cannot see a Namespace to use as that owner. Put ${KEEP_ANNOTATION} in the template, or delete this ${kind} only with \`--cascade=orphan\`.`;
  return notReady(
    'KeepNotSet',
    `${names} would be deleted with this ${kind}, because an object outlives its parent only with a Namespace as a second owner. ${advice}`,
  );
}

function unsafePolicy(first: KubeObject, names: string): Verdict {
  return notReady(
    'ClaimsNotRetained',
    `${names} is not deleted on schedule, because \`whenDeleted: Delete\` would delete its claims too. Retain them with ` +
      `${patchCommand(first, 'merge', retentionPatch(first, ['whenDeleted']))}, or annotate it \`${KEEP_ANNOTATION}: "false"\` to allow their deletion.`,
  );
}

function ownedClaims({ related }: View, set: KubeObject, names: string): Verdict {
  const commands = claimsOwnedBy(set, related).map((claim) => patchCommand(claim, 'merge', disowningPatch(claim, set)));
  return notReady(
    'ClaimsNotRetained',
    `${names} is not deleted on schedule, because it still owns claims that would be deleted with it. Kubernetes ` +
      `releases a claim once its Pod runs. To release one now, run ${commands.sort()[0]}.`,
  );
}

/**
 * The `Kept` condition, if there is a problem. `outlivesParent` selects children that must outlive the parent according to the
 * template, though their own annotations do not say so.
 */
export function keepProblem(
  view: View,
  outlivesParent: (child: KubeObject) => boolean = () => false,
): Verdict | undefined {
  const keyOf = (child: KubeObject): string => objectKey(child, view.parent.metadata.namespace);
  const children = view.children.filter(({ metadata }) => !metadata.deletionTimestamp);
  const report = (
    isAffected: (child: KubeObject) => unknown,
    verdict: (first: KubeObject, names: string) => Verdict,
  ): Verdict | undefined => {
    const affected = children.filter(isAffected).sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
    return affected[0] && verdict(affected[0], someOf(affected.map(keyOf)));
  };
  const lasts = (child: KubeObject): boolean => isKeptAlways(child) || outlivesParent(child);
  const holders = neededNamespacesAndVolumes(children.some(isNamespaceOrVolume) ? children : [], lasts);
  const holdsData = (holder: KubeObject): boolean =>
    holders.has(keyOf(holder)) || holdsRelatedClaim(holder, view.related);
  return (
    report(
      (child) => (lasts(child) || (isNamespaceOrVolume(child) && holdsData(child))) && !namespaceOwnerOf(child),
      (first, names) => missingOwner(view, first, names),
    ) ??
    report((child) => retentionPatch(child, ['whenDeleted']), unsafePolicy) ??
    report(
      (child) => claimsOwnedBy(child, view.related).length > 0,
      (first, names) => ownedClaims(view, first, names),
    ) ??
    report(
      (child) => keepValueProblem(keepOf(child)),
      (first) =>
        notReady('KeepValueUnknown', `${keyOf(first)}: ${KEEP_ANNOTATION} ${keepValueProblem(keepOf(first))}.`),
    )
  );
}
