import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import type { JsonMap } from '../../api/objects.ts';
import { METACONTROLLER_VERSION } from '../../install/metacontroller.ts';
import { VERSION } from '../../install/package.ts';
import { NODE_IMAGE } from '../../install/stock-image.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import { kubectlFlags } from '../../kube/connection.ts';
import { examine } from '../../operate/doctor/doctor.ts';
import { probe } from '../../operate/doctor/syncing.ts';
import { applyInstall } from '../../operate/install/apply.ts';
import { type EarlierInstall, earlierInstall } from '../../operate/install/installed.ts';
import { type InstallPlan, planInstall } from '../../operate/install/plan.ts';
import { connect } from '../../operate/kube-cluster.ts';
import { titleOf } from '../../operate/schedules.ts';
import { printLines } from '../../text/terminal.ts';
import { MINUTE } from '../../time/instants.ts';
import { connectionOptions } from '../connection-options.ts';
import { type InstallOptions, imageName, installSettings, KINDS_HELP, withInstallOptions } from '../install-options.ts';
import { asFlags, joinOptions, keptOptions } from '../remembered-flags.ts';
import { reportFindings } from '../verbs/doctor.ts';
import type { SessionOptions } from '../verbs/output.ts';
import { confirm, type Session } from '../verbs/session.ts';
import { failWithExitCode, withSession } from '../verbs/verb.ts';

interface Options extends InstallOptions, Omit<SessionOptions, 'output'> {
  nodeImage: string;
  metacontroller?: string;
  reset?: boolean;
}

const HELP = `
${KINDS_HELP}
A kind that the cluster does not serve is left out, with a warning.

Run it again to upgrade or to change a setting. The flags of earlier runs still apply, unless you give --reset.
--kinds and --target-kinds add to the kinds of earlier runs.

Examples:
  cronresource install
  cronresource install --image registry.example.com/cronresource:TAG --context production --yes
  cronresource install --kinds NetworkPolicy --target-kinds ScaledObject
  cronresource install --dry-run > install.yaml`;

function metacontrollerLine({ metacontroller: { objects, workloads } }: InstallPlan, path?: string): string {
  const [workload] = workloads;
  if (!workload) return "Metacontroller's CRDs are there already, so it is not installed again.";
  if (objects.length === 0) return `Metacontroller is there already, and stays as it is: ${titleOf(workload)}.`;
  const which = path ? `(from ${resolve(path)})` : METACONTROLLER_VERSION;
  return `Metacontroller ${which} is installed too, in the namespace ${workload.metadata.namespace}. Its role is cluster-admin.`;
}

function planLines(context: string, earlier: EarlierInstall, plan: InstallPlan, options: Options): string[] {
  const verb = earlier.controllers.length > 0 ? 'Update CronResource to' : 'Install CronResource';
  const image = options.image ?? `${options.nodeImage}, with their code in ConfigMaps`;
  return [
    `${verb} ${VERSION} in the context ${context}`,
    `  ${metacontrollerLine(plan, options.metacontroller)}`,
    `  The servers run in the namespace ${plan.namespace}, on the image ${image}.`,
    ...(plan.turnedOff.length > 0 ? [`  These kinds are turned off: ${plan.turnedOff.join(', ')}.`] : []),
  ];
}

async function install(session: Session, command: Command, settingFlags: readonly Option[]): Promise<void> {
  const { cluster } = session;
  const typed = command.opts<Options>();
  const names = settingFlags.map((option) => option.attributeName());
  const given: JsonMap = Object.fromEntries(
    Object.entries(typed).filter(([name]) => names.includes(name) && command.getOptionValueSource(name) === 'cli'),
  );
  const earlier = await earlierInstall(cluster);
  const kept = typed.reset ? {} : keptOptions(earlier, given);
  const remembered = joinOptions(kept, given);
  const options = { ...typed, ...remembered };
  const plan = await planInstall(cluster, earlier, {
    settings: installSettings(options),
    options: remembered,
    nodeImage: options.image ? undefined : options.nodeImage,
    metacontrollerPath: options.metacontroller,
  });

  const lines = planLines(cluster.name, earlier, plan, options);
  if (Object.keys(kept).length > 0) lines.push(`  Kept from the earlier install: ${asFlags(kept, settingFlags)}`);
  printLines(lines, options.dryRun ? process.stderr : process.stdout);
  session.warn(
    plan.leftOut.map(
      (kind) => `the cluster does not serve ${kind}, so it is left out. Install its CRD, and run this command again.`,
    ),
  );
  if (options.dryRun) return void process.stdout.write(yamlStream([...plan.metacontroller.objects, ...plan.objects]));
  if (!options.yes) await confirm();

  const say = (line: string): void => session.say([line]);
  await applyInstall(cluster, plan, {
    kubectlFlags: kubectlFlags(options, cluster.name),
    timeout: session.waitTime,
    say,
  });
  say('Checking the install');
  // The probe comes first, because it also waits for Metacontroller to start the controllers.
  const probed = await probe(cluster, plan.namespace, 2 * MINUTE);
  const findings = await examine(cluster, { version: VERSION });
  reportFindings(session, [...findings, ...probed.map((finding) => ({ check: 'Probe', ...finding }))]);
}

export function installCommand(): Command {
  const command = new Command('install')
    .summary('Install or upgrade CronResource, and install Metacontroller if the cluster has none')
    .description(
      'Install or upgrade CronResource, and install Metacontroller if the cluster has none. It asks first, waits until everything runs, and then checks the install.',
    )
    .helpGroup('On a cluster:')
    .option('--image <image>', 'run the servers from this image, built from the Dockerfile', imageName)
    .addOption(
      new Option('--node-image <image>', 'without --image: the Node.js image that runs the servers')
        .argParser(imageName)
        .default(NODE_IMAGE)
        .conflicts('image'),
    );
  const settingFlags = [...withInstallOptions(command).options];
  command
    .option('--metacontroller <path>', "a local copy of Metacontroller's folder manifests/production")
    .option('--reset', 'forget the flags of earlier runs')
    .option('--dry-run', 'print the manifests, and change nothing')
    .option('-y, --yes', 'do not ask first')
    .option('--timeout <duration>', 'how long to wait for the Pods', '5m');
  for (const option of connectionOptions()) command.addOption(option);
  return command
    .addHelpText('after', HELP)
    .action((options: Options) =>
      withSession(connect, { ...options, output: 'text' }, (session) => install(session, command, settingFlags)).catch(
        failWithExitCode,
      ),
    );
}
