/** The order in which objects are made and deleted. */
import { type KubeObject, valueAt } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';

export const WAVE_ANNOTATION = 'cronresource.io/wave';
/** On a Job of an environment: it runs once for each revision. */
export const RUN_ONCE_ANNOTATION = 'cronresource.io/run-once';
/** On a `run-once` Job: its wave in the environment's first rollout. */
export const INSTALL_WAVE_ANNOTATION = 'cronresource.io/install-wave';
/** With `"false"`, later waves wait only for the object to exist, and not for it to be healthy. */
export const WAIT_ANNOTATION = 'cronresource.io/wait';

const WAVE = /^\s*[-+]?\d{1,9}\s*$/;

/** Anyone may annotate a live object, so a value that is not a number counts as 0. */
export function waveOf({ metadata }: KubeObject): number {
  const text = metadata.annotations?.[WAVE_ANNOTATION];
  return text !== undefined && WAVE.test(text) ? Number(text) : 0;
}

const waitOf = ({ metadata }: KubeObject): string =>
  metadata.annotations?.[WAIT_ANNOTATION]?.trim().toLowerCase() ?? 'true';

/** For an object of a template, once it is filled in. Throws a SpecError. */
export function checkWave(object: KubeObject, field: string): void {
  checkWaveNumber(object, field, WAVE_ANNOTATION);
  if (waitOf(object) !== 'true' && waitOf(object) !== 'false')
    throw new SpecError(`${field}.metadata.annotations.${WAIT_ANNOTATION}`, 'must be "true" or "false"');
}

export function checkWaveNumber({ metadata }: KubeObject, field: string, annotation: string): void {
  const text = metadata.annotations?.[annotation];
  if (text === undefined || WAVE.test(text)) return;
  throw new SpecError(
    `${field}.metadata.annotations.${annotation}`,
    `${quote(text)} is not a whole number, such as "1" or "-5"`,
  );
}

const POD_SPECS = [['spec'], ['spec', 'template', 'spec']];

/**
 * Returns a function that gives the wave in which an object's health is waited for. That is normally the object's own
 * wave. A claim is waited for in the first wave that mounts it, if that is later, because with `WaitForFirstConsumer`
 * it is not bound before. No wave waits for an object with `wait: "false"`, so its wave is infinite.
 */
export function awaitedWaves(objects: readonly KubeObject[]): (object: KubeObject) => number {
  const mountedIn = new Map<unknown, number>();
  for (const object of objects) {
    for (const volume of POD_SPECS.flatMap((path) => valueAt(object, [...path, 'volumes']) ?? [])) {
      const claim = valueAt(volume, ['persistentVolumeClaim', 'claimName']);
      mountedIn.set(claim, Math.min(waveOf(object), mountedIn.get(claim) ?? Number.POSITIVE_INFINITY));
    }
  }
  return (object) => {
    if (waitOf(object) === 'false') return Number.POSITIVE_INFINITY;
    const mounted = object.kind === 'PersistentVolumeClaim' ? mountedIn.get(object.metadata.name) : undefined;
    return Math.max(waveOf(object), mounted ?? Number.NEGATIVE_INFINITY);
  };
}
