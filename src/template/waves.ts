/** The order in which objects are made and deleted. */
import { type KubeObject, valueAt } from '../api/objects.ts';
import { quote, SpecError } from '../api/problems.ts';

export const WAVE_ANNOTATION = 'cronresource.io/wave';
/** On a Job of an environment: it runs once for each revision. */
export const RUN_ONCE_ANNOTATION = 'cronresource.io/run-once';

const WAVE = /^\s*[-+]?\d{1,9}\s*$/;

/** Anyone may annotate a live object, so a value that is not a number counts as 0. */
export function waveOf({ metadata }: KubeObject): number {
  const text = metadata.annotations?.[WAVE_ANNOTATION];
  return text !== undefined && WAVE.test(text) ? Number(text) : 0;
}

/** For an object of a template, once it is filled in. Throws a SpecError. */
export function checkWave({ metadata }: KubeObject, field: string): void {
  const text = metadata.annotations?.[WAVE_ANNOTATION];
  if (text === undefined || WAVE.test(text)) return;
  throw new SpecError(
    `${field}.metadata.annotations.${WAVE_ANNOTATION}`,
    `${quote(text)} is not a whole number, such as "1" or "-5"`,
  );
}

const POD_SPECS = [['spec'], ['spec', 'template', 'spec']];

/**
 * Returns a function that gives the wave in which an object's health is waited for. That is normally the object's own
 * wave. A claim is waited for in the first wave that mounts it, if that is later, because with `WaitForFirstConsumer`
 * it is not bound before.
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
    const mounted = object.kind === 'PersistentVolumeClaim' ? mountedIn.get(object.metadata.name) : undefined;
    return Math.max(waveOf(object), mounted ?? Number.NEGATIVE_INFINITY);
  };
}
