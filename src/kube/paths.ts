/** The URL paths of the Kubernetes API. */
import type { ChildKind } from '../api/child-kinds.ts';
import { InvalidNameError } from './api-error.ts';

export const rootOf = (apiVersion: string): string => `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion}`;

/** The path of a collection or, given a name, of an object or its subresource. */
export function pathOf(kind: ChildKind, namespace?: string, name?: string, subresource?: string): string {
  const scope = kind.namespaced && namespace ? ['namespaces', namespace] : [];
  const steps = [...scope, kind.plural, name, subresource].filter((step) => step !== undefined);
  // A URL resolves these to another path, however they are encoded.
  if (steps.some((step) => step === '' || step === '.' || step === '..')) throw new InvalidNameError();
  return [rootOf(kind.apiVersion), ...steps.map(encodeURIComponent)].join('/');
}
