import { SCHEDULED_ENVIRONMENT } from '../src/api/environment.ts';
import type { EnvironmentStatus } from '../src/api/environment-status.ts';
import { MAINTENANCE_WINDOW } from '../src/api/maintenance-window.ts';
import { API_VERSION } from '../src/api/objects.ts';
import { planEnvironment } from '../src/controllers/environments/plan.ts';
import { templateRules } from '../src/template/resolve.ts';
import { withTemplateVersion } from '../src/template/version-status.ts';
import { ALL_CALENDARS } from '../src/time/holidays.ts';
import type { Hook } from './hook.ts';
import { sharedRules } from './related.ts';

export const scheduledEnvironmentHook: Hook<EnvironmentStatus> = {
  definition: SCHEDULED_ENVIRONMENT,
  customize: (parent, controller) => [
    ...templateRules(parent),
    ...sharedRules(parent, controller),
    // All of them, because a window selects by labels, and this answer is cached until the spec changes.
    { apiVersion: API_VERSION, resource: MAINTENANCE_WINDOW.plural, labelSelector: {} },
    // Its template's schedules may name any.
    ALL_CALENDARS,
  ],
  sync: (observation) => withTemplateVersion(planEnvironment(observation), observation),
};
