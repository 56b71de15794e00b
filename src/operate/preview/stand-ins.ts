/**
 * An approver may read neither a schedule's objects nor its shared template, and few users may read Secrets. The planner
 * needs them all the same, so they are rebuilt from the spec and the status.
 */
import { DEFAULT_CHILD_KINDS } from '../../api/child-kinds.ts';
import { CRON_RESOURCE_TEMPLATE } from '../../api/cron-resource-template.ts';
import { CONTROLLER_UID_LABEL, CREATED_AS_ANNOTATION, RUN_LABEL } from '../../api/markers.ts';
import { API_VERSION, type KubeObject, objectKey, stubOf } from '../../api/objects.ts';
import { attempt, SpecError } from '../../api/problems.ts';
import { isOver, isReleased, isWaiting } from '../../controllers/runs/state.ts';
import { decode } from '../../controllers/runs/stored.ts';
import { rendererOf } from '../../controllers/runs/sync.ts';
import { annotated } from '../../kube/annotated.ts';
import { templateRules } from '../../template/resolve.ts';
import { renderedRevision } from '../revision.ts';
import { rulesOf } from '../rules.ts';
import { environmentStatus, isCron, isEnvironment, runStatus, type Schedule } from '../schedules.ts';
import { View } from '../view.ts';

/** Marks the one object that stands for everything in a template that the user may not read. */
const UNKNOWN_ANNOTATION = 'cronresource.io/unknown';

const isUnknown = ({ metadata }: KubeObject): boolean => metadata.annotations?.[UNKNOWN_ANNOTATION] !== undefined;

/** How a preview names an object to a user who works in the namespace `home`. */
export function nameInPreview(object: KubeObject, home: string | undefined): string {
  if (!isUnknown(object)) return objectKey(object, home);
  const run = object.metadata.labels?.[RUN_LABEL];
  return run ? `the objects of run ${run}` : `the objects of ${object.metadata.name}`;
}

/** A copy of the schedule that refers to a stand-in for its shared template, and that stand-in. */
function withTemplateReplaced(schedule: Schedule, children: KubeObject[]): [Schedule, KubeObject] {
  const { name, namespace = 'default' } = schedule.metadata;
  const { takenFromTemplate, pendingChanges } = environmentStatus(schedule);
  const staying = children.filter((child) => !pendingChanges?.removed?.includes(objectKey(child, namespace)));
  const unknown = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace, annotations: { [UNKNOWN_ANNOTATION]: '' } },
  };
  const objects =
    isEnvironment(schedule) && staying.length > 0 ? { resources: staying.map(stubOf) } : { state: unknown };
  const template = { objectReference: { objectName: name, objectNamespace: namespace } };
  return [
    { ...schedule, spec: { ...schedule.spec, template } },
    {
      apiVersion: API_VERSION,
      kind: CRON_RESOURCE_TEMPLATE.kind,
      metadata: { name, namespace },
      spec: { ...objects, ...takenFromTemplate?.rules },
    },
  ];
}

function objectsOfRuns(schedule: Schedule, view: View): KubeObject[] {
  const { render } = rendererOf(rulesOf(schedule, view));
  const runs = decode(runStatus(schedule), schedule)?.runs.filter((run) => !isWaiting(run) && !isReleased(run)) ?? [];
  return runs.flatMap((run) => {
    const type = isOver(run) && run.outcome === 'Succeeded' ? 'Complete' : 'Failed';
    const status = isOver(run) ? { phase: run.outcome, conditions: [{ type, status: 'True' }] } : undefined;
    return [...render(run).values()].map((object) => ({ ...object, status }));
  });
}

function objectsOfEnvironment(environment: Schedule, view: View): KubeObject[] {
  const { exists, pendingChanges: { added = [], removed = [] } = {} } = environmentStatus(environment);
  const { namespace } = environment.metadata;
  const revision = attempt(() => renderedRevision(environment, view.ofKind(CRON_RESOURCE_TEMPLATE.kind)));
  if (!exists || revision instanceof SpecError) return [];
  const leaving = removed.map((key) => {
    const [, kind = '', group, name = ''] = /^([^./]*)(?:\.([^/]*))?\/(.*)$/.exec(key) ?? [];
    const apiVersion =
      DEFAULT_CHILD_KINDS.find((one) => one.kind === kind)?.apiVersion ?? (group ? `${group}/v1` : 'v1');
    return annotated({ apiVersion, kind, metadata: { name, namespace } }, { [CREATED_AS_ANNOTATION]: name });
  });
  return [...revision.objects.filter((object) => !added.includes(objectKey(object, namespace))), ...leaving];
}

function asChildOf({ apiVersion, kind, metadata: { name, uid = '' } }: Schedule, object: KubeObject): KubeObject {
  const metadata = {
    ...object.metadata,
    uid: objectKey(object),
    labels: { ...object.metadata.labels, [CONTROLLER_UID_LABEL]: uid },
    ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
  };
  return { ...object, metadata };
}

/** The schedule and its children, with stand-ins for its shared template and for the children of `hiddenKinds`. */
export function withStandIns(
  given: Schedule,
  children: KubeObject[],
  related: View,
  hiddenKinds: ReadonlySet<string>,
): { schedule: Schedule; objects: KubeObject[] } {
  const lacksTemplate = templateRules(given).length > 0 && related.hidden.has(CRON_RESOURCE_TEMPLATE.kind);
  const [schedule, ...templates] = lacksTemplate ? withTemplateReplaced(given, children) : [given];
  if (hiddenKinds.size === 0) return { schedule, objects: [...templates, ...children] };
  const view = new View([...related.objects, ...templates], related.now);
  const rebuilt = (isCron(schedule) ? objectsOfRuns(schedule, view) : objectsOfEnvironment(schedule, view))
    .filter((object) => (isUnknown(object) ? children.length === 0 : hiddenKinds.has(object.kind)))
    .map((object) => asChildOf(schedule, object));
  return { schedule, objects: [...templates, ...rebuilt, ...children] };
}
