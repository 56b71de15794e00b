/**
 * The admission policy for Secrets in templates. The built-in `view` role may read schedules but not Secrets, so a value
 * that is written in a template would be shown to people who are not meant to see it.
 */
import { NOT_CONFIDENTIAL_ANNOTATION, RESTORED_LABELS } from '../api/markers.ts';
import type { KubeObject } from '../api/objects.ts';
import { policyOnWrites } from './admission-policy.ts';
import { expressions, fieldOf, metadataOf, objectsOf, TEMPLATE_HOLDERS } from './policy-subjects.ts';

const IS_CONFIDENTIAL = [
  "o.?kind.orValue('') == 'Secret'",
  '(has(o.data) || has(o.stringData))',
  `${fieldOf(metadataOf('annotations'), NOT_CONFIDENTIAL_ANNOTATION)} != 'true'`,
].join(' && ');

/** A schedule has its objects under `template`. A shared template has them in its spec, and in each version. */
function holdsSecret(object: string): string {
  const spec = `dyn(${object}).spec`;
  const sources = `[${spec}, ${spec}.?template.orValue({})] + ${spec}.?versions.orValue([])`;
  return `(${sources}).exists(source, (${objectsOf('source')}).exists(o, ${IS_CONFIDENTIAL}))`;
}

export function secretPolicy(): KubeObject[] {
  const isRestored = RESTORED_LABELS.map((label) => `object.metadata.?labels[?'${label}'].hasValue()`).join(' || ');
  return policyOnWrites('cronresource-secrets', 'Deny', TEMPLATE_HOLDERS, {
    // Refusing an edit or a restore of a schedule that already holds a Secret would hide nothing.
    matchConditions: expressions({ 'is-new': `oldObject == null ? !(${isRestored}) : !(${holdsSecret('oldObject')})` }),
    validations: [
      {
        expression: `!(${holdsSecret('object')})`,
        message: `the template holds the values of a Secret, which everyone with the view role could read here. Create the Secret by itself and refer to it by name, or annotate it ${NOT_CONFIDENTIAL_ANNOTATION}: "true"`,
      },
    ],
  });
}
