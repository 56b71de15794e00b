import { choice, fields, integer, list, optional, type Static, text, timestamp } from './schema.ts';

const ConditionSchema = fields('One condition.', {
  type: text('The type of the condition, such as `Ready`.'),
  status: choice('The status of the condition.', ['True', 'False', 'Unknown']),
  reason: text('The cause of the status, as one CamelCase word.'),
  message: text('An explanation of the status.'),
  lastTransitionTime: timestamp('When `status` last changed.'),
  observedGeneration: optional(integer('The generation of the spec that this describes.')),
});

export type Condition = Static<typeof ConditionSchema>;
export type Verdict = Pick<Condition, 'status' | 'reason' | 'message'>;

/** The status fields that every kind with a controller has. */
export const commonStatusFields = {
  // The default keeps Flux and `kubectl wait` from taking an object that was never synced for a current one.
  observedGeneration: optional(integer('The generation of the spec that this describes.', { crd: { default: -1 } })),
  conditions: optional(
    list(
      '`Ready`, and the other conditions of the kind. For `helm --wait` and Flux, `Reconciling` is true while `Ready` is `Unknown`, and `Stalled` is true while `Ready` is `False`.',
      ConditionSchema,
    ),
  ),
};

/** A condition that keeps its `lastTransitionTime` while its status stays the same. `time` is now, formatted. */
export function conditionFrom(
  type: string,
  verdict: Verdict,
  parent: { metadata: { generation?: number }; status?: { conditions?: Condition[] } },
  time: () => string,
): Condition {
  const before = parent.status?.conditions?.find((condition) => condition.type === type);
  return {
    type,
    status: verdict.status,
    reason: verdict.reason,
    message: verdict.message,
    lastTransitionTime: before?.status === verdict.status ? before.lastTransitionTime : time(),
    observedGeneration: parent.metadata.generation,
  };
}

/** A planner's conditions, where each one that has a verdict here is replaced by it. `time` is now, formatted. */
export function withVerdicts(
  conditions: Condition[] | undefined,
  verdicts: Record<string, Verdict | undefined>,
  parent: Parameters<typeof conditionFrom>[2],
  time: string,
): Condition[] | undefined {
  return conditions?.map((condition) => {
    const verdict = verdicts[condition.type];
    return verdict ? conditionFrom(condition.type, verdict, parent, () => time) : condition;
  });
}
