import type { Verdict } from '../../api/conditions.ts';
import { valueAt } from '../../api/objects.ts';
import type { OptOutOptions } from '../../api/opt-out.ts';
import type { Observation } from '../../api/planning.ts';
import { SpecError } from '../../api/problems.ts';
import { WAKE_NEEDS_OPT_OUTS, type WakeOnVisit } from '../../api/wake-on-visit.ts';
import { notReady } from '../../template/readiness.ts';
import { formatDuration, parseDuration } from '../../time/duration.ts';
import { compileOptOutPolicy } from '../opt-outs/policy.ts';

/** Throws a SpecError if the schedule would refuse every opt-out that the button of the wake page creates. */
export function checkWakeOnVisit(wakeOnVisit: WakeOnVisit | undefined, options: OptOutOptions | undefined): void {
  if (!wakeOnVisit) return;
  const { allowed, maxDuration } = compileOptOutPolicy(options, 'spec.optOutOptions');
  if (!allowed) throw new SpecError('spec.wakeOnVisit', WAKE_NEEDS_OPT_OUTS);
  const field = 'spec.wakeOnVisit.duration';
  const length = parseDuration(wakeOnVisit.duration, field);
  if (maxDuration !== undefined && length > maxDuration) {
    throw new SpecError(field, `is over optOutOptions.maxAllowedDuration, which is ${formatDuration(maxDuration)}`);
  }
}

/** The condition `WakePageAvailable`, which a schedule has only while its `wakeOnVisit` can have no effect. */
export function wakePageVerdict({ parent, settings }: Observation): Verdict | undefined {
  if (settings.wakeServer !== false || !valueAt(parent, ['spec', 'wakeOnVisit'])) return undefined;
  return notReady(
    'NoWakeServer',
    'wakeOnVisit has no effect, because the wake server is not installed. Run `cronresource install` again with `--wake`, or set `wake.enabled` in the chart.',
  );
}
