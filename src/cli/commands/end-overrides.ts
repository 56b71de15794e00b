import { Command } from 'commander';
import { endOverrides } from '../../controllers/overrides/ending.ts';
import { UsageError } from '../../documents/errors.ts';
import { ApiError } from '../../kube/api-error.ts';
import { conditionOf } from '../../kube/conditions.ts';
import { parseDuration } from '../../time/duration.ts';
import { connect } from '../credentials.ts';

export function endOverridesCommand(): Command {
  return new Command('end-overrides')
    .summary('Before an uninstall: end every override, and wait until the targets are restored')
    .description(
      'Before an uninstall: remove the controller of ScheduledScalings, delete every ResourceOverride, and wait until their targets are restored. Uses the service account of its Pod, or KUBECONFIG.',
    )
    .option('--timeout <duration>', 'how long to wait before it exits with 1', '30m')
    .addHelpText('after', '\nExample:\n  cronresource end-overrides --timeout 10m')
    .action(async (options: { timeout: string }) => {
      const timeout = parseDuration(options.timeout, '--timeout');
      const left = await endOverrides(await connect(), timeout).catch((error) => {
        throw error instanceof ApiError ? new UsageError(error.message) : error;
      });
      for (const override of left) {
        const { namespace, name } = override.metadata;
        const ready = conditionOf(override);
        process.stderr.write(`${namespace}/${name} has not ended: ${ready?.message ?? 'it has no status'}\n`);
      }
      if (left.length > 0) process.exitCode = 1;
      else process.stdout.write('No override is left.\n');
    });
}
