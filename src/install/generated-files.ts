import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { KINDS } from '../api/kinds.ts';
import type { KubeObject } from '../api/objects.ts';
import { WAKE_PORTS } from '../api/wake-on-visit.ts';
import { ARGOCD_HEALTH_CHECKS } from './argocd-health.ts';
import { CHART_VALUES_SCHEMA } from './chart-values.ts';
import { customResourceDefinition } from './crds.ts';
import { MUTATING_POLICY_VERSIONS, pauseOnCreatePolicy } from './gate-policies.ts';
import { hookObjects, namespaceObject, overrideObjects, WAKE_SERVER_PATCH } from './installation.ts';
import { JSON_SCHEMAS } from './json-schemas.ts';
import { FORBIDDEN_GROUPS } from './kind-list.ts';
import { APP_KINDS, KNOWN_KINDS } from './known-kinds.ts';
import { METACONTROLLER_MANIFESTS, metacontrollerKustomization } from './metacontroller.ts';
import { VERSION } from './package.ts';
import { fixedPolicies, RIGHTS_PER_POLICY } from './policies.ts';
import { POLICY_SUBJECTS } from './policy-subjects.ts';
import { RELATED_KINDS, watcher } from './related-kinds.ts';
import { GRANT_RIGHTS, METACONTROLLER_RULES, userRoles } from './roles.ts';
import { DEFAULT_SETTINGS } from './settings.ts';
import { WAKE_RULES, wakeObjects } from './wake.ts';
import { slicePolicy, wakePolicies } from './wake-policies.ts';
import { yamlStream } from './yaml-stream.ts';

export const MANIFESTS = new URL('../../manifests/', import.meta.url);
export const GENERATED_HEADER = '# Written by `npm run generate`. Do not edit.\n';

const KUSTOMIZATION = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
const COMPONENT = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };

/** Values that the chart's templates share with this code. */
const CHART_FACTS = {
  knownKinds: Object.fromEntries(KNOWN_KINDS.map((kind) => [kind.kind, kind])),
  appKinds: APP_KINDS.map(({ kind }) => kind),
  forbiddenGroups: FORBIDDEN_GROUPS,
  grantRights: GRANT_RIGHTS,
  metacontrollerRules: METACONTROLLER_RULES,
  fixedPolicies: fixedPolicies(),
  policySubjects: POLICY_SUBJECTS,
  watcher: watcher('cronresource-related', RELATED_KINDS),
  rightsPerPolicy: RIGHTS_PER_POLICY,
  wake: { rules: WAKE_RULES, ports: WAKE_PORTS, slicePolicy: slicePolicy(), policies: wakePolicies() },
};

const CHART = {
  apiVersion: 'v2',
  name: 'cronresource',
  description: 'Puts any Kubernetes object on a schedule. Needs Metacontroller 4.15 or later.',
  type: 'application',
  version: VERSION,
  appVersion: VERSION,
  kubeVersion: '>=1.30.0-0',
  keywords: ['cron', 'schedule', 'scaling', 'metacontroller'],
};

type File = [path: string, documents: readonly object[]];

function folder(name: string, type: object, subjects: Record<string, KubeObject[]>): File[] {
  const resources = Object.keys(subjects).map((subject) => `${subject}.yaml`);
  return [
    [`${name}/kustomization.yaml`, [{ ...type, resources }]],
    ...Object.entries(subjects).map(([subject, objects]): File => [`${name}/${subject}.yaml`, objects]),
  ];
}

/** The text of each generated file, by its path in manifests/. */
export function generatedFiles(): Map<string, string> {
  const crds = Object.fromEntries(KINDS.map((kind) => [kind.plural, [customResourceDefinition(kind)]]));
  const files: File[] = [
    // The CRDs are in a separate folder, so that `kubectl delete -k manifests/hooks` leaves users' objects.
    ['kustomization.yaml', [{ ...KUSTOMIZATION, resources: ['namespace.yaml', 'crds', 'hooks'] }]],
    ['namespace.yaml', [namespaceObject(DEFAULT_SETTINGS.namespace)]],
    ...folder('crds', KUSTOMIZATION, crds),
    ...folder('hooks', KUSTOMIZATION, hookObjects(DEFAULT_SETTINGS)),
    ...folder('overrides', COMPONENT, overrideObjects(DEFAULT_SETTINGS)),
    ...folder('wake', { ...COMPONENT, patches: [WAKE_SERVER_PATCH] }, wakeObjects(DEFAULT_SETTINGS)),
    ['metacontroller/kustomization.yaml', [metacontrollerKustomization(METACONTROLLER_MANIFESTS)]],
    // kustomize takes a reference to the parent folder for a cycle, so this one repeats the base's resources.
    [
      'all/kustomization.yaml',
      [
        {
          ...KUSTOMIZATION,
          resources: ['../metacontroller', 'namespace.yaml', '../crds', '../hooks'],
          components: ['../overrides'],
        },
      ],
    ],
    ['all/namespace.yaml', [namespaceObject(DEFAULT_SETTINGS.namespace)]],
    ['argocd/health-checks.yaml', [ARGOCD_HEALTH_CHECKS]],
    ...Object.entries(crds).map(([plural, crd]): File => [`chart/files/crds/${plural}.yaml`, crd]),
    ['chart/Chart.yaml', [CHART]],
    ...MUTATING_POLICY_VERSIONS.flatMap((version): File[] => [
      [`pause-on-create/${version}.yaml`, pauseOnCreatePolicy(version)],
      [`chart/files/pause-on-create/${version}.yaml`, pauseOnCreatePolicy(version)],
    ]),
    ['chart/files/user-roles.yaml', userRoles()],
    ...['service-monitor.yaml', 'prometheus-rule.yaml'].map(
      (name): File => [`chart/files/${name}`, [parse(readFileSync(new URL(`monitoring/${name}`, MANIFESTS), 'utf8'))]],
    ),
    ['chart/files/facts.yaml', [CHART_FACTS]],
  ];
  const texts = new Map(files.map(([path, documents]) => [path, GENERATED_HEADER + yamlStream(documents)]));
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  for (const [path, schema] of JSON_SCHEMAS) texts.set(`schemas/${path}`, json(schema));
  return texts.set('chart/values.schema.json', json(CHART_VALUES_SCHEMA));
}
