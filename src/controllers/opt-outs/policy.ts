import type { OptOutOptions } from '../../api/opt-out.ts';
import type { Calendar } from '../../time/calendar.ts';
import { optionalDuration } from '../../time/duration.ts';

/** `optOutOptions`, with its durations in milliseconds. */
export interface OptOutPolicy {
  allowed: boolean;
  needsApproval: boolean;
  needsNames: boolean;
  forbidsSelf: boolean;
  maxDuration?: number;
  maxTimes?: number;
  resetPeriod?: number;
}

/** The schedule that an opt-out applies to. */
export interface OptOutTarget {
  policy: OptOutPolicy;
  calendar: Calendar;
  /**
   * The type of an environment's schedule. An opt-out postpones a `deploy` or `destroy` slot, and skips any other slot.
   */
  type?: string;
  /** True for a `destroy` schedule, which an opt-out with `wake` can undo after its slot. */
  isDestroy?: boolean;
}

export function compileOptOutPolicy(options: OptOutOptions | undefined, field: string): OptOutPolicy {
  const forbidsSelf = options?.approval?.allowSelf === false;
  return {
    allowed: options?.allowOptOut ?? false,
    needsApproval: options?.approval?.required ?? forbidsSelf,
    needsNames: forbidsSelf || options?.approval?.requireNames === true,
    forbidsSelf,
    maxDuration: optionalDuration(options?.maxAllowedDuration, `${field}.maxAllowedDuration`),
    maxTimes: options?.maxAllowedTimes,
    resetPeriod: optionalDuration(options?.resetPeriod, `${field}.resetPeriod`),
  };
}
