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

export const SCALED_OBJECT_KIND: ChildKind = {
  apiVersion: 'keda.sh/v1alpha1',
  kind: 'ScaledObject',
  plural: 'scaledobjects',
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
  /** A target's annotations hold 256 KiB in all, and each patch is there twice: as asked and as stored. */
  patchBytes: 16 * 1024,
  problems: 100,
  /** Of `status.tracked`. An entry for a workload that is asleep takes about 200 bytes. */
  trackedBytes: 256 * 1024,
} as const;

export const ONE_WAY_TO_SELECT = 'set one of name, names and labelSelector; labelSelector: {} selects all';

/** A spec needs one of these. */
export const EFFECT_FIELDS = ['replicas', 'minReplicas', 'maxReplicas', 'minResources', 'patch', 'patchText'] as const;
export const EFFECT_NEEDED = 'set replicas, minReplicas, minResources or patch, or else maxReplicas or patchText';

const INT32_MAX = 2 ** 31 - 1;
const word = (description: string): ReturnType<typeof text> => text(description, { minLength: 1, maxLength: 253 });

const names = optional(
  list('In place of `name`: several names.', word(''), { minItems: 1, maxItems: OVERRIDE_LIMITS.refs }),
);

const TargetRefSchema = fields(
  'Objects of one kind, by name or by label.',
  {
    apiVersion: word('Such as `apps/v1`. Only the group counts: the enabled version is the one written to.'),
    kind: word('Such as `Deployment`. The operator must have enabled it.'),
    name: optional(word('The name of the object.')),
    names,
    labelSelector: optional(labelSelector('Selects objects by label. `{}` selects all of the kind.')),
    wave: optional(
      integer(
        'Targets that grow go in order of wave, the lowest first, and those that shrink the highest first. Default: 0.',
        { minimum: -1000, maximum: 1000 },
      ),
    ),
  },
  celRules({
    rule: 'has(self.name) ? !has(self.names) && !has(self.labelSelector) : has(self.names) != has(self.labelSelector)',
    message: ONE_WAY_TO_SELECT,
  }),
);
export type TargetRef = Static<typeof TargetRefSchema>;

const ExcludeRefSchema = fields(
  'Objects that match all of the given parts.',
  {
    apiVersion: optional(word('Only the group counts. Default: any.')),
    kind: optional(word('Default: any.')),
    name: optional(word('Default: any.')),
    names,
    labelSelector: optional(labelSelector('Default: any labels.')),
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
      'Exactly this many replicas. At 0 a CronJob is suspended and a DaemonSet matches no node; above 0 an HPA is pinned. A ScaledObject is paused at this number.',
      {
        minimum: 0,
        maximum: INT32_MAX,
      },
    ),
  ),
  minReplicas: optional(
    integer('At least this many replicas. Where an HPA or a ScaledObject scales the target, that gets the floor.', {
      minimum: 1,
      maximum: INT32_MAX,
    }),
  ),
  maxReplicas: optional(
    integer('At most this many replicas. It lowers the bounds of an HPA or a ScaledObject, and raises nothing.', {
      minimum: 1,
      maximum: INT32_MAX,
      hint: 'for none, write replicas: 0',
    }),
  ),
  minResources: optional(
    list(
      'At least these requests. Limits below them are raised too. Changing them restarts the Pods.',
      fields('The floor of one container.', {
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
      description: 'Any other change: a map, or for `patchType: JSON` a list of operations.',
    }),
  ),
  patchText: optional(
    text('In place of `patch`: the same as JSON text, from which `kubectl apply` drops no `null`.', {
      maxLength: 4 * OVERRIDE_LIMITS.patchBytes,
    }),
  ),
  patchType: optional(
    choice(
      '`Merge` (default): maps merge, `null` removes, and a list replaces the whole list. `Strategic`, for built-in kinds: containers, variables and the like merge by their key. `JSON`: the operations of RFC 6902.',
      ['Merge', 'Strategic', 'JSON'],
    ),
  ),
  onChange: optional(
    choice(
      'When someone else changes an overridden field. `Adopt` (default): it is overridden again, and their value comes back at the end. `Revert`: likewise, but the first original comes back. `Yield`: their value stands.',
      ['Adopt', 'Revert', 'Yield'],
    ),
  ),
  priority: optional(
    integer('Where overrides disagree the higher wins, then the newer. Default: 0.', {
      minimum: -INT32_MAX,
      maximum: INT32_MAX,
    }),
  ),
};

export const EffectSchema = fields('What an override does to each target.', effectFields);
export type Effect = Static<typeof EffectSchema>;

/** The fields of a ResourceOverride's spec, which a ScheduledScaling has too. */
export const overrideFields = {
  description: descriptionField,
  targetRefs: list('The objects to change, in the same namespace.', TargetRefSchema, {
    minItems: 1,
    maxItems: OVERRIDE_LIMITS.refs,
  }),
  excludeRefs: optional(list('Objects to leave alone.', ExcludeRefSchema, { maxItems: OVERRIDE_LIMITS.refs })),
  ...effectFields,
  waveTimeout: optional(
    duration(
      'How long Pods are waited for. After that the next wave goes anyway, and Pods that are not ready are reported. Default: 5m.',
    ),
  ),
  staggered: optional(
    fields('Spreads the targets, going in and coming out, by a delay that is fixed for each.', {
      enabled: optional(flag('Turns the delay on. Default: true if `maxInterval` is set.')),
      maxInterval: optional(duration('The delay is less than this.')),
    }),
  ),
};

/** What a CRD can check of `overrideFields`. It cannot see `patch`, which has two types; the admission policy does. */
export const overrideRules: CelRule[] = [
  { rule: '!(has(self.replicas) && has(self.minReplicas))', message: 'set replicas or minReplicas, not both' },
  { rule: '!(has(self.replicas) && has(self.maxReplicas))', message: 'set replicas or maxReplicas, not both' },
  {
    rule: '!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas',
    message: 'minReplicas must not be above maxReplicas',
  },
];

export const OverrideSpecSchema = fields(
  'Which objects have which values while this exists.',
  {
    ...overrideFields,
    endTime: optional(
      text(
        'When the targets are put back, such as `2027-03-01T09:00:00Z`; without an offset it is UTC. While a ScheduledScaling controls the override, that ends it instead.',
        { maxLength: 64 },
      ),
    ),
  },
  celRules(...overrideRules),
);
export type OverrideSpec = Static<typeof OverrideSpecSchema>;

const ProblemSchema = fields('A target that does not have the values asked for.', {
  target: text('Its kind and name, or the entry of `targetRefs`.'),
  reason: choice('Why, as one word for programs.', [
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
  message: text('Why, for people.'),
});
export type TargetProblem = Static<typeof ProblemSchema>;

export const ReleasedSchema = fields(
  'The requests of the Pods that do not run because of this. Absent if there are none.',
  {
    cpuMillis: integer('CPU, in thousandths of a core.'),
    memoryBytes: integer('Memory, in bytes.'),
  },
);
export type Released = Static<typeof ReleasedSchema>;

const WaveSchema = fields('The wave whose turn it is.', {
  direction: choice('Of which targets.', ['Growing', 'Shrinking']),
  wave: integer('Its number.'),
  since: timestamp('When its turn came. `waveTimeout` counts from here.'),
});
export type WaveStatus = Static<typeof WaveSchema>;

const TrackedTargetSchema = fields('A target that this has changed, or has put back and still waits for.', {
  target: text('Its kind and name.'),
  uid: optional(text('Its UID.')),
  revision: optional(text('A hash of the overridden values. Absent once they are put back.')),
  copy: optional(text('Its original values as JSON, in case the record on the target is removed.')),
  unready: optional(integer('How many of its Pods were not ready before the change. So many are not waited for.')),
  waitingSince: optional(timestamp('When it was changed, if its Pods have not followed yet.')),
  refusedSince: optional(timestamp('Since when its missing Pods are not being created.')),
});
export type TrackedTarget = Static<typeof TrackedTargetSchema>;

export const OverrideStatusSchema = fields('What was observed.', {
  ...commonStatusFields,
  targets: optional(integer('How many objects this applies to, or has yet to put back.')),
  applied: optional(integer('How many of them have the values asked for.')),
  pending: optional(integer('How many of them are waiting for their turn, going in or coming out.')),
  problems: optional(list(`The first ${OVERRIDE_LIMITS.problems} problems, the gravest first.`, ProblemSchema)),
  heldKinds: optional(list('The kinds of the objects that this has changed and not yet put back.', text())),
  waves: optional(list('Present while targets move in waves.', WaveSchema)),
  tracked: optional(list("The controller's notes on each target, up to 256 KiB.", TrackedTargetSchema)),
  deadline: optional(
    timestamp('While `Ready` is Unknown: the time by which the controller will write the status again.'),
  ),
  wokenAt: optional(timestamp('When the controller last saw a target change, and wrote this in order to be called.')),
  released: optional(ReleasedSchema),
});
export type OverrideStatus = Static<typeof OverrideStatusSchema>;

export const RESOURCE_OVERRIDE: KindDefinition = {
  kind: 'ResourceOverride',
  plural: 'resourceoverrides',
  shortNames: ['rovr'],
  namespaced: true,
  description: 'Changes existing objects for as long as it exists, and puts them back when it is deleted.',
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
