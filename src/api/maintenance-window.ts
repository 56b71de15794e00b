import type { KindDefinition } from './kind-definition.ts';
import { labelSelector } from './label-selector.ts';
import { slotFields, slotRules } from './schedule.ts';
import {
  celRules,
  descriptionField,
  duration,
  fields,
  flag,
  list,
  optional,
  type Static,
  shortName,
} from './schema.ts';

export const MaintenanceWindowSpecSchema = fields('When changes may roll out, and to which environments.', {
  description: descriptionField,
  schedule: fields(
    'The times at which changes may roll out.',
    { ...slotFields, scheduleWindow: duration('How long after each scheduled time changes may roll out.') },
    celRules(...slotRules),
  ),
  paused: optional(
    flag('If true, no changes roll out to the selected environments, even while another MaintenanceWindow is open.'),
  ),
  namespaces: optional(
    list('Selects only the environments in these namespaces. Default: all namespaces.', shortName(''), {
      minItems: 1,
      maxItems: 1000,
    }),
  ),
  selector: optional(labelSelector('Selects only the environments with these labels. Default: all environments.')),
});
export type MaintenanceWindowSpec = Static<typeof MaintenanceWindowSpecSchema>;

export const MAINTENANCE_WINDOW: KindDefinition = {
  kind: 'MaintenanceWindow',
  plural: 'maintenancewindows',
  shortNames: ['mwin'],
  namespaced: false,
  description:
    'Sets when changes may roll out to the ScheduledEnvironments that it selects. It takes precedence over their `deploy` schedules and `targetOverrides` for that.',
  spec: MaintenanceWindowSpecSchema,
  columns: [
    { name: 'Cron', type: 'string', jsonPath: '.spec.schedule.cron' },
    { name: 'Window', type: 'string', jsonPath: '.spec.schedule.scheduleWindow' },
    { name: 'Zone', type: 'string', jsonPath: '.spec.schedule.timeZone' },
    { name: 'Paused', type: 'string', jsonPath: '.spec.paused' },
  ],
};
