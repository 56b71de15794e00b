import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Logger, pino } from 'pino';
import { buildApp, metricsFor } from '../../hooks/app.ts';
import type { Hook } from '../../hooks/hook.ts';
import { DEFAULT_SETTINGS, type Settings } from '../api/planning.ts';
import { UsageError } from './errors.ts';

export interface ServerOptions {
  host: string;
  port: number;
  logLevel: string;
}

/** An option that the variable `CRONRESOURCE_<FLAG>` can also set. */
export function serverOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`CRONRESOURCE_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** Gives a command the flags of `ServerOptions`. */
export function withServerOptions(command: Command): Command {
  return command
    .addOption(serverOption('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(serverOption('--port <number>', 'the port to listen on').default(8080).argParser(parsePort))
    .addOption(
      serverOption('--log-level <level>', 'the least level to log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
}

/** Serves the hooks until SIGTERM or SIGINT, and then answers the requests under way before it stops. */
export async function serveHooks(
  hooks: readonly Hook[],
  { host, port, logLevel }: ServerOptions,
  settings: Settings = DEFAULT_SETTINGS,
): Promise<Logger> {
  const log = pino({ level: logLevel, base: undefined, formatters: { level: (level) => ({ level }) } });
  const metrics = metricsFor(hooks);
  metrics.watchProcess();
  const app = buildApp({ hooks, settings, log, metrics });
  // When a thousand slots are due at once, each of Metacontroller's workers connects at once.
  const address = await app.listen({ host, port, backlog: 4096 }).catch((error: Error) => {
    throw new UsageError(`cannot listen on ${host}:${port}: ${error.message}`);
  });
  log.info({ address }, 'listening');
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, async () => {
      log.info({ signal }, 'stopping');
      await app.close();
    });
  }
  return log;
}
