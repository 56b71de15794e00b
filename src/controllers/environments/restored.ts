/**
 * An environment that was restored from a backup has no status. It must not repeat a redeploy or bypass that the lost
 * status recorded.
 */
import { digest } from '../../api/hash.ts';
import { isRestored } from '../../template/restore.ts';
import type { EnvironmentResource } from './compiled-schedule.ts';
import { bypassValue, redeployValue } from './requests.ts';

/** The parent, with the `redeploy` and `bypass-gate` values that it was restored with recorded as used. */
export function afterRestore(parent: EnvironmentResource): EnvironmentResource {
  if (!isRestored(parent) || parent.status?.phase) return parent;
  const time = parent.metadata.creationTimestamp;
  const [redeploy, bypass] = [redeployValue(parent), bypassValue(parent)];
  const message = 'ignored, because the annotation was restored from a backup; set a new value to repeat it';
  const status = {
    ...parent.status,
    redeploy: redeploy ? { hash: digest(redeploy), time, message } : undefined,
    bypass: bypass ? { hash: digest(bypass), reason: message, time, state: 'Lapsed' as const } : undefined,
  };
  return { ...parent, status };
}
