import { CLUSTER_CRON_RESOURCE, CRON_RESOURCE } from '../src/api/cron-resource.ts';
import type { RunStatus } from '../src/api/run-status.ts';
import { planRuns, type RunKind } from '../src/controllers/runs/plan.ts';
import { compileRules } from '../src/controllers/runs/rules.ts';
import { salvageTiming } from '../src/controllers/runs/salvage.ts';
import { templateRules } from '../src/template/resolve.ts';
import { withTemplateVersion } from '../src/template/version-status.ts';
import type { Hook } from './hook.ts';
import { sharedRules } from './related.ts';

const RUNS: RunKind = {
  compile: ({ parent, related, kinds }) => compileRules(parent, related, kinds),
  salvage: ({ parent, related }) => salvageTiming(parent, related),
};

export const cronResourceHook: Hook<RunStatus> = {
  definition: CRON_RESOURCE,
  customize: (parent, controller) => [...templateRules(parent), ...sharedRules(parent, controller)],
  sync: (observation) => withTemplateVersion(planRuns(observation, RUNS), observation),
};

export const clusterCronResourceHook: Hook<RunStatus> = { ...cronResourceHook, definition: CLUSTER_CRON_RESOURCE };
