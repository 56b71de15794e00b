import { isKept } from '../api/markers.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import type { Warn } from '../documents/findings.ts';
import { claimTemplatesOf, hasClaimsPerRun } from '../template/claims.ts';
import type { TemplateObject } from '../template/shared-template.ts';

/** An object without a name is named after its run. */
const nameOf = (object: unknown): string => String(valueAt(object, ['metadata', 'name']) ?? '${run.name}');

/**
 * Kubernetes names a StatefulSet's claims after it and its claim templates, and by default lets them outlive it. They
 * are no children of the schedule, so nothing deletes them, unless their Namespace goes with the run.
 */
export function warnOfLeftClaims(objects: TemplateObject[], warn: Warn): void {
  const going = objects.filter(({ object }) => !isKept({ ...object, metadata: object.metadata ?? {} } as KubeObject));
  const namespaces = going.filter(({ object }) => object.kind === 'Namespace').map(({ object }) => nameOf(object));
  for (const { field, object } of going) {
    if (claimTemplatesOf(object).length === 0) continue;
    if (valueAt(object, ['spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted']) === 'Delete') continue;
    if (namespaces.includes(valueAt(object, ['metadata', 'namespace']) as string)) continue;
    if (valueAt(object, ['metadata', 'name']) !== undefined && !hasClaimsPerRun(object)) continue;
    warn(
      field,
      "this StatefulSet's claims are named after the run, so each run leaves new ones behind; to delete them with it, " +
        'set spec.persistentVolumeClaimRetentionPolicy.whenDeleted: Delete, or to use them again, give it a fixed name',
    );
  }
}
