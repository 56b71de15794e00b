import type { Verdict } from '../../api/conditions.ts';
import type { EnvironmentStatus } from '../../api/environment-status.ts';
import type { KubeObject } from '../../api/objects.ts';
import type { Observation } from '../../api/planning.ts';
import { Alarm } from '../../time/instants.ts';
import { presentOf } from '../runs/cursor.ts';
import { latestRecordedTime } from './clock.ts';
import { afterRestore } from './restored.ts';
import { isRevision } from './revision-format.ts';
import { type StoredRevision, storedRevisions } from './stored-revisions.ts';
import { isTaskJob } from './workflow-jobs.ts';

/** The hook request, with its children grouped by role and a `now` that is never earlier than the status. */
export interface Sync extends Observation<EnvironmentStatus> {
  revisions: KubeObject[];
  stored: StoredRevision[];
  jobs: KubeObject[];
  objects: KubeObject[];
  /** Children in another namespace. An environment creates none there, so these are copies that someone made. */
  copies: KubeObject[];
  /** Set if the status is far ahead of the clock. */
  wentBack: Verdict | undefined;
  alarm: Alarm;
}

export function syncOf(observation: Observation<EnvironmentStatus>): Sync {
  const parent = afterRestore(observation.parent);
  const groups: Record<'revisions' | 'jobs' | 'objects' | 'copies', KubeObject[]> = {
    revisions: [],
    jobs: [],
    objects: [],
    copies: [],
  };
  for (const child of observation.children) {
    const isAtHome = (child.metadata.namespace ?? parent.metadata.namespace) === parent.metadata.namespace;
    const group = isRevision(child, parent) ? 'revisions' : isTaskJob(child) ? 'jobs' : 'objects';
    groups[isAtHome ? group : 'copies'].push(child);
  }
  const stored = storedRevisions(groups.revisions, parent);
  const present = presentOf(observation.now, latestRecordedTime(parent.status));
  // A revision whose time is far in the future stays the latest revision, but does not stop the environment.
  const now = Math.max(present.now, ...stored.map(({ takenAt }) => presentOf(observation.now, takenAt).now));
  return { ...observation, ...groups, parent, stored, now, wentBack: present.wentBack, alarm: new Alarm(now) };
}
