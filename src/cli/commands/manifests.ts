import { Command, Option } from 'commander';
import { installation, removableObjects } from '../../install/installation.ts';
import { DEFAULT_SETTINGS } from '../../install/settings.ts';
import { yamlStream } from '../../install/yaml-stream.ts';
import { type InstallOptions, imageName, installSettings, KINDS_HELP, withInstallOptions } from '../install-options.ts';

interface ManifestsOptions extends InstallOptions {
  forUninstall?: boolean;
  output: 'yaml' | 'json';
}

const EXAMPLES = `
${KINDS_HELP}
This command does not look at the cluster, so install each kind's CRD first: while one is missing, no schedule is synced.
Give the same flags at each upgrade.

Examples:
  cronresource manifests --image registry.example.com/cronresource:TAG | kubectl apply -f -
  cronresource manifests --kinds NetworkPolicy,Booking.example.com/v1:bookings:Namespaced
  cronresource manifests --without-kinds Pod,Secret
  cronresource manifests --overrides --target-kinds ScaledObject.keda.sh/v1alpha1:scaledobjects
  cronresource manifests --tls-secret cronresource-tls --token-secret cronresource-token
  cronresource manifests --for-uninstall | kubectl delete -f -`;

export function manifestsCommand(): Command {
  const command = new Command('manifests')
    .description('Print the CRDs, controllers, policies and workloads of an install.')
    .option('--image <image>', 'the image of the servers', imageName, DEFAULT_SETTINGS.image)
    .option('--overrides', 'add the ResourceOverride controller, which ScheduledScaling needs');
  return withInstallOptions(command)
    .option('--for-uninstall', "leave out the CRDs and the Namespace, since deleting them deletes users' objects")
    .addOption(new Option('-o, --output <format>', 'the format').choices(['yaml', 'json']).default('yaml'))
    .addHelpText('after', EXAMPLES)
    .action((options: ManifestsOptions) => {
      const items = (options.forUninstall ? removableObjects : installation)(installSettings(options));
      const list = { apiVersion: 'v1', kind: 'List', items };
      process.stdout.write(options.output === 'json' ? `${JSON.stringify(list, null, 2)}\n` : yamlStream(items));
    });
}
