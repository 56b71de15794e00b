/**
 * Admission cannot read the shared template that a spec refers to, so it checks permissions against the declared
 * `kinds`. These checks ensure that the template creates no other kind.
 */
import { kindKey } from '../api/objects.ts';
import { clip, SpecError, someOf } from '../api/problems.ts';
import type { Template } from '../api/template.ts';
import type { SharedTemplate, TemplateObject } from './shared-template.ts';

interface Declaration {
  field: string;
  kinds: string[];
}

export function declarations({ field, spec }: SharedTemplate, reference?: Template['objectReference']): Declaration[] {
  return [
    { field: `${field}.kinds`, kinds: spec.kinds },
    { field: 'spec.template.objectReference.kinds', kinds: reference?.kinds },
  ].filter((declaration): declaration is Declaration => declaration.kinds !== undefined);
}

function requireKind(apiVersion: string, kind: string, user: string, declared: readonly Declaration[]): void {
  const key = kindKey({ apiVersion, kind });
  // A real kind has no dot. Without this check, `kind: Job.batch/v1` would match a declared key.
  const lacking = declared.find(({ kinds }) => kind.includes('.') || !(kinds.includes(kind) || kinds.includes(key)));
  if (!lacking) return;
  const listed = lacking.kinds.length > 0 ? `; it lists ${someOf(lacking.kinds, 8)}` : '';
  throw new SpecError(lacking.field, `lacks ${clip(key, 150)}, which ${user} needs${listed}`, 'KindNotDeclared');
}

/**
 * Throws a SpecError for an undeclared kind. An object without a valid `apiVersion` or `kind` is rejected later, when
 * it is rendered.
 */
export function checkKinds(objects: readonly TemplateObject[], declared: readonly Declaration[]): void {
  for (const { field, object } of objects) {
    const { apiVersion, kind } = object;
    if (typeof apiVersion === 'string' && typeof kind === 'string') requireKind(apiVersion, kind, field, declared);
  }
}

/** Throws a SpecError. */
export function checkWorkflowKind(shared: SharedTemplate, declared: readonly Declaration[]): void {
  const place = shared.spec.schedules?.findIndex(({ workflows }) => workflows) ?? -1;
  if (place >= 0) requireKind('batch/v1', 'Job', `${shared.fieldOf('schedules')}[${place}].workflows`, declared);
}
