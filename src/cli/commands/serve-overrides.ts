import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import type { Logger } from 'pino';
import { withReadyEvents } from '../../../hooks/layers.ts';
import { resourceOverrideHook } from '../../../hooks/resource-override.ts';
import type { ChildKind } from '../../api/child-kinds.ts';
import { DEFAULT_TARGET_KINDS } from '../../api/override.ts';
import { DEFAULT_SETTINGS } from '../../api/planning.ts';
import type { OverrideApi } from '../../controllers/overrides/api.ts';
import { sweep } from '../../controllers/overrides/sweep.ts';
import { withHome } from '../../controllers/overrides/target.ts';
import { removeStaleSlicesForEver } from '../../controllers/wake/slice-removal.ts';
import { holdTargets } from '../../controllers/windows/watches.ts';
import { UsageError } from '../../documents/errors.ts';
import { KindListError, parseTargetKinds } from '../../install/kind-list.ts';
import { SECOND } from '../../time/instants.ts';
import { connect } from '../credentials.ts';
import { type ServerOptions, serveHooks, serverOption, withServerOptions } from '../server.ts';
import { eventsOption } from '../settings.ts';

const SWEEP_INTERVAL = 15 * SECOND;

function targetKinds(list: string): readonly ChildKind[] {
  try {
    const kinds = parseTargetKinds(list);
    return kinds.length > 0 ? kinds : DEFAULT_TARGET_KINDS;
  } catch (error) {
    throw error instanceof KindListError ? new UsageError(`--target-kinds: ${error.message}`) : error;
  }
}

async function sweepForEver(api: OverrideApi, kinds: readonly ChildKind[], log: Logger): Promise<void> {
  for (;;) {
    try {
      for (const { namespace, decision, failure } of await sweep(api, kinds, Date.now())) {
        if (decision) log.info({ namespace, action: decision.action, subject: decision.subject }, decision.message);
        else log.warn({ namespace, ...failure }, 'a request failed in the search for stranded targets');
      }
    } catch (error) {
      log.error({ stack: (error as Error).stack }, 'the search for stranded targets failed');
    }
    await sleep(SWEEP_INTERVAL, undefined, { ref: false });
  }
}

export function serveOverridesCommand(): Command {
  const kindsOption = serverOption(
    '--target-kinds <list>',
    'all the kinds that overrides may change: well-known names, or KIND.APIVERSION:PLURAL[:Cluster]',
  ).default(DEFAULT_TARGET_KINDS.map(({ kind }) => kind).join(','));
  return withServerOptions(new Command('serve-overrides'))
    .description(
      'Apply and undo ResourceOverrides, and pause the targets of MaintenanceWindows. Uses the service account of its Pod, or KUBECONFIG.',
    )
    .addOption(kindsOption)
    .addOption(
      serverOption(
        '--install-namespace <name>',
        'the only namespace whose overrides may change cluster-scoped objects',
      ).default(DEFAULT_SETTINGS.systemNamespaces[0]),
    )
    .addOption(eventsOption(serverOption))
    .addHelpText(
      'after',
      '\nExample:\n  cronresource serve-overrides --target-kinds Deployment,ScaledObject,Booking.example.com/v1:bookings',
    )
    .action(async (options: ServerOptions & { targetKinds: string; installNamespace: string; events: boolean }) => {
      const kinds = withHome(targetKinds(options.targetKinds), options.installNamespace);
      // With memory to spare, V8 lets garbage grow to three times the live heap, which a burst of syncs soon makes.
      setFlagsFromString('--heap-growing-percent=50');
      const api = await connect();
      const hook = withReadyEvents(resourceOverrideHook(api, kinds));
      const log = await serveHooks([hook], options, { ...DEFAULT_SETTINGS, events: options.events });
      const watches = new AbortController();
      for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => watches.abort());
      api.follow(kinds, watches.signal, (what, { message }) => log.warn({ cause: message }, what));
      void removeStaleSlicesForEver(api.client, options.installNamespace, log);
      void sweepForEver(api, kinds, log);
      void holdTargets(api.client, kinds, watches.signal, log);
    });
}
