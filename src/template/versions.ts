/** Chooses which version of a shared template a parent uses, and applies that version to the template's spec. */

import type { CronResourceTemplateSpec, TemplateVersion } from '../api/cron-resource-template.ts';
import { type KubeObject, valueAt } from '../api/objects.ts';
import { quote, SpecError, someOf } from '../api/problems.ts';
import { variableScope } from './placeholders.ts';
import { isRestored } from './restore.ts';
import type { SharedTemplate, VersionInUse } from './shared-template.ts';

const PIN = 'spec.template.objectReference.version';

const isActive = ({ versionState = 'active' }: TemplateVersion): boolean => versionState === 'active';

/** The version to use, or undefined to use the template without a version. Throws a SpecError. */
export function chooseVersion(
  { versions = [], state, resources, schedules }: CronResourceTemplateSpec,
  template: string,
  pin: string | undefined,
  parent: KubeObject,
): TemplateVersion | undefined {
  const recorded = valueAt(parent, ['status', 'templateVersion']) as VersionInUse | undefined;
  const isInUse = ({ name }: TemplateVersion): boolean => recorded?.template === template && recorded.version === name;
  const title = `CronResourceTemplate ${template}`;
  if (pin === undefined) {
    // A parent stays on the version that it uses, even a disabled one, until a later version is active.
    const last = versions.findLast((version) => isActive(version) || isInUse(version));
    if (last || versions.length === 0 || state || resources || schedules) return last;
    throw new SpecError(PIN, `is required, because ${title} has no active version`, 'VersionNotFound');
  }
  const pinned = versions.find(({ name }) => name === pin);
  const active = versions.filter(isActive).map(({ name }) => name);
  const advice = active.length > 0 ? `; use ${someOf(active.reverse(), 8)}` : '';
  if (!pinned) throw new SpecError(PIN, `${title} has no version ${quote(pin)}${advice}`, 'VersionNotFound');
  // A restore loses the status, so a restored parent is assumed to have used the version before.
  const isUser = isInUse(pinned) || (isRestored(parent) && recorded === undefined);
  if (pinned.versionState !== 'disabled' || isUser) return pinned;
  throw new SpecError(
    PIN,
    `${quote(pin)} of ${title} is disabled, so only objects that already use it may refer to it${advice}`,
    'VersionDisabled',
  );
}

/** The spec with a version laid over it. `field` is the spec's own. Throws a SpecError. */
export function atVersion(
  spec: CronResourceTemplateSpec,
  version: TemplateVersion | undefined,
  field: string,
): SharedTemplate {
  if (!version) return { field, spec, fieldOf: (key) => `${field}.${key}` };
  const { name, versionState, variables = [], ...own } = version;
  const place = spec.versions?.indexOf(version);
  const versionField = `${field}.versions[${place}]`;
  if (spec.versions?.findIndex((other) => other.name === name) !== place) {
    throw new SpecError(`${versionField}.name`, `${quote(name)} is defined twice`);
  }
  // Validate the variables now, because after the merge an error could not name the right field.
  variableScope([spec.variables, `${field}.variables`], [variables, `${versionField}.variables`]);
  const inherited = (spec.variables ?? []).filter((one) => !variables.some((other) => other.name === one.name));
  return {
    field,
    spec: {
      ...spec,
      ...((own.state ?? own.resources) && { state: undefined, resources: undefined }),
      ...own,
      variables: [...inherited, ...variables],
      versionState: versionState === 'draft' ? 'draft' : spec.versionState,
    },
    fieldOf: (key) => `${key in own ? versionField : field}.${key}`,
  };
}
