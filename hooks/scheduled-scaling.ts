import { SCHEDULED_SCALING, type ScalingStatus } from '../src/api/scaling.ts';
import { optOutRules } from '../src/controllers/opt-outs/opt-outs.ts';
import { planScaling } from '../src/controllers/scaling/plan.ts';
import { restoreRules } from '../src/template/restore.ts';
import { calendarRules } from '../src/time/holidays.ts';
import type { Hook } from './hook.ts';

export const scheduledScalingHook: Hook<ScalingStatus> = {
  definition: SCHEDULED_SCALING,
  customize: (parent, controller) => [
    ...optOutRules(parent),
    ...calendarRules(parent),
    ...restoreRules(parent, controller),
  ],
  sync: planScaling,
};
