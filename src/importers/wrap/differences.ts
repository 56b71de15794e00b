/** Warnings about objects that an environment treats differently from the tool for which they were written. */
import { isMap, type KubeObject } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import type { Warn } from '../../documents/findings.ts';
import { podTemplateOf } from '../../kube/pod-template.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { RUN_ONCE_ANNOTATION } from '../../template/waves.ts';
import { annotationOf, fieldOf, hookOf, warnOfHook } from './hooks.ts';
import { PASSIVE_KINDS, runsOnlyBeforeUpgrade, supportingObjects } from './order.ts';

export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** Annotations with which other deploy tools order, skip, replace or keep an object. */
const UNCONVERTED =
  /^(kapp\.k14s\.io\/(?!identity|original)|werf\.io\/(weight|deploy-|ownership|delete-|replicas-on)|(kustomize|helm)\.toolkit\.fluxcd\.io\/(reconcile|ssa|force|driftDetection)$|config\.kubernetes\.io\/(depends-on|apply-time-mutation)$|(strategy|moniker)\.spinnaker\.io\/(re|use|vers))/;

function warnOfAnnotations(object: KubeObject, warn: Warn): void {
  const { annotations } = object.metadata;
  for (const key of Object.keys(isMap(annotations) ? annotations : {})) {
    if (UNCONVERTED.test(key)) warn(fieldOf(key), 'is not converted, and the environment does not follow it');
    if (key === 'downscaler/original-replicas')
      warn(fieldOf(key), 'a downscaler has scaled this object down; wrap it again when it is up');
  }
  const replaces = annotationOf(object, SYNC_OPTIONS)?.match(/\b(Replace|Force)=true/g);
  if (replaces && !hookOf(object)) {
    const advice = canFinish(object)
      ? '; to run it for each revision, annotate it cronresource.io/run-once: "true"'
      : '';
    warn(
      fieldOf(SYNC_OPTIONS),
      `${replaces.join()} is not converted: the environment updates objects in place${advice}`,
    );
  }
}

/** Whether a container has the name as an argument, as one does that runs `kubectl wait job/NAME`. */
function mentions(workload: KubeObject, name: string): boolean {
  const { initContainers, containers } = (podTemplateOf(workload)?.spec ?? {}) as Record<string, unknown>;
  const words = [initContainers, containers]
    .flat()
    .flatMap((container) => (isMap(container) ? [container.command, container.args].join().split(/[^\w.-]+/) : []));
  return words.includes(name) && words.some((word) => /^jobs?\b/.test(word));
}

/** Returns a function that warns of the differences for one of `objects`. `destroys` is true with a destroy schedule. */
export function differencesAmong(objects: KubeObject[], destroys: boolean): (object: KubeObject, warn: Warn) => void {
  const namesOf = (some: KubeObject[]): string => someOf(some.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
  const databases = supportingObjects(objects).filter(({ kind }) => kind === 'StatefulSet');
  const isHelmChart = objects.some((object) => hookOf(object)?.tool === 'Helm');
  return (object, warn) => {
    warnOfAnnotations(object, warn);
    warnOfHook(object, warn);
    if (!hookOf(object)) {
      if (destroys && object.kind === 'Job' && annotationOf(object, RUN_ONCE_ANNOTATION) === undefined)
        warn(
          'kind',
          `this Job is not a hook, so it runs again at each deploy. To run it only once, annotate it ${RUN_ONCE_ANNOTATION}: install`,
        );
      return;
    }
    if (!canFinish(object)) {
      if (![...PASSIVE_KINDS, 'PersistentVolumeClaim'].includes(object.kind))
        warn(
          'kind',
          'only a Job or a Pod can run as a hook; this object is updated in place, and created at each deploy',
        );
      return;
    }
    if (hookOf(object)?.tool === 'Argo CD' && isHelmChart) {
      const advice = `To run it only once, annotate it ${RUN_ONCE_ANNOTATION}: install`;
      warn(
        'kind',
        `this is a hook only for Argo CD, and not for Helm. It runs for every revision, as under Argo CD. ${advice}`,
      );
    }
    if (runsOnlyBeforeUpgrade(object) && databases.length > 0) {
      const order = `the environment starts or updates ${namesOf(databases)} before this hook, in case the hook needs a database`;
      warn('metadata.name', `${order}. For another order, set cronresource.io/wave`);
    }
    const waiting = destroys ? objects.filter((one) => !hookOf(one) && mentions(one, object.metadata.name)) : [];
    if (waiting.length > 0) {
      warn(
        'metadata.name',
        `${namesOf(waiting)} seems to wait for this Job, but a destroy deletes the Job and a deploy does not run it ` +
          'again. Remove that wait, or put the application to sleep in place of --destroy',
      );
    }
  };
}
