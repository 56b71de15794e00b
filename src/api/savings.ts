import { fields, integer, number, type Static, timestamp } from './schema.ts';

export const SavingsSchema = fields(
  'The resource requests of the Pods that this schedule has stopped. This saves money only if a node autoscaler removes the unused nodes.',
  {
    cpuMillis: integer('CPU released now, in thousandths of a core.'),
    memoryBytes: integer('Memory released now, in bytes.'),
    sinceTime: timestamp(
      'When `cpuMillis` or `memoryBytes` last changed. `cpuCoreHours` and `memoryGiBHours` are counted up to this time.',
    ),
    cpuCoreHours: number('CPU released so far, in cores times hours.'),
    memoryGiBHours: number('Memory released so far, in GiB times hours.'),
  },
);
export type Savings = Static<typeof SavingsSchema>;
