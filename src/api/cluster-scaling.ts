import { commonStatusFields } from './conditions.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { labelSelector } from './label-selector.ts';
import { PolicyNotifySchema, signalStatusFields } from './notify.ts';
import { OVERRIDE_LIMITS, TargetRefSchema } from './override.ts';
import { SavingsSchema } from './savings.ts';
import { scalingFields, scalingRules } from './scaling.ts';
import {
  celRules,
  choice,
  fields,
  flag,
  integer,
  list,
  optional,
  type Static,
  shortName,
  text,
  timestamp,
} from './schema.ts';

/**
 * On the ScheduledScalings that a ClusterScheduledScaling creates, and on their overrides. Admission protects objects
 * with this label.
 */
export const POLICY_LABEL = 'cronresource.io/policy';
/**
 * On a ScheduledScaling that a ClusterScheduledScaling created: a hash of its spec, which shows whether it has the
 * latest edit.
 */
export const SPEC_HASH_ANNOTATION = 'cronresource.io/spec-hash';
/** On the ScheduledScalings of a large policy: how many namespaces it selects, rounded down to `POLICY_SIZE_STEP`. */
export const POLICY_SIZE_ANNOTATION = 'cronresource.io/policy-size';
export const POLICY_SIZE_STEP = 250;
export const TIME_ZONE_ANNOTATION = 'cronresource.io/time-zone';

export const POLICY_LIMITS = { namespaces: 2000, problems: 100 } as const;

export const TARGETS_NEEDED = 'set targetRefs or clusterTargetRefs';
export const SELECTOR_NEEDED = 'namespaceSelector and targetRefs go together; namespaceSelector: {} selects all';

const refList = (description: string): ReturnType<typeof list<typeof TargetRefSchema>> =>
  list(description, TargetRefSchema, { minItems: 1, maxItems: OVERRIDE_LIMITS.refs });

export const ClusterScalingSpecSchema = fields(
  'Which namespaces get a ScheduledScaling, and the spec of that ScheduledScaling.',
  {
    namespaceSelector: optional(
      labelSelector(
        'Selects namespaces by label. `{}` selects all. `kube-*` and the namespaces of CronResource and Metacontroller are never selected. Required with `targetRefs`.',
      ),
    ),
    excludeNamespaces: optional(list('Namespaces to leave out, by name.', shortName(''), { maxItems: 1000 })),
    timeZoneFromNamespace: optional(
      flag(
        `If true, the annotation \`${TIME_ZONE_ANNOTATION}\` on a namespace replaces \`schedule.timeZone\` in that namespace.`,
      ),
    ),
    ...scalingFields,
    targetRefs: optional(refList('The objects to change in each selected namespace.')),
    clusterTargetRefs: optional(
      refList(
        'Cluster-scoped objects to change, such as a Karpenter NodePool. They follow `schedule` in its own time zone, without a stagger.',
      ),
    ),
    notify: optional(PolicyNotifySchema),
  },
  celRules(
    ...scalingRules,
    { rule: 'has(self.targetRefs) || has(self.clusterTargetRefs)', message: TARGETS_NEEDED },
    { rule: 'has(self.targetRefs) == has(self.namespaceSelector)', message: SELECTOR_NEEDED },
  ),
);
export type ClusterScalingSpec = Static<typeof ClusterScalingSpecSchema>;

const NamespaceProblemSchema = fields('A namespace that has a problem.', {
  namespace: text('The name of the namespace.'),
  reason: text('The cause of the problem, as one CamelCase word.'),
  message: text('A description of the problem.'),
});
export type NamespaceProblem = Static<typeof NamespaceProblemSchema>;

const NamespaceCountsSchema = fields('The number of namespaces in each state. The other counts add up to `selected`.', {
  selected: integer('The number of namespaces that this policy selects.'),
  held: integer('The number of namespaces whose targets are overridden now.'),
  free: integer('The number of namespaces whose targets have their original values.'),
  optedOut: integer('The number of namespaces with an active ScheduleOptOut.'),
  inTrouble: integer('The number of namespaces with a problem. `status.problems` describes them.'),
  pending: integer(
    'The number of namespaces whose ScheduledScaling does not have the latest spec yet, or whose targets are being changed or restored.',
  ),
});
export type NamespaceCounts = Static<typeof NamespaceCountsSchema>;

const ClusterScalingStatusSchema = fields('The state of the selected namespaces.', {
  ...commonStatusFields,
  phase: optional(choice('The state of the policy, in one word.', ['Waiting', 'Active', 'Suspended', 'Invalid'])),
  schedule: optional(text('A summary of the schedule, shown by `kubectl get`.')),
  namespaces: optional(NamespaceCountsSchema),
  clusterTargets: optional(
    choice('The state of the objects in `clusterTargetRefs`. The values mean the same as the counts of `namespaces`.', [
      'Held',
      'Free',
      'OptedOut',
      'InTrouble',
      'Pending',
    ]),
  ),
  problems: optional(
    list(`The first ${POLICY_LIMITS.problems} namespaces that have a problem, sorted by name.`, NamespaceProblemSchema),
  ),
  savings: optional(SavingsSchema),
  ...signalStatusFields,
  forwarded: optional(
    list(
      'Internal. Identifies the notifications of the last hour that this policy has collected from its ScheduledScalings, so that none is sent twice.',
      text(''),
    ),
  ),
  awaited: optional(
    fields('Internal. The ScheduledScalings that the controller is waiting for.', {
      hash: text('A hash that identifies the set of ScheduledScalings.'),
      sinceTime: timestamp('When the controller began to wait for this set.'),
    }),
  ),
});
export type ClusterScalingStatus = Static<typeof ClusterScalingStatusSchema>;

export const CLUSTER_SCHEDULED_SCALING: KindDefinition = {
  kind: 'ClusterScheduledScaling',
  plural: 'clusterscheduledscalings',
  shortNames: ['csscale'],
  namespaced: false,
  description:
    'Applies one scaling schedule to many namespaces, by creating a ScheduledScaling of the same name in each.',
  spec: ClusterScalingSpecSchema,
  status: ClusterScalingStatusSchema,
  columns: [
    { name: 'Schedule', type: 'string', jsonPath: '.status.schedule' },
    READY_COLUMN,
    { name: 'Held', type: 'integer', jsonPath: '.status.namespaces.held' },
    { name: 'Free', type: 'integer', jsonPath: '.status.namespaces.free' },
    { name: 'Opted-out', type: 'integer', jsonPath: '.status.namespaces.optedOut' },
    { name: 'Trouble', type: 'integer', jsonPath: '.status.namespaces.inTrouble' },
  ],
};
