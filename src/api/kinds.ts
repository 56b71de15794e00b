import { CLUSTER_CRON_RESOURCE, CRON_RESOURCE } from './cron-resource.ts';
import { CRON_RESOURCE_TEMPLATE } from './cron-resource-template.ts';
import type { KindDefinition } from './kind-definition.ts';
import { SCHEDULE_OPT_OUT } from './opt-out.ts';

export const KINDS: readonly KindDefinition[] = [
  CRON_RESOURCE,
  CLUSTER_CRON_RESOURCE,
  CRON_RESOURCE_TEMPLATE,
  SCHEDULE_OPT_OUT,
];
