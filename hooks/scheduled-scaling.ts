import type { RunStatus } from '../src/api/run-status.ts';
import { SCHEDULED_SCALING } from '../src/api/scaling.ts';
import { optOutRules } from '../src/opt-outs/opt-outs.ts';
import { planScaling } from '../src/scaling/plan.ts';
import type { Hook } from './hook.ts';

export const scheduledScalingHook: Hook<RunStatus> = {
  definition: SCHEDULED_SCALING,
  customize: optOutRules,
  sync: planScaling,
};
