/** Objects that were overridden, and that nothing is going to put back. */
import { PARENT_LABEL } from '../../api/markers.ts';
import type { KubeObject } from '../../api/objects.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import { OVERRIDDEN_LABEL, RECORD_ANNOTATION, readRecord } from '../../api/override-record.ts';
import { entriesOf } from '../../api/override-values.ts';
import { SpecError, someOf } from '../../api/problems.ts';
import type { Cluster } from '../cluster.ts';
import { OVERRIDES, typesNamed } from '../reading.ts';
import { type Schedule, titleOf } from '../schedules.ts';
import { controllerOf } from '../view.ts';
import { type Finding, failed, problemsOrOk, warning } from './finding.ts';

export async function checkRecords(cluster: Cluster, schedules: Schedule[]): Promise<Finding[]> {
  const listOverrides = (): Promise<Schedule[]> => cluster.list(OVERRIDES) as Promise<Schedule[]>;
  const before = await listOverrides();
  const types = await typesNamed(cluster, [
    ...DEFAULT_TARGET_KINDS,
    ...[...schedules, ...before].flatMap(({ spec }) => entriesOf(spec)),
  ]);
  const targets = (
    await Promise.all(types.map((type) => cluster.list(type, { labelSelector: OVERRIDDEN_LABEL })))
  ).flat();
  // An override may be created or deleted while the targets are read. Its targets are not orphans.
  const alive = new Set([...before, ...(await listOverrides())].map(({ metadata }) => metadata.uid));
  const unreadable = targets.filter((target) => readRecord(target) instanceof SpecError);
  const orphans = targets.filter((target) => {
    const record = readRecord(target);
    return !(record instanceof SpecError) && !record?.holders.some(({ uid }) => alive.has(uid));
  });
  const parted = before.filter((override) => override.metadata.labels?.[PARENT_LABEL] && !controllerOf(override));
  const about = (objects: KubeObject[], finding: (names: string) => Finding): Finding[] =>
    objects.length > 0 ? [finding(someOf(objects.map(titleOf)))] : [];
  return problemsOrOk(
    [
      ...about(orphans, (names) =>
        failed(
          `Overridden by a ResourceOverride that no longer exists: ${names}.`,
          `A running override controller puts them back. Their original values are in the annotation ${RECORD_ANNOTATION}.`,
        ),
      ),
      ...about(unreadable, (names) =>
        failed(`The original values of ${names} cannot be read.`, 'Ask `cronresource why KIND/NAME`.'),
      ),
      ...about(parted, (names) =>
        warning(
          `No longer owned by their schedule, as happens after a restore: ${names}.`,
          'Hand them back with `cronresource adopt SCHEDULE`.',
        ),
      ),
    ],
    `Each of ${targets.length} overridden objects has its override.`,
  );
}
