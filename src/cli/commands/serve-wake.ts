import { once } from 'node:events';
import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { Button } from '../../controllers/wake/button.ts';
import { WakeController } from '../../controllers/wake/controller.ts';
import { PagePorts } from '../../controllers/wake/page-ports.ts';
import { countRequest, probeServer } from '../../controllers/wake/probes.ts';
import { UsageError } from '../../documents/errors.ts';
import { KubeClient } from '../../kube/client.ts';
import { SECOND } from '../../time/instants.ts';
import { serverTransport } from '../credentials.ts';
import { type ListenOptions, serverLog, serverOption, withListenOptions } from '../server.ts';

/** How long the pages go on answering after their slices are deleted, while ingress controllers catch up. */
const DRAIN_TIME = 3 * SECOND;
/** A terminating Pod has 25 s after its `preStop`. */
const STOP_TIMEOUT = 20 * SECOND;

function ipAddress(text: string): string {
  if (isIP(text)) return text;
  throw new InvalidArgumentError('Use the IP address of this Pod, from status.podIP.');
}

async function serveWake({ host, port, logLevel, podIp }: ListenOptions & { podIp: string }): Promise<void> {
  const log = serverLog(logLevel);
  const client = new KubeClient(await serverTransport(), { userAgent: 'cronresource-wake' });
  const ports = new PagePorts(host, {
    answered: countRequest,
    failed: ({ stack }) => log.error({ stack }, 'could not answer a visitor'),
  });
  const controller = new WakeController({ client, ports, button: new Button(client, log), log, address: podIp });
  await once(probeServer(controller).listen(port, host), 'listening').catch(({ message }: Error) => {
    throw new UsageError(`cannot listen on ${host}:${port}: ${message}`);
  });
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, async () => {
      log.info({ signal }, 'stopping');
      await Promise.race([controller.stop(), sleep(STOP_TIMEOUT)]).catch(({ message }: Error) =>
        log.warn({ cause: message }, "could not delete this Pod's EndpointSlices, so the override controller will"),
      );
      await sleep(DRAIN_TIME);
      process.exit();
    });
  }
  controller.start();
  log.info({ host, port }, 'listening');
}

export function serveWakeCommand(): Command {
  const podIp = serverOption('--pod-ip <address>', 'the address that the EndpointSlices of sleeping Services lead to');
  return withListenOptions(new Command('serve-wake'))
    .description('Serve the wake page of sleeping Services. Uses the service account of its Pod, or KUBECONFIG.')
    .addOption(podIp.argParser(ipAddress).makeOptionMandatory())
    .addHelpText(
      'after',
      '\n--port serves only probes and metrics. Each page has a port of its own, from 20000 to 29999.',
    )
    .action(serveWake);
}
