import { setTimeout as sleep } from 'node:timers/promises';
import type { Server as TlsServer } from 'node:tls';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FastifyInstance } from 'fastify';
import { type Logger, pino } from 'pino';
import { type AppOptions, buildApp, buildProbeApp, metricsFor } from '../../hooks/app.ts';
import type { Hook } from '../../hooks/hook.ts';
import { Load } from '../../hooks/load.ts';
import type { Metrics } from '../../hooks/metrics.ts';
import { DEFAULT_SETTINGS, type Settings } from '../api/planning.ts';
import { UsageError } from '../documents/errors.ts';
import { HOOK_TIMEOUT } from '../install/endpoints.ts';
import { drainable } from './drain.ts';
import { expiryOf, type KeyPair, readKeyPair, readTokens, reload } from './secret-files.ts';

export interface ListenOptions {
  host: string;
  port: number;
  logLevel: string;
}

export interface ServerOptions extends ListenOptions {
  tlsCertFile?: string;
  tlsKeyFile?: string;
  tlsPort: number;
  tokenFile?: string;
  previousTokenFile?: string;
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

export const serverLog = (level: string): Logger =>
  pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } });

/** Gives a command the flags of `ListenOptions`. */
export function withListenOptions(command: Command): Command {
  return command
    .addOption(serverOption('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(serverOption('--port <number>', 'the port to listen on').default(8080).argParser(parsePort))
    .addOption(
      serverOption('--log-level <level>', 'the lowest level to log')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
}

/** Gives a command the flags of `ServerOptions`. */
export function withServerOptions(command: Command): Command {
  return withListenOptions(command)
    .addOption(serverOption('--tls-cert-file <path>', 'serve the hooks only over TLS, on --tls-port'))
    .addOption(serverOption('--tls-key-file <path>', 'the key of that certificate'))
    .addOption(serverOption('--tls-port <number>', 'the port for TLS').default(8443).argParser(parsePort))
    .addOption(serverOption('--token-file <path>', 'a file with the bearer token that hook requests must send'))
    .addOption(serverOption('--previous-token-file <path>', 'a file with a second accepted token, if it exists'));
}

/** The tokens that the options name, kept up to date. */
function tokensOf({ tokenFile, previousTokenFile }: ServerOptions, log: Logger): AppOptions['tokens'] {
  if (!tokenFile) {
    if (previousTokenFile) throw new UsageError('--previous-token-file needs --token-file');
    return undefined;
  }
  const read = (): string[] => readTokens(tokenFile, previousTokenFile);
  let tokens = read();
  reload('token', tokens, read, (value) => (tokens = value), log);
  return () => tokens;
}

/** The app for each port. With TLS, the plain port serves only probes and metrics, so that their callers need no CA. */
function appsOf(options: ServerOptions, parts: AppOptions & { metrics: Metrics }): [number, FastifyInstance][] {
  const { port, tlsPort, tlsCertFile, tlsKeyFile } = options;
  if (!tlsCertFile && !tlsKeyFile) return [[port, buildApp(parts)]];
  if (!tlsCertFile || !tlsKeyFile) throw new UsageError('TLS needs both --tls-cert-file and --tls-key-file');
  const read = (): KeyPair => readKeyPair(tlsCertFile, tlsKeyFile);
  let pair = read();
  const app = buildApp({ ...parts, tls: pair });
  const use = (value: KeyPair): void => {
    (app.server as unknown as TlsServer).setSecureContext(value);
    pair = value;
  };
  reload('certificate', pair, read, use, parts.log);
  parts.metrics.watchCertificate(() => expiryOf(pair));
  // The hooks' port opens first, so that the Pod never reports ready before it can answer Metacontroller.
  return [
    [tlsPort, app],
    [port, buildProbeApp(parts.metrics)],
  ];
}

/** Serves the hooks until SIGTERM or SIGINT. It then answers the requests under way, and ends the process. */
export async function serveHooks(
  hooks: readonly Hook[],
  options: ServerOptions,
  settings: Settings = DEFAULT_SETTINGS,
): Promise<Logger> {
  const { host, logLevel } = options;
  const log = serverLog(logLevel);
  const metrics = metricsFor(hooks);
  metrics.watchProcess();
  const apps = appsOf(options, { hooks, settings, log, metrics, load: new Load(), tokens: tokensOf(options, log) });
  const drains = apps.map(([, app]) => drainable(app));
  const drain = (): Promise<unknown> => Promise.all(drains.map((one) => one()));
  const addresses: string[] = [];
  for (const [port, app] of apps) {
    // When a thousand slots are due at once, each of Metacontroller's workers connects at once.
    const listening = app.listen({ host, port, backlog: 4096 }).catch(async (error: Error) => {
      await drain();
      throw new UsageError(`cannot listen on ${host}:${port}: ${error.message}`);
    });
    addresses.push(await listening);
  }
  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.once(signal, async () => {
      log.info({ signal }, 'stopping');
      // By then Metacontroller has given up on any call that is still open.
      const isCutShort = await Promise.race([drain().then(() => false), sleep(HOOK_TIMEOUT, true)]);
      if (isCutShort) log.warn('stopped with requests unanswered');
      else log.info('stopped');
      process.exit();
    });
  }
  log.info({ address: addresses[0], probes: addresses[1] }, 'listening');
  return log;
}
