import type { KubeObject } from '../../api/objects.ts';
import { type Bypass, bypassMetadata } from '../../controllers/windows/bypass.ts';
import { formatTime } from '../../time/instants.ts';
import type { Type } from '../cluster.ts';
import { isSchedule, titleOf } from '../schedules.ts';
import { type Action, patchOf } from './action.ts';

/** Opens the gate of one object. Without `bypass`, ends its bypass. */
export function planBypass(object: KubeObject, type: Type, bypass?: Bypass): Action {
  return {
    title: bypass
      ? `Open the gate of ${titleOf(object)} until ${formatTime(bypass.until)}`
      : `End the bypass of ${titleOf(object)}`,
    schedule: isSchedule(object) ? object : undefined,
    writes: [patchOf(object, { metadata: bypassMetadata(object, bypass) }, type)],
    notes: bypass ? ['Every change to it rolls out until then, also during a freeze.'] : [],
  };
}
