/** What to do with a wrapped environment. */
import { DEFAULT_CHILD_KINDS } from '../../api/child-kinds.ts';
import { type KubeObject, kindKey } from '../../api/objects.ts';
import { someOf } from '../../api/problems.ts';
import { describeKind } from '../../documents/offline-kinds.ts';
import { warnOfSize } from '../../inspect/envelope.ts';
import { formatKind } from '../../install/kind-list.ts';
import { APP_KINDS, KNOWN_KINDS } from '../../install/known-kinds.ts';
import { canFinish } from '../../kube/workload-state.ts';
import { shellWord } from '../../text/commands.ts';
import { isTemporary } from './hooks.ts';

function enabling(resources: KubeObject[], definitions: KubeObject[]): string[] {
  const kinds = [...new Map(resources.map((one) => [kindKey(one), describeKind(one, definitions)])).values()];
  const missing = kinds.filter((kind) => !DEFAULT_CHILD_KINDS.some((usual) => kindKey(usual) === kindKey(kind)));
  if (missing.length === 0) return [];
  const others = missing.filter((kind) => !APP_KINDS.includes(kind));
  const words = others.map((kind) => (KNOWN_KINDS.includes(kind) ? kind.kind : formatKind(kind)));
  const flags = [
    others.length < missing.length && '--app-kinds',
    words.length > 0 && `--kinds ${shellWord(words.join())}`,
  ];
  const names = missing.map(({ kind }) => kind).join(', ');
  return [`an operator must enable ${names}: cronresource install ${flags.filter(Boolean).join(' ')}`];
}

export function adoptionAdvice({ metadata }: KubeObject, resources: KubeObject[], installed: boolean): string[] {
  if (!resources.some((one) => one.metadata.name)) return [];
  const command = `cronresource adopt ${metadata.name}${metadata.namespace ? ` -n ${metadata.namespace}` : ''}`;
  const wrapAgain = installed ? '' : 'wrap them with --installed, ';
  return [`to take over objects that exist already, ${wrapAgain}apply the environment and then run: ${command}`];
}

/** Helm and Argo CD leave a finished hook in the cluster, also at an uninstall. Its next run needs the same name. */
export function oldHookAdvice(hooks: KubeObject[], namespace: string | undefined): string[] {
  const names = hooks.flatMap(({ kind, metadata: { name } }) => (name ? `${kind.toLowerCase()}/${name}` : []));
  if (names.length === 0) return [];
  const words = [...names, ...(namespace ? ['-n', namespace] : []), '--ignore-not-found'];
  return [
    'then delete the hooks that have already run, or the next upgrade cannot create them again: ' +
      `kubectl delete ${words.map(shellWord).join(' ')}`,
  ];
}

/** `objects` are as they were in the input. */
export function hookAdvice(objects: KubeObject[]): string[] {
  const temporary = objects.filter((object) => isTemporary(object) && !canFinish(object));
  if (temporary.length === 0) return [];
  const names = someOf(
    temporary.map(({ kind, metadata }) => `${kind} ${metadata.name}`),
    8,
  );
  return [`these hooks ask to be deleted after use, but they stay as long as the other objects: ${names}`];
}

export function adviceOn(
  environment: KubeObject,
  resources: KubeObject[],
  secrets: KubeObject[],
  input: KubeObject[],
): string[] {
  const definitions = input.filter(({ kind }) => kind === 'CustomResourceDefinition');
  const advice = enabling(resources, definitions);
  if (secrets.length > 0) {
    advice.push(
      'the output has the Secrets as plain objects before the environment, so keep it out of Git. A chart may make ' +
        'up new passwords each time it is rendered: to take over a release, wrap `helm get manifest`, not `helm template`',
    );
  }
  warnOfSize(environment, (_, message) => advice.push(message));
  return advice;
}
