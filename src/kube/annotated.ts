import type { KubeObject } from '../api/objects.ts';

/** A copy with these annotations, and without those that are given as undefined. */
export function annotated(object: KubeObject, changes: Record<string, string | undefined>): KubeObject {
  const annotations = { ...object.metadata.annotations, ...changes };
  for (const key in changes) if (changes[key] === undefined) delete annotations[key];
  return { ...object, metadata: { ...object.metadata, annotations: annotations as Record<string, string> } };
}
