/** Explains the state of an object that is not a schedule: most often, why a Deployment is at 0. */
import { formatPath } from '../../api/field-path.ts';
import { RUN_LABEL } from '../../api/markers.ts';
import { type KubeObject, objectKey, valueAt } from '../../api/objects.ts';
import { HPA_KIND, type OverrideStatus, RESOURCE_OVERRIDE } from '../../api/override.ts';
import {
  type Change,
  type Holder,
  OVERRIDDEN_LABEL,
  RECORD_ANNOTATION,
  readRecord,
} from '../../api/override-record.ts';
import { clip, SpecError, someOf } from '../../api/problems.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { adviceOnOwnOverride } from '../override-advice.ts';
import { type Reading, typesNamed } from '../reading.ts';
import { commandFor, policyOf, reducesCapacity, type Schedule, titleOf } from '../schedules.ts';
import { summarize } from '../summary.ts';
import { controllerOf, type View } from '../view.ts';
import { adviceFor } from './advice.ts';
import { type Explanation, explanationOf, type Statement, statement, withFullStop } from './explanation.ts';
import { explain, wakeAdvice } from './present.ts';

function changeInWords(object: KubeObject, { path, original, value }: Change): string {
  const shown = (one: unknown): string => (one === undefined ? 'unset' : clip(JSON.stringify(one), 60));
  return object.kind === 'Secret'
    ? formatPath(path)
    : `${formatPath(path)} is ${shown(value)} in place of ${shown(original)}`;
}

/** While the override controller is down it cannot write the override's status, so only the schedule reports that. */
function troubleOf(override: KubeObject, schedule: Schedule | undefined): Statement[] {
  const ofSchedule = schedule && conditionOf(schedule);
  const isUnanswered = ofSchedule?.reason === 'OverrideNotApplied' || ofSchedule?.reason === 'OverrideNotRestored';
  const ready = isUnanswered ? ofSchedule : conditionOf(override);
  if (ready?.status !== 'False') return [];
  const subject = isUnanswered ? 'Its schedule' : 'That ResourceOverride';
  return [
    statement(
      `${subject} is not ready (${ready.reason}): ${withFullStop(ready.message)}`,
      adviceFor(ready.reason, schedule),
    ),
  ];
}

function ofHolder(object: KubeObject, { name, uid }: Holder, view: View): Statement[] {
  const { namespace } = object.metadata;
  const override = view.ofKind(RESOURCE_OVERRIDE.kind).find(({ metadata }) => metadata.uid === uid);
  if (!override) {
    if (view.gaps.some((gap) => gap.includes(RESOURCE_OVERRIDE.plural)))
      return [statement(`ResourceOverride ${name} holds it.`)];
    const cure =
      'The override controller puts it back by itself. If that does not happen, an operator runs `cronresource doctor`.';
    return [statement(`ResourceOverride ${name}, which did that, is gone.`, cure)];
  }
  const schedule = view.parentOf(override);
  const trouble = troubleOf(override, schedule);
  if (override.metadata.deletionTimestamp)
    return [statement(`ResourceOverride ${name} has ended, and is putting its targets back.`), ...trouble];
  const outranked = (override.status as OverrideStatus | undefined)?.problems?.some(
    ({ target, reason }) => reason === 'Outranked' && target === objectKey(object, namespace),
  );
  if (outranked) return [statement(`${titleOf(schedule ?? override)} selects it too, but is outranked.`)];
  if (!schedule) {
    const endTime = valueAt(override, ['spec', 'endTime']);
    return [
      statement(
        `ResourceOverride ${name} holds it${endTime ? ` until ${endTime}` : ' until the override is deleted'}.`,
        adviceOnOwnOverride(override, view),
      ),
      ...trouble,
    ];
  }
  const { next, ready: state, schedule: timing } = summarize(schedule, view);
  const from = policyOf(schedule) ? `, a copy of ClusterScheduledScaling ${policyOf(schedule)},` : '';
  const cure = reducesCapacity(schedule)
    ? wakeAdvice(schedule)
    : `End the window early with ${commandFor('skip', schedule)}.`;
  return [
    statement(`ScheduledScaling ${schedule.metadata.name}${from} holds it by the schedule ${timing}.`, cure),
    ...trouble,
    state.reason === 'NotSynced'
      ? statement(state.message, adviceFor(state.reason, schedule))
      : statement(next ? `Next: ${next.action} at ${next.time}.` : 'It has no planned end.'),
  ];
}

/** Names the field manager of `spec.replicas`. */
function replicasManagerInWords(object: KubeObject): string {
  const entries = (valueAt(object, ['metadata', 'managedFields']) ?? []) as { manager?: string; time?: string }[];
  const entry = entries.find((one) => valueAt(one, ['fieldsV1', 'f:spec', 'f:replicas']));
  return entry ? `, as ${entry.manager} set it` : '';
}

const AUTOSCALERS = [HPA_KIND, { apiVersion: 'keda.sh/v1alpha1', kind: 'ScaledObject' }];
/** Enough to get from a Pod to the custom resource of an operator. */
const MOST_OWNERS = 4;

/** Reads the objects through which a schedule can scale this one: its owners, and the overridden autoscalers. */
export async function readControllers(reading: Reading, object: KubeObject): Promise<void> {
  const { cluster } = reading;
  const { namespace } = object.metadata;
  const autoscalers = await typesNamed(cluster, AUTOSCALERS);
  await Promise.all(
    autoscalers.map((type) => reading.list(type, { namespace, labelSelector: OVERRIDDEN_LABEL }, true)),
  );
  for (let depth = 0, owned: KubeObject | undefined = object; owned && depth < MOST_OWNERS; depth++) {
    const owner = controllerOf(owned);
    const [type] = await typesNamed(cluster, [owner]);
    owned = owner && type && (await reading.get(type, type.namespaced ? namespace : undefined, owner.name));
  }
}

/** The overridden autoscaler or owner that decides the size of an object, and a sentence that names it. */
function overriddenController(object: KubeObject, view: View, depth = 0): [KubeObject, string] | undefined {
  const { namespace, name } = object.metadata;
  const scalesIt = (one: KubeObject): boolean =>
    valueAt(one, ['spec', 'scaleTargetRef', 'name']) === name &&
    (valueAt(one, ['spec', 'scaleTargetRef', 'kind']) ?? 'Deployment') === object.kind;
  const autoscaler = AUTOSCALERS.flatMap(({ kind }) => view.ofKind(kind)).find(
    (one) => scalesIt(one) && readRecord(one),
  );
  if (autoscaler) return [autoscaler, `${titleOf(autoscaler)} scales it. About that autoscaler:`];
  const reference = controllerOf(object);
  const owner = depth < MOST_OWNERS && view.find(reference?.kind, namespace, reference?.name);
  if (!owner) return undefined;
  return readRecord(owner)
    ? [owner, `It belongs to ${titleOf(owner)}. About that owner:`]
    : overriddenController(owner, view, depth + 1);
}

export function explainObject(object: KubeObject, view: View): Explanation {
  const record = readRecord(object);
  const [controller, introduction = ''] = (!record && overriddenController(object, view)) || [];
  const parent = view.parentOf(object);
  const statements: Statement[] = [];
  if (record instanceof SpecError) {
    const cure = `Repair the annotation ${RECORD_ANNOTATION}. Or set the fields back by hand, and remove it.`;
    statements.push(
      statement(`It was overridden, and its original values cannot be read: ${withFullStop(record.message)}`, cure),
    );
  } else if (record) {
    const changes = record.fields.map((change) => changeInWords(object, change));
    statements.push(
      statement(
        changes.length > 0
          ? `It is overridden: ${someOf(changes)}.`
          : 'It is under an override, and already had its values.',
      ),
    );
    statements.push(...record.holders.flatMap((holder) => ofHolder(object, holder, view)));
  } else if (controller) {
    statements.push(statement(introduction), explainObject(controller, view));
  } else {
    const replicas = valueAt(object, ['spec', 'replicas']);
    const size =
      typeof replicas === 'number' ? ` Its spec.replicas is ${replicas}${replicasManagerInWords(object)}.` : '';
    statements.push(statement(`No schedule overrides it.${size}`));
  }
  if (parent) {
    const run = object.metadata.labels?.[RUN_LABEL];
    statements.push(
      statement(`It was made by ${titleOf(parent)}${run ? `, for the run ${run}` : ''}. About that schedule:`),
      explain(parent, view),
    );
  }
  return explanationOf(titleOf(object), statements);
}
