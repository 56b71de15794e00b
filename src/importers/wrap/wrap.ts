import { API_VERSION, groupOf, type KubeObject, valueAt } from '../../api/objects.ts';
import { attempt, SpecError, someOf } from '../../api/problems.ts';
import { UsageError } from '../../documents/errors.ts';
import { type Finding, findingAt, hasErrors } from '../../documents/findings.ts';
import { type Document, defined } from '../../documents/read.ts';
import { inspect } from '../../inspect/inspect.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { withOriginalValues } from '../original-values.ts';
import { adoptionAdvice, adviceOn, hookAdvice, oldHookAdvice } from './advice.ts';
import { differencesAmong } from './differences.ts';
import { hookOf } from './hooks.ts';
import { isSecret, plainSecrets, resourcesOf, type WarnAt, wrappable } from './resources.ts';

export interface WrapOptions {
  name?: string;
  namespace?: string;
  /** Cron expressions. */
  deploy?: string;
  destroy?: string;
  timeZone?: string;
  /** Start Helm's post hooks when the other objects are healthy, and not as soon as they exist. */
  wait?: boolean;
  /** The application is installed already, so its hook Jobs are left out. */
  installed?: boolean;
  now: number;
}

export interface Wrapped {
  /** Undefined if a hook would refuse it. */
  environment?: KubeObject;
  /** To be applied before the environment. */
  secrets?: KubeObject[];
  findings: Finding[];
  advice: string[];
}

const valuesAt = (documents: Document[], ...path: string[]): string[] => [
  ...new Set(
    documents
      .map(({ object }) => valueAt(object, path))
      .filter(Boolean)
      .map(String),
  ),
];

function namespaceOf(documents: Document[]): string | undefined {
  const names = valuesAt(
    wrappable(documents, undefined, () => {}),
    'metadata',
    'namespace',
  );
  if (names.length < 2) return names[0];
  throw new UsageError(`the objects are in the namespaces ${someOf(names, 5)}; choose one with --namespace`);
}

function nameOf(documents: Document[]): string {
  const [release, other] = valuesAt(documents, 'metadata', 'labels', 'app.kubernetes.io/instance');
  if (release !== undefined && other === undefined) return release;
  throw new UsageError('give the environment a --name: the objects do not share one app.kubernetes.io/instance label');
}

/** The hook's own checks, with each finding at the manifest or the flag that it comes from. */
function findingsOn(environment: KubeObject, sources: Document[], all: Document[], now: number): Finding[] {
  const definitions = all.filter(({ object }) => object.kind === 'CustomResourceDefinition');
  const wrapped = { file: '<result>', object: environment };
  return inspect([wrapped, ...definitions], { now, namespace: 'default' }).findings.flatMap((finding) => {
    const [, index, field = ''] = /^spec\.template\.resources\[(\d+)\]\.?(.*)$/s.exec(finding.field) ?? [];
    const source = sources[Number(index)];
    // The advice names all the kinds to enable at once, and says how to apply a large environment.
    if (finding.severity === 'warning' && (source ? field === 'kind' : finding.field === 'spec')) return [];
    return source ? findingAt(source, finding.severity, field || 'metadata.name', finding.message) : finding;
  });
}

export function wrapDocuments(documents: Document[], options: WrapOptions): Wrapped {
  const kustomization = documents.find(({ object }) => groupOf(object.apiVersion) === 'kustomize.config.k8s.io');
  if (kustomization)
    throw new UsageError(`${kustomization.file} is a kustomization; wrap what \`kustomize build\` prints`);
  const findings: Finding[] = [];
  const warn: WarnAt = (document, field, message) => {
    findings.push(findingAt(document, 'warning', field, message));
  };
  const namespace = options.namespace ?? namespaceOf(documents);
  const candidates = wrappable(documents, namespace, warn);
  const hooksThatRan = candidates.filter(({ object }) => options.installed && hookOf(object) && canFinish(object));
  const usable = candidates
    .filter((document) => !hooksThatRan.includes(document))
    .map((document) => {
      const object = attempt(() => withOriginalValues(document.object));
      if (!(object instanceof SpecError)) return { ...document, object };
      findings.push(findingAt(document, 'error', object.field, object.problem));
      return document;
    });
  const sources = usable.filter((document) => !isSecret(document));
  if (sources.length === 0) return { findings, advice: [] };
  const isNameless = ({ object: { metadata } }: Document): boolean =>
    !metadata.name && !valueAt(metadata, ['generateName']);
  for (const document of usable.filter(isNameless))
    findings.push(findingAt(document, 'error', 'metadata.name', 'is required'));
  const objects = sources.map(({ object }) => object);
  const warnOfDifferences = differencesAmong(objects, options.destroy !== undefined);
  for (const source of sources) warnOfDifferences(source.object, (field, message) => warn(source, field, message));
  const resources = resourcesOf(objects, options.wait ?? false);
  const schedules = (['deploy', 'destroy'] as const)
    .filter((type) => options[type] !== undefined)
    .map((type) => ({ name: type, type, schedule: { cron: options[type], timeZone: options.timeZone } }));
  const metadata = { name: options.name ?? nameOf(usable), namespace };
  const spec = { schedules: schedules.length > 0 ? schedules : undefined, template: { resources } };
  const environment = defined({ apiVersion: API_VERSION, kind: 'ScheduledEnvironment', metadata, spec });
  findings.push(...findingsOn(environment, sources, documents, options.now));
  if (hasErrors(findings)) return { findings, advice: [] };
  const input = documents.map(({ object }) => object);
  const secrets = plainSecrets(usable, namespace);
  return {
    environment,
    secrets,
    findings,
    advice: [
      ...hookAdvice(objects),
      ...adviceOn(environment, resources, secrets, input),
      ...adoptionAdvice(environment, resources, options.installed ?? false),
      ...oldHookAdvice(
        hooksThatRan.map(({ object }) => object),
        namespace,
      ),
    ],
  };
}
