/** Converts kube-green's SleepInfo. Filters are converted as its controller applies them, which can be surprising. */
import { groupOf, type JsonMap, type KubeObject } from '../../api/objects.ts';
import type { ExcludeRef, TargetRef } from '../../api/override.ts';
import { SpecError } from '../../api/problems.ts';
import { fields, flag, integerOrText, list, mapOf, optional, type Static, text } from '../../api/schema.ts';
import { conformSpec } from '../../api/validation.ts';
import type { Warn } from '../../documents/findings.ts';
import type { ImportContext, Importer } from './conversion.ts';
import { patchFields } from './json-patch.ts';
import { NEEDS_OVERRIDES, scalingsOf, type Target, warnOfTargetKind } from './scalings.ts';
import { sleepTimings } from './sleep-times.ts';

const FilterSchema = fields('', {
  apiVersion: optional(text()),
  kind: optional(text()),
  name: optional(text()),
  matchLabels: optional(mapOf('', text())),
});
type Filter = Static<typeof FilterSchema>;

const SleepInfoSpecSchema = fields('', {
  weekdays: integerOrText(),
  sleepAt: text(),
  wakeUpAt: optional(text()),
  timeZone: optional(text()),
  includeRef: optional(list('', FilterSchema)),
  excludeRef: optional(list('', FilterSchema)),
  suspendDeployments: optional(flag('')),
  suspendStatefulSets: optional(flag('')),
  suspendCronJobs: optional(flag('')),
  patches: optional(list('', fields('', { target: fields('', { group: text(), kind: text() }), patch: text() }))),
});
type SleepInfoSpec = Static<typeof SleepInfoSpecSchema>;

const labelsOf = (filters: Filter[] = []): [string, string][] =>
  filters.flatMap(({ matchLabels = {} }) => Object.entries(matchLabels));

function namesOf(filters: Filter[] = [], target: Target): string[] {
  const prefix = `${groupOf(target.apiVersion)}/`;
  const matching = filters.filter(({ apiVersion, kind }) => kind === target.kind && apiVersion?.startsWith(prefix));
  return [...new Set(matching.flatMap(({ name }) => name || []))];
}

/**
 * In kube-green, an object must match all of `includeRef`, a name restricts only its own kind, and any one label of
 * `excludeRef` excludes an object.
 */
function refsOf(targets: Target[], { includeRef, excludeRef }: SleepInfoSpec, warn: Warn): JsonMap {
  const wanted = labelsOf(includeRef);
  const matchLabels = Object.fromEntries(wanted);
  const clash = wanted.find(([key, value]) => matchLabels[key] !== value);
  if (clash)
    throw new SpecError('spec.includeRef', `asks for two values of ${clash[0]} at once, so it selects nothing`);
  const excludeRefs: ExcludeRef[] = labelsOf(excludeRef).map(([key, value]) => ({
    labelSelector: { matchLabels: { [key]: value } },
  }));
  const targetRefs = targets.flatMap((target): TargetRef[] => {
    excludeRefs.push(...namesOf(excludeRef, target).map((name) => ({ ...target, name })));
    const [name, another] = namesOf(includeRef, target);
    if (another) {
      const cause = `kube-green wants a ${target.kind} to have all the names given, so it selects none`;
      warn(
        'spec.includeRef',
        `${cause}, and neither does the imported schedule; list each under targetRefs if you meant them all`,
      );
      return [];
    }
    if (name === undefined) {
      if (wanted.length === 0 && includeRef?.some((filter) => filter.name)) {
        warn(
          'spec.includeRef',
          `names no ${target.kind}, so kube-green selects all of them, and so does the imported schedule`,
        );
      }
      return [{ ...target, labelSelector: wanted.length > 0 ? { matchLabels } : {} }];
    }
    for (const [key, value] of wanted) {
      excludeRefs.push({
        ...target,
        labelSelector: { matchExpressions: [{ key, operator: 'NotIn', values: [value] }] },
      });
    }
    return [{ ...target, name }];
  });
  if (targetRefs.length === 0) {
    throw new SpecError(
      'spec.includeRef',
      'kube-green wants an object to have all the names given, so it selects none',
    );
  }
  return { targetRefs, excludeRefs: excludeRefs.length > 0 ? excludeRefs : undefined };
}

function convert({ metadata, spec: given }: KubeObject, context: ImportContext): KubeObject[] {
  const { warn } = context;
  const spec = conformSpec(SleepInfoSpecSchema, given);
  const timings = sleepTimings(spec, context);
  const scalings = (name: string, targets: Target[], effect: JsonMap): KubeObject[] =>
    scalingsOf(
      { ...metadata, name },
      timings.map((timing) => ({ ...timing, ...refsOf(targets, spec, warn), ...effect })),
    );

  // If a kind has several patches, counting the built-in one, kube-green applies only the last.
  const patches = new Map(
    spec.patches?.map(({ target, patch }, index) => [`${target.kind}.${target.group}`, { ...target, patch, index }]),
  );
  const builtIn: [boolean, Target][] = [
    [spec.suspendDeployments ?? true, { apiVersion: 'apps/v1', kind: 'Deployment' }],
    [spec.suspendStatefulSets ?? true, { apiVersion: 'apps/v1', kind: 'StatefulSet' }],
    [spec.suspendCronJobs ?? false, { apiVersion: 'batch/v1', kind: 'CronJob' }],
  ];
  const asleep = builtIn.flatMap(([wanted, target]) =>
    wanted && !patches.has(`${target.kind}.${groupOf(target.apiVersion)}`) ? [target] : [],
  );
  const objects = asleep.length > 0 ? scalings(metadata.name, asleep, { replicas: 0 }) : [];
  for (const { group, kind, patch, index } of patches.values()) {
    const field = `spec.patches[${index}]`;
    const target = { apiVersion: group ? `${group}/v1` : 'v1', kind };
    warnOfTargetKind(target, `${field}.target`, warn);
    const effect = patchFields(patch, `${field}.patch`, warn);
    objects.push(...scalings(`${metadata.name}-${kind.toLowerCase()}`, [target], effect));
  }
  if (objects.length === 0) throw new SpecError('spec', 'suspends no kind and has no patches, so it does nothing');
  return objects;
}

export const SLEEP_INFO_IMPORTER: Importer = {
  sources: ['kube-green'],
  accepts: ({ apiVersion, kind }) => kind === 'SleepInfo' && groupOf(apiVersion) === 'kube-green.com',
  convert,
  advice: [
    'Replace each SleepInfo while its namespace is awake, or 0 replicas is saved as the value to put back.',
    'Unlike a SleepInfo, a ScheduledScaling joins an open window at once, and by default scales down again what is scaled up by hand.',
    NEEDS_OVERRIDES,
  ],
};
