import type { ChildKind } from './child-kinds.ts';
import { commonStatusFields } from './conditions.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { labelSelector } from './label-selector.ts';
import type { JsonMap } from './objects.ts';
import {
  type CelRule,
  celRules,
  choice,
  descriptionField,
  duration,
  fields,
  flag,
  integer,
  list,
  mapOf,
  optional,
  type Static,
  scalar,
  shortName,
  text,
  timestamp,
  typed,
} from './schema.ts';

export const HPA_KIND: ChildKind = {
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  plural: 'horizontalpodautoscalers',
  namespaced: true,
};

export const DEFAULT_TARGET_KINDS: readonly ChildKind[] = [
  { apiVersion: 'apps/v1', kind: 'Deployment', plural: 'deployments', namespaced: true },
  { apiVersion: 'apps/v1', kind: 'StatefulSet', plural: 'statefulsets', namespaced: true },
  HPA_KIND,
  { apiVersion: 'batch/v1', kind: 'CronJob', plural: 'cronjobs', namespaced: true },
];

export const OVERRIDE_LIMITS = {
  refs: 500,
  /** A target's annotations hold 256 KiB in all, and the record has each patch twice: as requested and as stored. */
  patchBytes: 16 * 1024,
  problems: 100,
  /** The size of `status.tracked`. The entry for a workload that is scaled to 0 takes about 200 bytes. */
  trackedBytes: 256 * 1024,
} as const;

export const ONE_WAY_TO_SELECT = 'set one of name, names and labelSelector; labelSelector: {} selects all';

/** A spec needs one of these, unless each entry of `targetRefs` has one. */
export const EFFECT_FIELDS = ['replicas', 'minReplicas', 'maxReplicas', 'minResources', 'patch', 'patchText'] as const;
export const EFFECT_NEEDED =
  'set replicas, minReplicas, minResources or patch, or else maxReplicas or patchText, in the spec or in each entry of targetRefs';

const INT32_MAX = 2 ** 31 - 1;
const word = (description: string): ReturnType<typeof text> => text(description, { minLength: 1, maxLength: 253 });

const names = optional(
  list('The names of several objects, as an alternative to `name`.', word(''), {
    minItems: 1,
    maxItems: OVERRIDE_LIMITS.refs,
  }),
);

const ExcludeRefSchema = fields(
  'Excludes the objects that match all of the fields that are set.',
  {
    apiVersion: optional(word('The API version of the objects. Only the group is compared. Default: any.')),
    kind: optional(word('The kind of the objects. Default: any.')),
    name: optional(word('The name of the object. Default: any.')),
    names,
    labelSelector: optional(labelSelector('Selects the objects by label. Default: any labels.')),
  },
  celRules({
    rule: 'has(self.kind) || has(self.name) || has(self.names) || has(self.labelSelector)',
    message: 'set kind, name, names or labelSelector',
  }),
);
export type ExcludeRef = Static<typeof ExcludeRefSchema>;

/** Undefined for a reference that takes any name. */
export function namesOf({ name, names }: ExcludeRef): string[] | undefined {
  return name === undefined ? names : [name, ...(names ?? [])];
}

const effectFields = {
  replicas: optional(
    integer(
      'Scales each target to exactly this many replicas. With 0, a CronJob is suspended and a DaemonSet is removed from all nodes. Above 0, the minimum and maximum of an HPA are set to this number. A KEDA ScaledObject is paused at this number.',
      {
        minimum: 0,
        maximum: INT32_MAX,
      },
    ),
  ),
  minReplicas: optional(
    integer(
      'Scales each target to at least this many replicas. If an HPA or a KEDA ScaledObject scales the target, its minimum is raised instead.',
      {
        minimum: 1,
        maximum: INT32_MAX,
      },
    ),
  ),
  maxReplicas: optional(
    integer(
      'Scales each target to at most this many replicas. It lowers the bounds of an HPA or a KEDA ScaledObject, and never raises a value.',
      {
        minimum: 1,
        maximum: INT32_MAX,
        hint: 'for none, write replicas: 0',
      },
    ),
  ),
  minResources: optional(
    list(
      'Raises the resource requests of containers to at least these values. Limits below them are raised too. The change restarts the Pods.',
      fields('The minimum requests of one container.', {
        containerName: shortName('The name of a container or init container.'),
        resources: mapOf('Quantities by resource, such as `{cpu: 500m, memory: 2Gi}`.', {
          ...scalar(),
          hint: 'write the quantities directly, as in resources: {cpu: 500m, memory: 2Gi}',
        } as ReturnType<typeof scalar>),
      }),
      { minItems: 1, maxItems: 32 },
    ),
  ),
  patch: optional(
    typed<JsonMap | unknown[]>({
      type: ['object', 'array'],
      description: 'A patch to apply to each target: a map, or with `patchType: JSON` a list of operations.',
    }),
  ),
  patchText: optional(
    text(
      'The patch as JSON text, as an alternative to `patch`. Use it if the patch contains `null`, which `kubectl apply` drops from `patch`.',
      {
        maxLength: 4 * OVERRIDE_LIMITS.patchBytes,
      },
    ),
  ),
  patchType: optional(
    choice(
      'How the patch is applied. `Merge` (default): maps are merged, `null` removes a field, and a list replaces the whole list. `Strategic`, for built-in kinds: lists such as `containers` and `env` are merged by key. `JSON`: the operations of RFC 6902.',
      ['Merge', 'Strategic', 'JSON'],
    ),
  ),
  onChange: optional(
    choice(
      'What happens when someone else changes an overridden field. `Adopt` (default): the field is overridden again, and their value is restored at the end. `Revert`: the field is overridden again, and the original value is restored at the end. `Yield`: their value stays.',
      ['Adopt', 'Revert', 'Yield'],
    ),
  ),
  priority: optional(
    integer(
      'If two overrides set the same field, the higher priority wins. With equal priorities, the newer override wins. Default: 0.',
      {
        minimum: -INT32_MAX,
        maximum: INT32_MAX,
      },
    ),
  ),
};

export const EffectSchema = fields('What an override does to each target.', effectFields);
export type Effect = Static<typeof EffectSchema>;

/**
 * The CEL rules for `overrideFields`. CEL cannot read `patch`, which has two types, so the admission policy checks that
 * field.
 */
export const overrideRules: CelRule[] = [
  { rule: '!(has(self.replicas) && has(self.minReplicas))', message: 'set replicas or minReplicas, not both' },
  { rule: '!(has(self.replicas) && has(self.maxReplicas))', message: 'set replicas or maxReplicas, not both' },
  {
    rule: '!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas',
    message: 'minReplicas must not be above maxReplicas',
  },
];

function forEntry<Key extends keyof typeof effectFields>(key: Key): (typeof effectFields)[Key] {
  const description = `The same as \`spec.${key}\`, for the objects of this entry.`;
  return optional({ ...effectFields[key], description }) as unknown as (typeof effectFields)[Key];
}

export const TargetRefSchema = fields(
  'Objects of one kind, by name or by label. An entry that has its own `replicas`, `minReplicas`, `maxReplicas` or patch takes none of those from the spec, and no `minResources`.',
  {
    apiVersion: word(
      'The API version of the objects, such as `apps/v1`. Only the group is compared. The controller uses the version that is enabled in the install.',
    ),
    kind: word('The kind of the objects, such as `Deployment`. It must be enabled as a target kind in the install.'),
    name: optional(word('The name of the object.')),
    names,
    labelSelector: optional(labelSelector('Selects objects by label. `{}` selects all of the kind.')),
    wave: optional(
      integer(
        'The order in which targets change. When scaling up, the lowest wave goes first. When scaling down, the highest goes first. Default: 0.',
        { minimum: -1000, maximum: 1000 },
      ),
    ),
    replicas: forEntry('replicas'),
    minReplicas: forEntry('minReplicas'),
    maxReplicas: forEntry('maxReplicas'),
    patch: forEntry('patch'),
    patchText: forEntry('patchText'),
    patchType: forEntry('patchType'),
  },
  celRules(...overrideRules, {
    rule: 'has(self.name) ? !has(self.names) && !has(self.labelSelector) : has(self.names) != has(self.labelSelector)',
    message: ONE_WAY_TO_SELECT,
  }),
);
export type TargetRef = Static<typeof TargetRefSchema>;

/** Not among `overrideFields`, because a ClusterScheduledScaling has `clusterTargetRefs` in its place. */
export const clusterScopedField = optional(
  flag(
    'Set by a ClusterScheduledScaling for its `clusterTargetRefs`. If true, `targetRefs` names cluster-scoped objects. It has an effect only in the namespace where CronResource is installed.',
  ),
);

/** The fields of a ResourceOverride's spec, which a ScheduledScaling has too. */
export const overrideFields = {
  description: descriptionField,
  targetRefs: list('The objects to change, in the same namespace.', TargetRefSchema, {
    minItems: 1,
    maxItems: OVERRIDE_LIMITS.refs,
  }),
  excludeRefs: optional(
    list('Objects to leave unchanged, even if `targetRefs` selects them.', ExcludeRefSchema, {
      maxItems: OVERRIDE_LIMITS.refs,
    }),
  ),
  ...effectFields,
  waveTimeout: optional(
    duration(
      'How long to wait for the Pods of each wave. After that the next wave starts anyway, and Pods that are not ready are reported. Default: `5m`.',
    ),
  ),
  staggered: optional(
    fields(
      'Spreads load by delaying the change and the restore of each target. A given target always gets the same delay.',
      {
        enabled: optional(flag('Turns the delay on. Default: true if `maxInterval` is set.')),
        maxInterval: optional(duration('The upper bound of the delay.')),
      },
    ),
  ),
};

export const OverrideSpecSchema = fields(
  'Which objects to change, and how.',
  {
    ...overrideFields,
    clusterScoped: clusterScopedField,
    endTime: optional(
      text(
        'When the original values are restored, such as `2027-03-01T09:00:00Z`. A time without an offset is in UTC. If a ScheduledScaling controls this override, the ScheduledScaling ends it instead.',
        { maxLength: 64 },
      ),
    ),
  },
  celRules(...overrideRules),
);
export type OverrideSpec = Static<typeof OverrideSpecSchema>;

const ProblemSchema = fields('A problem with one target.', {
  target: text('The kind and name of the target, or the item of `targetRefs` that has the problem.'),
  reason: choice('The cause of the problem, as one CamelCase word.', [
    'KindNotEnabled',
    'TargetNotFound',
    'TargetRefused',
    'TargetOwned',
    'NotApplicable',
    'RecordUnreadable',
    'ApiUnavailable',
    'Outranked',
    'Yielded',
    'RestoreFailed',
    'RecordLost',
    'PodsNotReady',
    'PodsNotStopped',
    'WaveTimedOut',
    'ChangedByOthers',
  ]),
  message: text('A description of the problem.'),
});
export type TargetProblem = Static<typeof ProblemSchema>;

const ReleasedSchema = fields(
  'The total resource requests of the Pods that this override has stopped. Absent if there are none.',
  {
    cpuMillis: integer('CPU, in thousandths of a core.'),
    memoryBytes: integer('Memory, in bytes.'),
  },
);
export type Released = Static<typeof ReleasedSchema>;

const WaveSchema = fields('The wave that is being changed.', {
  direction: choice('Whether this entry is for the targets that scale up or those that scale down.', [
    'Growing',
    'Shrinking',
  ]),
  wave: integer('The number of the wave.'),
  since: timestamp('When the wave started. `waveTimeout` counts from this time.'),
});
export type WaveStatus = Static<typeof WaveSchema>;

const TrackedTargetSchema = fields(
  'A target that is overridden, or that has been restored and whose Pods are still awaited.',
  {
    target: text('The kind and name of the target.'),
    uid: optional(text('The UID of the target.')),
    revision: optional(text('A hash of the overridden values. Absent once the original values are restored.')),
    copy: optional(
      text('The original values as JSON. They are used if someone removes the record annotation from the target.'),
    ),
    unready: optional(
      integer(
        'How many Pods of the target were not ready before the change. The controller does not wait for that many.',
      ),
    ),
    waitingSince: optional(timestamp('When the target was changed. Present until its Pods match the change.')),
    refusedSince: optional(
      timestamp('When the controller first saw that the missing Pods of the target were not being created.'),
    ),
  },
);
export type TrackedTarget = Static<typeof TrackedTargetSchema>;

const OverrideStatusSchema = fields('The current state of the targets.', {
  ...commonStatusFields,
  targets: optional(integer('The number of objects that this override applies to or has yet to restore.')),
  applied: optional(integer('The number of targets that have the requested values.')),
  pending: optional(integer('The number of targets that are waiting for their turn to be changed or restored.')),
  problems: optional(list(`The first ${OVERRIDE_LIMITS.problems} problems, the most serious first.`, ProblemSchema)),
  heldKinds: optional(list('The kinds of the objects that this override has changed and not yet restored.', text())),
  waves: optional(
    list('The waves in progress. Present only while targets are changed or restored in waves.', WaveSchema),
  ),
  tracked: optional(
    list('Internal. What the controller remembers about each target, up to 256 KiB in all.', TrackedTargetSchema),
  ),
  deadline: optional(
    timestamp('While `Ready` is Unknown: the time by which the controller will write the status again.'),
  ),
  wokenAt: optional(
    timestamp('Internal. The controller writes this time when it sees a target change, to trigger a sync.'),
  ),
  released: optional(ReleasedSchema),
});
export type OverrideStatus = Static<typeof OverrideStatusSchema>;

export const RESOURCE_OVERRIDE: KindDefinition = {
  kind: 'ResourceOverride',
  plural: 'resourceoverrides',
  shortNames: ['rovr'],
  namespaced: true,
  description:
    'Changes existing objects for as long as it exists, and restores their original values when it is deleted.',
  spec: OverrideSpecSchema,
  status: OverrideStatusSchema,
  columns: [
    READY_COLUMN,
    { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: 'Targets', type: 'integer', jsonPath: '.status.targets' },
    { name: 'Applied', type: 'integer', jsonPath: '.status.applied' },
    { name: 'Priority', type: 'integer', jsonPath: '.spec.priority', priority: 1 },
  ],
};
