/**
 * `helm uninstall` deletes the objects in the manifest that Helm stored for the release. It looks for
 * `helm.sh/resource-policy: keep` in that manifest, not on the live objects, so the annotation has to go there.
 */
import { gunzipSync, gzipSync } from 'node:zlib';
import { isMap, parseDocument } from 'yaml';
import { type KubeObject, valueAt } from '../../api/objects.ts';
import type { Cluster, Type, Write } from '../cluster.ts';
import { despite, OperateError } from '../errors.ts';
import { type Action, patchOf } from './action.ts';

const POLICY = 'helm.sh/resource-policy';
export const HELM_KEEP = { [POLICY]: 'keep' };

const SECRETS: Type = { apiVersion: 'v1', kind: 'Secret', plural: 'secrets', namespaced: true };

/** `namespace/name` of the Helm release that installed the object, if one did. */
export function releaseOf({ metadata: { annotations } }: KubeObject): string | undefined {
  const name = annotations?.['meta.helm.sh/release-name'];
  return name && `${annotations?.['meta.helm.sh/release-namespace']}/${name}`;
}

function withKeepPolicy(text: string): string {
  // The failsafe schema reads every scalar as text, so that one such as 0644 is written back as it was.
  const document = parseDocument(text, { schema: 'failsafe', uniqueKeys: false });
  const path = ['metadata', 'annotations'];
  if (!isMap(document.get('metadata')) || document.getIn([...path, POLICY]) === 'keep') return text;
  if (isMap(document.getIn(path))) document.setIn([...path, POLICY], 'keep');
  else document.setIn(path, document.createNode(HELM_KEEP));
  return document.toString({ lineWidth: 0 });
}

/** A release's record is JSON, compressed and in base64, which the Secret encodes once more. */
function keepAllOf(record: KubeObject): Write[] {
  const packed = Buffer.from(String(valueAt(record, ['data', 'release'])), 'base64').toString();
  const release = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString());
  const before: string = release.manifest ?? '';
  const manifest = before
    .split(/^---[ \t]*\r?\n/m)
    .map(withKeepPolicy)
    .join('---\n');
  if (manifest === before) return [];
  const repacked = gzipSync(JSON.stringify({ ...release, manifest })).toString('base64');
  return [patchOf(record, { data: { release: Buffer.from(repacked).toString('base64') } }, SECRETS)];
}

/**
 * Makes `helm uninstall` forget the releases of `objects` and delete nothing. That covers a release's other objects
 * too, because the adopted ones still need them: its Secrets hold the passwords to its data.
 */
export async function protectFromUninstall(
  cluster: Cluster,
  objects: KubeObject[],
): Promise<Pick<Action, 'writes' | 'notes'>> {
  const result: Pick<Action, 'writes' | 'notes'> = { writes: [], notes: [] };
  for (const release of new Set(objects.flatMap((object) => releaseOf(object) ?? []))) {
    const [namespace, name] = release.split('/');
    const records = await cluster.list(SECRETS, { namespace, labelSelector: `owner=helm,name=${name}` }).catch(
      despite(['Forbidden'], ({ message }) => {
        throw new OperateError('Forbidden', `the Helm release ${release} cannot be made safe to uninstall: ${message}`);
      }),
    );
    // Helm uninstalls by the latest revision, and a rollback copies an earlier one.
    const writes = records.flatMap(keepAllOf);
    if (writes.length === 0) continue;
    result.writes.push(...writes);
    result.notes.push(
      `Marks the objects of the Helm release ${release} as kept, so that \`helm uninstall\` deletes none.`,
    );
  }
  return result;
}
