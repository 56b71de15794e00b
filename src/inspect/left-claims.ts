import { isKept } from '../api/markers.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import type { Warn } from '../documents/findings.ts';
import { claimTemplatesOf, hasClaimsPerRun } from '../template/claims.ts';
import type { TemplateObject } from '../template/shared-template.ts';

/** An object without a name is named after its run. */
const nameOf = (object: unknown): string => String(valueAt(object, ['metadata', 'name']) ?? '${run.name}');

/**
 * Warns if each run leaves PersistentVolumeClaims behind. Kubernetes names a StatefulSet's claims after the
 * StatefulSet, and by default keeps them when it is deleted. The schedule does not own them, so they stay unless the
 * run's Namespace is deleted.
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
