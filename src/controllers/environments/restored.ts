/** An environment that came from a backup has lost its status, and must not do again what that recorded. */
import { digest } from '../../api/hash.ts';
import { isRestored } from '../../template/restore.ts';
import type { EnvironmentResource } from './compile.ts';
import { bypassValue, redeployValue } from './requests.ts';

/** The parent, with the annotations that it came with recorded as spent. */
export function afterRestore(parent: EnvironmentResource): EnvironmentResource {
  if (!isRestored(parent) || parent.status?.phase) return parent;
  const time = parent.metadata.creationTimestamp;
  const [redeploy, bypass] = [redeployValue(parent), bypassValue(parent)];
  const message = 'came with the restore, and is not repeated';
  const status = {
    ...parent.status,
    redeploy: redeploy ? { hash: digest(redeploy), time, message } : undefined,
    bypass: bypass ? { hash: digest(bypass), reason: message, time, state: 'Lapsed' as const } : undefined,
  };
  return { ...parent, status };
}
