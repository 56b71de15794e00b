import { isMap, type JsonMap } from '../../api/objects.ts';
import { quote, SpecError } from '../../api/problems.ts';
import { checkNesting } from '../../api/validation.ts';
import type { Warn } from '../../documents/findings.ts';
import { jsonOf, parseYaml } from '../../documents/kubectl-yaml.ts';

const hasNull = (value: unknown): boolean =>
  value === null || (typeof value === 'object' && Object.values(value).some(hasNull));

/** The fields of an override that applies kube-green's patch, which is RFC 6902 in YAML. Throws a SpecError. */
export function patchFields(text: string, field: string, warn: Warn): JsonMap {
  const [document] = parseYaml(text).documents;
  let patch: unknown;
  try {
    patch = document?.errors.length === 0 ? jsonOf(document) : undefined;
  } catch {
    // An unresolved alias. The check below rejects it.
  }
  if (!Array.isArray(patch) || patch.length === 0 || !patch.every(isMap)) {
    throw new SpecError(field, 'is not a list of JSON patch operations');
  }
  checkNesting(patch, field);
  for (const { op, path } of patch) {
    if (/\/-\d+(\/|$)/.test(String(path))) {
      throw new SpecError(field, `${quote(path)} counts from the end of a list, which has no counterpart`);
    }
    if (op !== 'remove' || patch.length === 1) continue;
    warn(field, `an object without ${quote(path)} gets none of the patch, where kube-green applies the rest`);
  }
  // `kubectl apply` would drop a null.
  return { patchType: 'JSON', ...(hasNull(patch) ? { patchText: JSON.stringify(patch) } : { patch }) };
}
