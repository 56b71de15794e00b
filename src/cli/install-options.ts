/** The flags that `install` and `manifests` share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ChildKind } from '../api/child-kinds.ts';
import { LABEL_NAME_PATTERN, NAME_PATTERN } from '../api/schema.ts';
import { UsageError } from '../documents/errors.ts';
import {
  distinctKinds,
  isNamed,
  KindListError,
  listItems,
  parseKinds,
  parseTargetKinds,
} from '../install/kind-list.ts';
import { APP_KINDS } from '../install/known-kinds.ts';
import { DEFAULT_SETTINGS, type InstallSettings, SCHEDULE_CONTROLLERS } from '../install/settings.ts';
import { optionalDuration } from '../time/duration.ts';

export interface InstallOptions
  extends Partial<Omit<InstallSettings, 'kinds' | 'overrideKinds' | 'resyncPeriodSeconds'>> {
  kinds?: string[];
  appKinds?: boolean;
  withoutKinds?: string[];
  targetKinds?: string[];
  withoutTargetKinds?: string[];
  resyncPeriod: string;
}

/** Metacontroller syncs every object this often by default, whatever period a controller asks for. */
const CACHE_FLUSH_SECONDS = 1800;

export const KINDS_HELP =
  'A kind is a well-known name (NetworkPolicy), or KIND.APIVERSION:PLURAL:SCOPE with a scope of Namespaced or Cluster.';

function namespaceName(text: string): string {
  if (text.length <= 63 && new RegExp(LABEL_NAME_PATTERN).test(text)) return text;
  throw new InvalidArgumentError('A namespace has up to 63 lower-case letters, digits and "-".');
}

function secretName(text: string): string {
  if (text.length <= 253 && new RegExp(NAME_PATTERN).test(text)) return text;
  throw new InvalidArgumentError('Use the name of a Secret in --namespace: lower-case letters, digits, "-" and ".".');
}

export function imageName(text: string): string {
  if (/^[\w][\w.:/@-]*$/.test(text)) return text;
  throw new InvalidArgumentError('An image is written as registry.example.com/name:tag.');
}

function replicaCount(text: string): number {
  if (/^[1-9]\d{0,2}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Use a number from 1 to 999.');
}

function controllerName(text: string): string {
  const name = SCHEDULE_CONTROLLERS.find((plural) => [plural, plural.slice(0, -1)].includes(text.toLowerCase()));
  if (name) return name;
  throw new InvalidArgumentError(`The controllers are ${SCHEDULE_CONTROLLERS.join(', ')}.`);
}

/** Items may be separated by commas or spaces, and the flag may be repeated. */
function listOption(flags: string, description: string, parse = (item: string): string => item): Option {
  return new Option(flags, description).argParser((text: string, before: string[] = []) => [
    ...before,
    ...listItems(text).map(parse),
  ]);
}

function chosenKinds(defaults: readonly ChildKind[], more: ChildKind[], without: string[] = []): ChildKind[] {
  // A name that is a default kind turns off only the default, so that `more` can enable another version of it.
  const others = without.filter((name) => !defaults.some((kind) => isNamed(kind, name)));
  const unknown = others.find((name) => !more.some((kind) => isNamed(kind, name)));
  if (unknown) {
    throw new KindListError(
      `"${unknown}" is not on by default. The default kinds are: ${defaults.map(({ kind }) => kind).join(', ')}.`,
    );
  }
  const except = (kinds: readonly ChildKind[], names: string[]): ChildKind[] =>
    kinds.filter((kind) => !names.some((name) => isNamed(kind, name)));
  return distinctKinds([...except(defaults, without), ...except(more, others)]);
}

function settingsOf(options: InstallOptions): InstallSettings {
  const { kinds = [], targetKinds = [], withoutKinds, withoutTargetKinds } = options;
  optionalDuration(options.defaultScheduleWindow, '--default-schedule-window');
  try {
    return {
      ...DEFAULT_SETTINGS,
      ...options,
      ...(options.wake && { overrides: true }),
      kinds: chosenKinds(
        DEFAULT_SETTINGS.kinds,
        [...parseKinds(kinds.join()), ...(options.appKinds ? APP_KINDS : [])],
        withoutKinds,
      ),
      overrideKinds: chosenKinds(
        DEFAULT_SETTINGS.overrideKinds,
        parseTargetKinds(targetKinds.join()),
        withoutTargetKinds,
      ),
      resyncPeriodSeconds: Math.ceil((optionalDuration(options.resyncPeriod, '--resync-period') as number) / 1000),
    };
  } catch (error) {
    throw error instanceof KindListError ? new UsageError(error.message) : error;
  }
}

/** Also prints a warning for a setting that will have no effect. */
export function installSettings(options: InstallOptions): InstallSettings {
  const settings = settingsOf(options);
  if (settings.resyncPeriodSeconds > CACHE_FLUSH_SECONDS) {
    process.stderr.write(
      `warning: --resync-period ${options.resyncPeriod} acts as 30m, unless Metacontroller's --cache-flush-interval is raised too\n`,
    );
  }
  return settings;
}

export function withInstallOptions(command: Command): Command {
  const { namespace, replicas, resyncPeriodSeconds, logLevel, metacontrollerNamespace, monitoringNamespace } =
    DEFAULT_SETTINGS;
  return command
    .addOption(listOption('--kinds <kinds...>', 'kinds that schedules may create, in addition to the default ones'))
    .option('--app-kinds', 'also enable ServiceAccount, NetworkPolicy and PodDisruptionBudget')
    .addOption(listOption('--without-kinds <names...>', 'kinds to turn off'))
    .addOption(
      listOption('--target-kinds <kinds...>', 'kinds that overrides may change, in addition to the default ones'),
    )
    .addOption(listOption('--without-target-kinds <names...>', 'target kinds to turn off'))
    .option('--wake', 'add the server of the wake page, which wakeOnVisit needs, and the ResourceOverride controller')
    .addOption(
      listOption(
        '--wake-ingress-namespaces <names...>',
        'the only namespaces that the NetworkPolicy admits to the wake page (default: any caller)',
        namespaceName,
      ),
    )
    .addOption(listOption('--controllers <plurals...>', 'the schedule kinds to run (default: all)', controllerName))
    .option(
      '-n, --namespace <name>',
      'where the servers run; any namespace but the default must already exist',
      namespaceName,
      namespace,
    )
    .option('--replicas <count>', 'the number of Pods of each server', replicaCount, replicas)
    .option(
      '--resync-period <duration>',
      'how often each object is synced even if nothing changed, up to 30m',
      `${resyncPeriodSeconds}s`,
    )
    .option(
      '--default-schedule-window <duration>',
      "how long changes may roll out after an environment's deploy slot that has no scheduleWindow (default: no limit)",
    )
    .option('--curl-image <image>', 'the image that runs http tasks and sends notifications', imageName)
    .addOption(
      new Option('--log-level <level>', 'the lowest level that the servers log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default(logLevel),
    )
    .addOption(
      listOption(
        '--cluster-template-namespaces <names...>',
        'namespaces, in addition to --namespace, whose templates ClusterCronResources may use',
        namespaceName,
      ),
    )
    .option(
      '--metacontroller-namespace <name>',
      "Metacontroller's namespace, which may call the servers and is never put to sleep",
      namespaceName,
      metacontrollerNamespace,
    )
    .option(
      '--monitoring-namespace <name>',
      'the namespace that may scrape the metrics',
      namespaceName,
      monitoringNamespace,
    )
    .option(
      '--tls-secret <name>',
      'have Metacontroller call the servers over TLS; the Secret needs tls.crt, tls.key and ca.crt',
      secretName,
    )
    .option(
      '--token-secret <name>',
      'require a bearer token from Metacontroller; the Secret needs the key token',
      secretName,
    )
    .option('--no-events', 'write no Events for runs, rollouts and opt-outs')
    .option('--no-network-policy', 'leave out the NetworkPolicy')
    .option(
      '--no-admission-policies',
      "leave out the admission policies, which check the rights of a schedule's author",
    );
}
