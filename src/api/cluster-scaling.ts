import { commonStatusFields } from './conditions.ts';
import { type KindDefinition, READY_COLUMN } from './kind-definition.ts';
import { labelSelector } from './label-selector.ts';
import { PolicyNotifySchema, signalStatusFields } from './notify.ts';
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

/** On a policy's copies and on their overrides. Admission guards whatever has it. */
export const POLICY_LABEL = 'cronresource.io/policy';
/** On a copy: a hash of the spec that was asked for, which tells one that has taken an edit from one that has not. */
export const SPEC_HASH_ANNOTATION = 'cronresource.io/spec-hash';
export const TIME_ZONE_ANNOTATION = 'cronresource.io/time-zone';

export const POLICY_LIMITS = { namespaces: 2000, problems: 100 } as const;

export const ClusterScalingSpecSchema = fields(
  'Which namespaces, and the spec of the ScheduledScaling in each.',
  {
    namespaceSelector: labelSelector(
      "The namespaces, by their labels. `{}` is all, but never `kube-*`, the install's or Metacontroller's.",
    ),
    excludeNamespaces: optional(list('Namespaces to leave out, by name.', shortName(''), { maxItems: 1000 })),
    timeZoneFromNamespace: optional(
      flag(`A namespace's annotation \`${TIME_ZONE_ANNOTATION}\` takes the place of \`schedule.timeZone\`.`),
    ),
    ...scalingFields,
    notify: optional(PolicyNotifySchema),
  },
  celRules(...scalingRules),
);
export type ClusterScalingSpec = Static<typeof ClusterScalingSpecSchema>;

const NamespaceProblemSchema = fields('A namespace in trouble.', {
  namespace: text('Its name.'),
  reason: text('Why, as one word for programs.'),
  message: text('Why, for people.'),
});
export type NamespaceProblem = Static<typeof NamespaceProblemSchema>;

const NamespaceCountsSchema = fields('The namespaces. Each that is selected is in one of the other counts.', {
  selected: integer('How many the policy applies to.'),
  held: integer('Those whose targets are overridden now.'),
  free: integer('Those where the schedule holds nothing now.'),
  optedOut: integer('Those with an opt-out in force.'),
  inTrouble: integer('Those with a problem.'),
  pending: integer('Those whose copy has yet to take up the spec, or whose targets are being changed or put back.'),
});
export type NamespaceCounts = Static<typeof NamespaceCountsSchema>;

export const ClusterScalingStatusSchema = fields('How the namespaces stand.', {
  ...commonStatusFields,
  phase: optional(choice('The state in one word.', ['Waiting', 'Active', 'Suspended', 'Invalid'])),
  schedule: optional(text('The schedule in short, for `kubectl get`.')),
  namespaces: optional(NamespaceCountsSchema),
  problems: optional(
    list(`The first ${POLICY_LIMITS.problems} namespaces in trouble, by name.`, NamespaceProblemSchema),
  ),
  savings: optional(SavingsSchema),
  ...signalStatusFields,
  forwarded: optional(
    list("Identifies the copies' notifications of the last hour that the policy has taken.", text('')),
  ),
  awaited: optional(
    fields("The controller's bookkeeping of the copies that it waits for.", {
      hash: text('Identifies them.'),
      sinceTime: timestamp('Since when it has waited for just these.'),
    }),
  ),
});
export type ClusterScalingStatus = Static<typeof ClusterScalingStatusSchema>;

export const CLUSTER_SCHEDULED_SCALING: KindDefinition = {
  kind: 'ClusterScheduledScaling',
  plural: 'clusterscheduledscalings',
  shortNames: ['csscale'],
  namespaced: false,
  description: 'Keeps a ScheduledScaling of its own name in each namespace that it selects.',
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
