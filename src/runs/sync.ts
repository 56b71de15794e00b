import type { KubeObject, Resource } from '../api/objects.ts';
import type { RunStatus } from '../api/run-status.ts';
import type { Exemption } from '../opt-outs/opt-outs.ts';
import type { Alarm } from '../time/instants.ts';
import type { Criteria } from './criteria.ts';
import type { Ledger, PendingRun } from './ledger.ts';
import type { Observed } from './observed.ts';
import type { Rules } from './rules.ts';

/** What the steps of one sync share. */
export interface Sync {
  parent: Resource<unknown, RunStatus>;
  now: number;
  ledger: Ledger;
  observed: Observed;
  alarm: Alarm;
  /** Undefined while the spec is invalid. */
  rules: Rules | undefined;
  /** Set while the spec is invalid too, if this part of it is sound. */
  criteria: Criteria | undefined;
  /** This is the first sync to see the schedule in its present form. */
  edited: boolean;
  exemptions: Exemption[];
  /** Runs of which this sync learnt something that keeps an object from being created again. */
  unrecorded: Set<string>;
  /**
   * Runs that are over, whose objects stay for one more sync. This status may never be stored; were the objects
   * deleted now, the next sync would find neither them nor a record of them, and run the slot again.
   */
  spared: Set<string>;
  /** A slot that is asked for on time. The status says nothing of it, so asking costs no write. */
  silent?: PendingRun;
  /** The objects to create, by key. */
  wanted: Map<string, KubeObject>;
  /** For each run that waits: the objects that have not appeared, or that must go first. */
  waits: Map<string, string[]>;
}

export interface ValidSync extends Sync {
  rules: Rules;
}

/** Slots before this instant do not count, though an open window is joined. */
export function countsFrom({ ledger: { cursor }, rules }: Sync): number {
  return rules?.calendar.windowed ? cursor.sinceTime : Math.max(cursor.sinceTime, cursor.echoTime ?? 0);
}

export function activeExemption({ exemptions }: Sync): Exemption | undefined {
  return exemptions.find((exemption) => exemption.active);
}
