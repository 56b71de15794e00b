import { extended } from '../api/extended.ts';
import type { KubeObject } from '../api/objects.ts';

/** A copy with these annotations, and without those that are given as undefined. */
export function annotated(object: KubeObject, marks: Record<string, string | undefined>): KubeObject {
  const annotations = extended(object.metadata.annotations, marks);
  for (const key in marks) if (marks[key] === undefined) delete annotations[key];
  return { ...object, metadata: extended(object.metadata, { annotations }) };
}
