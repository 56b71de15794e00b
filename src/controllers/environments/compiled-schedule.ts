import type { NamedSchedule } from '../../api/environment-schedules.ts';
import type { EnvironmentStatus, ScheduleStatus } from '../../api/environment-status.ts';
import type { Resource } from '../../api/objects.ts';
import type { Scope } from '../../template/placeholders.ts';
import type { Calendar } from '../../time/calendar.ts';
import type { OptOutPolicy } from '../opt-outs/policy.ts';

export type EnvironmentResource = Resource<unknown, EnvironmentStatus>;

export type Source = ScheduleStatus['source'];

export interface CompiledSchedule {
  name: string;
  type: NamedSchedule['type'];
  source: Source;
  field: string;
  definition: NamedSchedule;
  calendar: Calendar;
  /**
   * A hash of the fields that decide when slots are due. An edit of the variables, tasks or `scheduleWindow` leaves it
   * unchanged, and so loses no slot.
   */
  hash: string;
  /** A hash of the schedule's variables. Undefined if the schedule has none. */
  variablesHash: string | undefined;
  /** The schedule's original name, if it was renamed. The stagger offset is still derived from that name. */
  firstName: string | undefined;
  policy: OptOutPolicy;
  /** The environment's variables, overridden by the schedule's. */
  scope: Scope;
}
