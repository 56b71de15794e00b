import type { OptOutOptions } from '../api/opt-out.ts';
import { optionalDuration } from '../time/duration.ts';

/** `optOutOptions`, with its durations in milliseconds. */
export interface OptOutPolicy {
  allowed: boolean;
  needsApproval: boolean;
  maxDuration?: number;
  maxTimes?: number;
  resetPeriod?: number;
}

export function compileOptOutPolicy(options: OptOutOptions | undefined, field: string): OptOutPolicy {
  return {
    allowed: options?.allowOptOut ?? false,
    needsApproval: options?.approval?.required ?? false,
    maxDuration: optionalDuration(options?.maxAllowedDuration, `${field}.maxAllowedDuration`),
    maxTimes: options?.maxAllowedTimes,
    resetPeriod: optionalDuration(options?.resetPeriod, `${field}.resetPeriod`),
  };
}
