/** `run-once` Jobs: at which revisions each one runs, and in which wave. */
import type { KubeObject } from '../../api/objects.ts';
import { SpecError } from '../../api/problems.ts';
import { annotated } from '../../kube/annotated.ts';
import { canFinish } from '../../kube/workload-state.ts';
import {
  checkWaveNumber,
  INSTALL_WAVE_ANNOTATION,
  RUN_ONCE_ANNOTATION,
  WAVE_ANNOTATION,
} from '../../template/waves.ts';

/** `true` is every revision, `install` the first rollout, and `upgrade` every revision after the first rollout. */
const VALUES = ['true', 'install', 'upgrade'];

const runOnceOf = ({ metadata }: KubeObject): string =>
  metadata.annotations?.[RUN_ONCE_ANNOTATION]?.trim().toLowerCase() ?? 'false';
const installWaveOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[INSTALL_WAVE_ANNOTATION];

export const runsOnce = (object: KubeObject): boolean => VALUES.includes(runOnceOf(object));
export const runsOnlyAtInstall = (object: KubeObject): boolean => runOnceOf(object) === 'install';

/** Whether the object is a Job that does not run in this sort of rollout. */
export const isSkipped = (object: KubeObject, isInstall: boolean): boolean =>
  runOnceOf(object) === (isInstall ? 'upgrade' : 'install');

/** Whether the Job is written for upgrades, and so may expect the previous revision to be running. */
export const expectsPreviousRevision = (object: KubeObject): boolean =>
  runOnceOf(object) === 'upgrade' || installWaveOf(object) !== undefined;

export function inInstallWave(object: KubeObject): KubeObject {
  const wave = installWaveOf(object);
  return wave === undefined ? object : annotated(object, { [WAVE_ANNOTATION]: wave });
}

export function checkRunOnce(object: KubeObject, field: string): void {
  const refuse = (annotation: string, problem: string): never => {
    throw new SpecError(`${field}.metadata.annotations.${annotation}`, problem);
  };
  if (!runsOnce(object) && runOnceOf(object) !== 'false')
    refuse(RUN_ONCE_ANNOTATION, 'must be "true", "false", install or upgrade');
  if (runsOnce(object) && !canFinish(object)) refuse(RUN_ONCE_ANNOTATION, `is for a Job, not a ${object.kind}`);
  if (installWaveOf(object) !== undefined && runOnceOf(object) !== 'true')
    refuse(INSTALL_WAVE_ANNOTATION, `is for a Job that has ${RUN_ONCE_ANNOTATION}: "true"`);
  checkWaveNumber(object, field, INSTALL_WAVE_ANNOTATION);
}
