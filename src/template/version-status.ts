import { valueAt } from '../api/objects.ts';
import type { Observation, Plan } from '../api/planning.ts';
import { attempt, SpecError } from '../api/problems.ts';
import { TemplateSchema } from '../api/template.ts';
import { conformSpec } from '../api/validation.ts';
import { findSharedTemplate } from './resolve.ts';

/**
 * `plan`, with `status.templateVersion` set. If the spec is invalid or the template is missing, the stored value is
 * kept.
 */
export function withTemplateVersion<Status>(
  plan: Plan<Status>,
  { parent, related }: Observation<Status>,
): Plan<Status> {
  const recorded = valueAt(parent, ['status', 'templateVersion']);
  if (recorded === undefined && !related.some((object) => valueAt(object, ['spec', 'versions']))) return plan;
  const template = valueAt(parent, ['spec', 'template']);
  const shared = template && attempt(() => findSharedTemplate(conformSpec(TemplateSchema, template), parent, related));
  const templateVersion = shared instanceof SpecError ? recorded : valueAt(shared, ['inUse']);
  return { ...plan, status: { ...plan.status, templateVersion } };
}
