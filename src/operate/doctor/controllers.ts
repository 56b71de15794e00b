/** The CompositeControllers, and the admission policies that must agree with them. */
import { API_VERSION, type KubeObject, kindKey, valueAt } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import type { CompositeController } from '../../install/controllers.ts';
import { LEFT_OUT_ANNOTATION } from '../../install/left-out-kinds.ts';
import type { Cluster, Type } from '../cluster.ts';
import { OVERRIDES } from '../reading.ts';
import { isMaintenanceWindow, SCHEDULE_TYPES, type Schedule } from '../schedules.ts';
import { type Finding, failed, INSTALL_AGAIN, ok, problemsOrOk, warning } from './finding.ts';

const clusterType = (apiVersion: string, kind: string, plural: string): Type => ({
  apiVersion,
  kind,
  plural,
  namespaced: false,
});

export const CONTROLLERS = clusterType('metacontroller.k8s.io/v1alpha1', 'CompositeController', 'compositecontrollers');
const POLICIES = clusterType(
  'admissionregistration.k8s.io/v1',
  'ValidatingAdmissionPolicy',
  'validatingadmissionpolicies',
);
const BINDINGS = clusterType(
  POLICIES.apiVersion,
  'ValidatingAdmissionPolicyBinding',
  'validatingadmissionpolicybindings',
);

export async function ourControllers(cluster: Cluster): Promise<CompositeController[]> {
  const all = await cluster.list(CONTROLLERS);
  return all.filter(
    (one) => valueAt(one, ['spec', 'parentResource', 'apiVersion']) === API_VERSION,
  ) as CompositeController[];
}

export const controllerFor = (controllers: CompositeController[], { plural }: Type): CompositeController | undefined =>
  controllers.find(({ spec }) => spec.parentResource.resource === plural && spec.hooks?.sync);

export function checkControllers(controllers: CompositeController[], schedules: Schedule[]): Finding[] {
  const cure = INSTALL_AGAIN;
  if (controllers.length === 0) return [failed('There is no CompositeController for any kind of schedule.', cure)];
  const used = SCHEDULE_TYPES.filter(({ kind }) =>
    schedules.some((one) => one.kind === kind && !isMaintenanceWindow(one)),
  );
  const problems = used
    .filter((type) => !controllerFor(controllers, type))
    .map(({ kind }) => failed(`Nothing controls the ${kind}s.`, cure));
  if (used.some(({ kind }) => kind.endsWith('Scaling')) && !controllerFor(controllers, OVERRIDES)) {
    problems.push(
      failed(
        'There are scalings, and no override controller to carry them out.',
        'Install with --overrides, or overrides.enabled in the chart.',
      ),
    );
  }
  return problemsOrOk(problems, `${controllers.length} CompositeControllers, and one for each kind in use.`);
}

export async function servedType(
  cluster: Cluster,
  { apiVersion, resource }: { apiVersion: string; resource: string },
): Promise<Type | undefined> {
  return (await cluster.types(apiVersion)).find(({ plural }) => plural === resource);
}

/** Metacontroller does not start a controller that names a kind which is not served, and no schedule shows that. */
export async function checkKinds(cluster: Cluster, controllers: CompositeController[]): Promise<Finding[]> {
  const stopped = new Map<string, string[]>();
  for (const { metadata, spec } of controllers) {
    for (const child of spec.childResources ?? []) {
      const name = `${child.resource} in ${child.apiVersion}`;
      if (!(await servedType(cluster, child))) stopped.set(name, [...(stopped.get(name) ?? []), metadata.name]);
    }
  }
  const problems = [...stopped].map(([name, names]) =>
    failed(
      `The cluster does not serve ${name}. That stops ${names.join(', ')}, even if their schedules still report Ready.`,
      'Install its CRD. Or run `cronresource install` or `helm upgrade` again, which leave the kind out.',
    ),
  );
  return problemsOrOk(problems, 'The cluster serves every enabled kind.');
}

/** The kinds that the install asked for, and left out because the cluster did not serve them at the time. */
export async function checkLeftOutKinds(cluster: Cluster, controllers: CompositeController[]): Promise<Finding[]> {
  const keys = controllers.flatMap(({ metadata }) => metadata.annotations?.[LEFT_OUT_ANNOTATION]?.split(',') ?? []);
  const findings = keys.map(async (key) => {
    const types = await cluster.types(key.slice(key.indexOf('.') + 1));
    return types.some((type) => kindKey(type) === key)
      ? warning(
          `${key} was left out of the install, and the cluster serves it now.`,
          'Run `cronresource install` or `helm upgrade` again to enable it.',
        )
      : ok(`${key} is left out, because the cluster does not serve it.`);
  });
  return Promise.all(findings);
}

function kindsCheckedBy(policy: KubeObject): string {
  const variables = (valueAt(policy, ['spec', 'variables']) ?? []) as { name: string; expression: string }[];
  return variables.find(({ name }) => name === 'enabled')?.expression ?? '';
}

export async function checkPolicies(cluster: Cluster, controllers: CompositeController[]): Promise<Finding[]> {
  const [all, bindings] = await Promise.all([cluster.list(POLICIES), cluster.list(BINDINGS)]);
  const policies = all.filter(({ metadata }) => metadata.name.startsWith('cronresource-'));
  const cure = `${INSTALL_AGAIN} Leave the admission policies on.`;
  const bound = new Set(bindings.map((binding) => valueAt(binding, ['spec', 'policyName'])));
  const problems = policies
    .filter(({ metadata }) => !bound.has(metadata.name))
    .map(({ metadata }) => failed(`Policy ${metadata.name} has no binding, so it checks nothing.`, cure));
  const guardOf = (verb: string): KubeObject | undefined =>
    policies.find(({ metadata }) => metadata.name.startsWith(`cronresource-${verb}-`));
  for (const verb of ['create', 'patch'].filter((one) => !guardOf(one))) {
    problems.push(
      warning(`No policy checks authors' rights, so whoever may write a schedule can ${verb} any enabled kind.`, cure),
    );
  }
  const guard = guardOf('create');
  const children = controllers.filter(({ spec }) => spec.hooks?.sync).flatMap(({ spec }) => spec.childResources ?? []);
  const types = await Promise.all(
    children.filter(({ apiVersion }) => apiVersion !== API_VERSION).map((child) => servedType(cluster, child)),
  );
  const unchecked = [...new Set(types.flatMap((type) => (type ? kindKey(type) : [])))].filter(
    (key) => guard && !kindsCheckedBy(guard).includes(`"${key}"`),
  );
  if (unchecked.length > 0)
    problems.push(failed(`The controllers enable ${someOf(unchecked)}, which the policies do not know.`, cure));
  return problemsOrOk(problems, `${policies.length} policies are bound, and know the enabled kinds.`);
}
