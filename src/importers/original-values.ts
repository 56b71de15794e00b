/** An object that was read from a cluster may be asleep. Its copy must have the values from before the override. */
import { withField } from '../api/field-path.ts';
import { isMap, type KubeObject } from '../api/objects.ts';
import { LENT_PREFIX, OVERRIDDEN_LABEL, RECORD_ANNOTATION, readRecord } from '../api/override-record.ts';
import { SpecError } from '../api/problems.ts';
import { isIntact, undo, withoutIfEmpty } from '../controllers/overrides/changes.ts';

const LABELS = ['metadata', 'labels'];
const ANNOTATIONS = ['metadata', 'annotations'];

/** The object as it will be when its overrides have ended. Throws a SpecError if their record is damaged. */
export function withOriginalValues(object: KubeObject): KubeObject {
  const record = readRecord(object);
  if (record === undefined) return object;
  if (record instanceof SpecError) {
    throw new SpecError(
      `metadata.annotations.${RECORD_ANNOTATION}`,
      `an override has changed this object, and the record of its original values is damaged (${record.problem}); export it again after the override has ended`,
    );
  }
  // A field that someone has set since the override changed it keeps that person's value.
  const restored = undo(
    object,
    record.fields.filter((change) => isIntact(object, change)),
  );
  const { labels } = object.metadata;
  const lent = Object.keys(isMap(labels) ? labels : {}).filter((key) => key.startsWith(LENT_PREFIX));
  const marks = [[...ANNOTATIONS, RECORD_ANNOTATION], ...[OVERRIDDEN_LABEL, ...lent].map((key) => [...LABELS, key])];
  const unmarked = marks.reduce((result, path) => withField(result, path, undefined), restored);
  return [LABELS, ANNOTATIONS].reduce(withoutIfEmpty, unmarked);
}
