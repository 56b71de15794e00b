/**
 * How objects are stored in an EnvironmentRevision. Revisions outlive upgrades, so changes must be backward compatible.
 */
import { gunzipSync, gzipSync } from 'node:zlib';
import { ENVIRONMENT_REVISION, type RevisionSpec } from '../../api/environment-revision.ts';
import { formatBytes, LIMITS } from '../../api/limits.ts';
import { PARENT_LABEL } from '../../api/markers.ts';
import { API_VERSION, type KubeObject, valueAt } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { deriveName, parentLabel } from '../../template/names.ts';
import { formatTime } from '../../time/instants.ts';

export interface Revision {
  name: string;
  objects: KubeObject[];
  /** The compressed objects, if they have been computed already. */
  packed?: string;
}

/** Whether a child is one of the parent's revisions, and not a copy under another name. */
export function isRevision({ apiVersion, kind, metadata: { name } }: KubeObject, parent: KubeObject): boolean {
  const hash = /-([0-9a-f]{12})$/.exec(name)?.[1];
  return kind === ENVIRONMENT_REVISION.kind && apiVersion === API_VERSION && name === revisionName(parent, hash ?? '');
}

export function revisionName(parent: KubeObject, contentHash: string): string {
  return deriveName(parent.metadata.name, `-${contentHash}`);
}

/** Compressed, because a revision is itself a child, and so has the size limit of one object. */
function pack(objects: KubeObject[]): string {
  return gzipSync(JSON.stringify(objects)).toString('base64');
}

/**
 * Compresses objects that might exceed the size limit, and throws a SpecError if they do. `bytes` is their approximate
 * size as JSON.
 */
export function packedIfLarge(objects: KubeObject[], bytes: number): string | undefined {
  // Base64 adds a third, so below half of the limit even what does not compress at all fits.
  if (bytes < LIMITS.objectBytes / 2) return undefined;
  const packed = pack(objects);
  if (packed.length <= LIMITS.objectBytes) return packed;
  throw new SpecError(
    'spec.template',
    `its objects are ${formatBytes(packed.length)} when compressed; the limit is ${formatBytes(LIMITS.objectBytes)}. ` +
      'Split them between environments',
  );
}

export function revisionChild(
  { name, objects, packed }: Revision,
  parent: KubeObject,
  takenAt: number,
  isInstall: boolean,
): KubeObject {
  const { name: parentName, namespace, generation = 1, uid: environmentUid } = parent.metadata;
  const spec: RevisionSpec = {
    takenTime: formatTime(takenAt),
    generation,
    environmentUid,
    install: isInstall || undefined,
    objects: packed ?? pack(objects),
  };
  const metadata = { name, namespace, labels: { [PARENT_LABEL]: parentLabel(parentName) } };
  return { apiVersion: API_VERSION, kind: ENVIRONMENT_REVISION.kind, metadata, spec };
}

function isObjectInNamespace(value: unknown, namespace: string | undefined): value is KubeObject {
  return (
    [['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => typeof valueAt(value, path) === 'string') &&
    valueAt(value, ['metadata', 'namespace']) === namespace
  );
}

/** The objects of a revision. Undefined if the revision is damaged or has an object in another namespace. */
export function unpack(spec: RevisionSpec, namespace: string | undefined): KubeObject[] | undefined {
  let objects: unknown;
  try {
    const json = gunzipSync(Buffer.from(spec.objects, 'base64'), { maxOutputLength: 2 * LIMITS.runBytes });
    objects = JSON.parse(json.toString());
  } catch {
    return undefined;
  }
  const isValid =
    Array.isArray(objects) && objects.length > 0 && objects.every((one) => isObjectInNamespace(one, namespace));
  return isValid ? (objects as KubeObject[]) : undefined;
}
