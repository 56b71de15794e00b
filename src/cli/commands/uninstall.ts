import { Command } from 'commander';
import { MAINTENANCE_WINDOW } from '../../api/maintenance-window.ts';
import { valueAt } from '../../api/objects.ts';
import { EXIT_INVALID, UsageError } from '../../documents/errors.ts';
import { ourType } from '../../operate/cluster.ts';
import { despite } from '../../operate/errors.ts';
import { deleteObjects, earlierInstall, installedObjects } from '../../operate/install/installed.ts';
import { restoreTargets } from '../../operate/install/restore-targets.ts';
import { connect } from '../../operate/kube-cluster.ts';
import { titleOf } from '../../operate/schedules.ts';
import { counted } from '../../text/terminal.ts';
import { connectionOptions } from '../connection-options.ts';
import type { SessionOptions } from '../verbs/output.ts';
import { confirm, type Session } from '../verbs/session.ts';
import { failWithExitCode, withSession } from '../verbs/verb.ts';

async function uninstall(session: Session): Promise<void> {
  const { cluster, options } = session;
  const { record, isForeign } = await earlierInstall(cluster);
  if (isForeign) {
    throw new UsageError(
      '`cronresource install` did not install CronResource here. Remove it in the way that it was installed: see Uninstall in docs/install.md',
      EXIT_INVALID,
    );
  }
  const objects = record ? await installedObjects(cluster, record.namespace) : [];
  if (objects.length === 0) return session.say([`CronResource is not installed in the context ${cluster.name}.`]);
  session.say([
    `Uninstall CronResource from the context ${cluster.name}`,
    '  Everything that a schedule has put to sleep, scaled or patched gets its own values back.',
    `  The controllers, servers, roles and policies are deleted (${counted(objects.length, 'object')}).`,
    '  Schedules, the objects that they created, the CRDs and Metacontroller stay.',
  ]);
  const windows = await cluster.list(ourType(MAINTENANCE_WINDOW)).catch(despite(['NotFound'], () => []));
  session.warn(
    windows
      .filter((window) => Number(valueAt(window, ['status', 'targets', 'held'])) > 0)
      .map(
        (window) =>
          `the targets that ${titleOf(window)} has paused stay paused. To resume them, delete the window and wait 5 minutes before you uninstall.`,
      ),
  );
  if (options.dryRun) {
    return session.say([
      ...objects.map(({ object }) => `    ${titleOf(object)}`),
      'This was a dry run: nothing was changed.',
    ]);
  }
  if (!options.yes) await confirm();
  await restoreTargets(cluster, session.waitTime, (line) => session.say([line]));
  await deleteObjects(cluster, objects);
  session.say(['CronResource is uninstalled. No run starts or ends until you install it again.']);
}

export function uninstallCommand(): Command {
  const command = new Command('uninstall')
    .summary('Restore all targets and remove the controllers. Schedules and their objects stay')
    .description(
      'Undo `install`: restore every object that a schedule has scaled or patched, and then remove the controllers. Schedules, their objects, the CRDs and Metacontroller stay.',
    )
    .helpGroup('On a cluster:')
    .option('--dry-run', 'list what would be deleted, and change nothing')
    .option('-y, --yes', 'do not ask first')
    .option('--timeout <duration>', 'how long to wait for the targets to be restored', '30m');
  for (const option of connectionOptions()) command.addOption(option);
  return command
    .addHelpText('after', '\nExample:\n  cronresource uninstall --context staging')
    .action((options: SessionOptions) =>
      withSession(connect, { ...options, output: 'text' }, uninstall).catch(failWithExitCode),
    );
}
