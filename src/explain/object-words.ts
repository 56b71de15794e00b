/** Describes in words what an object does. schedule-words.ts describes when. */

import { type ClusterScalingSpec, TIME_ZONE_ANNOTATION } from '../api/cluster-scaling.ts';
import type { CronResourceSpec } from '../api/cron-resource.ts';
import type { CronResourceTemplateSpec } from '../api/cron-resource-template.ts';
import type { HolidayCalendarSpec } from '../api/holiday-calendar.ts';
import type { LabelSelector } from '../api/label-selector.ts';
import type { MaintenanceWindowSpec } from '../api/maintenance-window.ts';
import { type JsonMap, type KubeObject, valueAt } from '../api/objects.ts';
import type { ScheduleOptOutSpec } from '../api/opt-out.ts';
import { type Effect, type ExcludeRef, namesOf, type OverrideSpec } from '../api/override.ts';
import { allValuesOf, entriesOf, valuesOf } from '../api/override-values.ts';
import { someOf } from '../api/problems.ts';
import { withParsedPatch } from '../controllers/overrides/patches.ts';
import type { Inspected } from '../inspect/inspect.ts';
import type { Operation } from '../kube/json-patch.ts';
import { counted } from '../text/terminal.ts';
import { formatDuration, parseDurationOrMinutes } from '../time/duration.ts';
import { pipelineInWords } from './pipeline-words.ts';

type Sentences = (string | false | undefined)[];

function selectorInWords({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const parts = [
    ...Object.entries(matchLabels).map(([key, value]) => `${key}=${value}`),
    ...matchExpressions.map(({ key, operator, values }) => `${key} ${operator}${values?.length ? ` (${values})` : ''}`),
  ];
  return parts.length > 0 ? ` with ${parts.join(',')}` : '';
}

function refsInWords(refs: ExcludeRef[]): string {
  const words = refs.map((ref) => {
    const { kind = 'object', labelSelector } = ref;
    const names = namesOf(ref);
    return `${names ? `${kind} ${someOf(names)}` : `every ${kind}`}${selectorInWords(labelSelector)}`;
  });
  return someOf(words, 6);
}

function objectsInWords(objects: JsonMap[]): string {
  const words = objects.map((object) => {
    const kind = typeof object.kind === 'string' ? object.kind : 'object';
    const name = valueAt(object, ['metadata', 'name']);
    return typeof name === 'string' ? `${kind} ${name}` : `${/^[aeiou]/i.test(kind) ? 'an' : 'a'} ${kind}`;
  });
  return someOf(words, 6);
}

function templateInWords({ objects, object }: Inspected): string | undefined {
  const shared = valueAt(object.spec, ['template', 'objectReference', 'objectName']);
  if (objects.length === 0) return shared === undefined ? undefined : `the objects of the template ${shared}`;
  return objectsInWords(objects.map((each) => each.object)) + (shared ? ` (from the template ${shared})` : '');
}

const POLICIES = {
  Forbid: 'is skipped',
  Replace: 'ends that run and takes its place',
  Allow: 'starts beside it',
  Extend: 'lengthens that run',
  Queue: 'waits, and starts when that has finished',
};

function cronResource(inspected: Inspected): Sentences {
  const {
    schedule,
    concurrencyPolicy = 'Forbid',
    completionCriteria,
    pauseAfterFailures,
    retention,
  } = inspected.object.spec as CronResourceSpec;
  const copies = (schedule.replicas ?? 1) > 1 ? `${schedule.replicas} copies of ` : '';
  const { windowed, type } = inspected.timetables[0]?.calendar ?? {};
  const judged = completionCriteria?.selector ?? completionCriteria?.failureSelector;
  const canFinish = judged || inspected.objects.some(({ object }) => object.kind === 'Job' || object.kind === 'Pod');
  const repeats = !type?.endsWith('Once');
  const isKnown = inspected.objects.length > 0;
  const deletion = retention?.afterWindow ? `${retention.afterWindow} after` : 'when';
  return [
    `Each run creates ${copies}${templateInWords(inspected)}${windowed ? `, deleted ${deletion} its window closes` : ''}.`,
    repeats && !windowed && !canFinish && isKnown
      ? 'Each run lasts until the next takes its place.'
      : repeats && `A slot that finds a run unfinished ${POLICIES[concurrencyPolicy]} (${concurrencyPolicy}).`,
    completionCriteria?.timeout && `A run times out after ${completionCriteria.timeout}.`,
    pauseAfterFailures !== undefined && `Pauses after ${counted(pauseAfterFailures, 'failure')} in a row.`,
    ...pipelineInWords(inspected),
  ];
}

function valuesInWords(values: Effect): string {
  const { replicas, minReplicas, maxReplicas, minResources, patch } = withParsedPatch(values);
  const patched = Array.isArray(patch) ? (patch as Operation[]).map(({ path }) => path) : Object.keys(patch ?? {});
  const words = [
    replicas !== undefined && `exactly ${counted(replicas, 'replica')}`,
    minReplicas !== undefined && `at least ${counted(minReplicas, 'replica')}`,
    maxReplicas !== undefined && `at most ${counted(maxReplicas, 'replica')}`,
    ...(minResources ?? []).map(({ containerName, resources }) => {
      const amounts = Object.entries(resources).map(([name, amount]) => `${name} ${amount}`);
      return `at least ${amounts.join(', ')} in the container ${containerName}`;
    }),
    patch && `a patch of ${[...new Set(patched)].join(', ')}`,
  ];
  return words.filter(Boolean).join(' and ');
}

function override({ object }: Inspected): Sentences {
  const spec = object.spec as OverrideSpec;
  const { targetRefs = [], excludeRefs, waveTimeout = '5m', endTime, onChange } = spec;
  const waves = [...new Set(targetRefs.map(({ wave = 0 }) => wave))]
    .sort((one, other) => one - other)
    .map((number) => refsInWords(targetRefs.filter(({ wave = 0 }) => wave === number)));
  const effects = allValuesOf(spec).map((values) => {
    const entries = entriesOf(spec).filter((entry) => valuesOf(spec, entry) === values);
    return `${valuesInWords(values)} for ${refsInWords(entries)}`;
  });
  const during =
    object.kind === 'ResourceOverride'
      ? endTime
        ? `Until ${endTime}`
        : 'While it exists'
      : `While ${valueAt(object.spec, ['when']) === 'Outside' ? 'no' : 'a'} window is open`;
  return [
    `${during}: ${effects.join('; ')}. What it changes is then put back.`,
    Boolean(excludeRefs?.length) && `Leaves alone ${refsInWords(excludeRefs ?? [])}.`,
    waves.length > 1 &&
      `Grows in this order, and shrinks in the reverse: ${waves.join('; then ')}. Each wave has up to ${waveTimeout}.`,
    onChange === 'Revert' && 'What others set meanwhile is overridden, and does not come back.',
    onChange === 'Yield' && 'What others set meanwhile stands.',
  ];
}

/** What a MaintenanceWindow selects and freezes. */
export function windowInWords(object: KubeObject): string[] {
  const { schedule, priority, freeze, namespaces, namespaceSelector, selector, targetRefs } =
    object.spec as MaintenanceWindowSpec;
  const place = namespaces ? ` in ${someOf(namespaces, 6)}` : '';
  const labelled = selectorInWords(namespaceSelector);
  const objects = targetRefs ? refsInWords(targetRefs) : 'every ScheduledEnvironment';
  const scope = `${objects}${selectorInWords(selector).replace(' with', targetRefs ? ', with' : ' with')}${place}${labelled && ` in namespaces${labelled}`}`;
  const days = [...(freeze?.dates ?? []), ...(freeze?.calendars ?? []).map((name) => `the dates of ${name}`)];
  return [
    schedule ? `Sets when changes roll out to ${scope}.` : `Freezes changes to ${scope}.`,
    days.length > 0 &&
      `Nothing rolls out on ${someOf(days, 8)} (${freeze?.timeZone ?? schedule?.timeZone ?? 'UTC'}), whatever other windows say.`,
    schedule &&
      priority !== undefined &&
      `Its priority is ${priority}. Among the windows that select an object, only the highest counts.`,
  ].filter((sentence) => typeof sentence === 'string');
}

const WORDS: Record<string, ((inspected: Inspected) => Sentences) | undefined> = {
  CronResource: cronResource,
  ClusterCronResource: cronResource,
  ScheduledScaling: override,
  ResourceOverride: override,
  ClusterScheduledScaling(inspected) {
    const {
      namespaceSelector,
      excludeNamespaces = [],
      timeZoneFromNamespace,
    } = inspected.object.spec as ClusterScalingSpec;
    const except = someOf(["the system's", ...excludeNamespaces], 7);
    return [
      namespaceSelector &&
        `Keeps a ScheduledScaling in every namespace${selectorInWords(namespaceSelector)}, except ${except}.`,
      timeZoneFromNamespace && `A namespace's annotation ${TIME_ZONE_ANNOTATION} sets its zone.`,
      ...override(inspected),
    ];
  },
  HolidayCalendar({ object }) {
    const { dates, workingDates = [] } = object.spec as HolidayCalendarSpec;
    const daysOff = `A schedule that names it in excludeCalendars has no slot on: ${someOf(dates, 12) || 'no day'}.`;
    if (workingDates.length === 0) return [daysOff];
    return [daysOff, `If that schedule is due from Monday to Friday, it is also due on: ${someOf(workingDates, 12)}.`];
  },
  ScheduledEnvironment(inspected) {
    const objects = templateInWords(inspected);
    return [objects ? `Keeps deployed: ${objects}.` : 'Runs workflows, and deploys nothing.'];
  },
  CronResourceTemplate({ object }) {
    const { state, resources = [], allowedNamespaces = [], schedules = [] } = object.spec as CronResourceTemplateSpec;
    const objects = objectsInWords([...(state ? [state] : []), ...resources]) || 'no objects';
    const users = allowedNamespaces.includes('*')
      ? 'every namespace'
      : someOf([object.metadata.namespace as string, ...allowedNamespaces], 6);
    const binding = schedules.map(({ name, type }) => `${name} (${type})`).join(', ');
    return [
      `Shares ${objects}, for use in ${users}. It does nothing until an object refers to it.`,
      binding && `Its schedules bind each environment that does: ${binding}.`,
    ];
  },
  MaintenanceWindow: ({ object }) => windowInWords(object),
  ScheduleOptOut({ object }) {
    const { targetRef, scheduleName, startTime, duration, slots, countFrom } = object.spec as ScheduleOptOutSpec;
    const target = `${scheduleName ? `the schedule ${scheduleName} of ` : ''}${targetRef.kind} ${targetRef.name}`;
    const length =
      duration === undefined ? counted(slots ?? 0, 'slot') : formatDuration(parseDurationOrMinutes(duration, ''));
    const later = countFrom === 'Approval' ? ' or its approval, if that is later' : '';
    return [`Asks to set aside ${target} for ${length}, from ${startTime ?? 'its creation'}${later}.`];
  },
  EnvironmentRevision: () => ['Holds the objects that a ScheduledEnvironment has rolled out.'],
};

export function objectInWords(inspected: Inspected): string[] {
  const { object, suspended, optOuts } = inspected;
  return [
    valueAt(object.spec, ['description']),
    suspended && 'It is suspended.',
    ...(WORDS[object.kind]?.(inspected) ?? []),
    ...optOuts.map(({ name, state, message }) => `The opt-out ${name} is ${state}: ${message}.`),
  ].filter((sentence): sentence is string => typeof sentence === 'string' && sentence !== '');
}
