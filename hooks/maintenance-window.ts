import { MAINTENANCE_WINDOW, type MaintenanceWindowStatus } from '../src/api/maintenance-window.ts';
import { planWindow } from '../src/controllers/windows/status.ts';
import { calendarRules } from '../src/time/holidays.ts';
import type { Hook } from './hook.ts';

export const maintenanceWindowHook: Hook<MaintenanceWindowStatus> = {
  definition: MAINTENANCE_WINDOW,
  customize: calendarRules,
  sync: planWindow,
};
