import { OBJECT_SCHEMA } from '../../hooks/protocol.ts';
import { API_VERSION, type KubeObject } from '../api/objects.ts';
import { attempt } from '../api/problems.ts';
import { checkNesting, conform } from '../api/validation.ts';
import { EXIT_INVALID, UsageError } from '../documents/errors.ts';
import type { Document } from '../documents/read.ts';
import { checkEnvelope, isMeantAsOurs } from '../inspect/envelope.ts';
import { refusalOf } from './admission.ts';

/**
 * The objects of `documents`, checked as an API server would check them. A document without a name, such as a
 * Kustomization, is left out. Throws a UsageError for an invalid object, or if there is nothing to simulate.
 */
export function storable(documents: Document[]): KubeObject[] {
  const objects = documents
    .filter(({ object }) => isMeantAsOurs(object) || object.metadata.name !== undefined)
    .map(({ file, line, object }) => {
      const problem = attempt(() => {
        conform(OBJECT_SCHEMA, object, '');
        checkNesting(object, object.kind);
        if (isMeantAsOurs(object)) checkEnvelope(object);
      });
      const refusal = problem?.message ?? refusalOf(object);
      if (refusal) throw new UsageError(`${file}:${line}: ${refusal}`, EXIT_INVALID);
      return object;
    });
  if (objects.some(({ apiVersion }) => apiVersion === API_VERSION)) return objects;
  throw new UsageError(`found no object in ${API_VERSION} to simulate`, EXIT_INVALID);
}
