/** The certificate and the tokens of a server, which are read again while it runs. */
import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { UsageError } from '../documents/errors.ts';
import { SECOND } from '../time/instants.ts';

/** The files are polled. The kubelet updates a Secret volume by swapping a symlink, which a file watch misses. */
const RELOAD_INTERVAL = 2 * SECOND;

export interface KeyPair {
  cert: string;
  key: string;
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new UsageError(`cannot read ${path}: ${(error as NodeJS.ErrnoException).code}`);
  }
}

export function readKeyPair(certFile: string, keyFile: string): KeyPair {
  const pair = { cert: readText(certFile), key: readText(keyFile) };
  try {
    // Node.js accepts an empty string as "no certificate" or "no key", so an empty file is made invalid here.
    createSecureContext({ cert: pair.cert || '-', key: pair.key || '-' });
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    throw new UsageError(`${certFile} and ${keyFile} are not a PEM certificate and its key: ${reason ?? message}`);
  }
  return pair;
}

export const expiryOf = ({ cert }: KeyPair): number => Date.parse(new X509Certificate(cert).validTo);

/** The file of the previous token is there only during a rotation. */
export function readTokens(file: string, previousFile?: string): string[] {
  return [file, ...(previousFile && existsSync(previousFile) ? [previousFile] : [])].map((path) => {
    const token = readText(path);
    if (/^[!-~]+$/.test(token)) return token;
    throw new UsageError(`${path} must hold one token, of ASCII characters without spaces`);
  });
}

/**
 * Polls `read`, and calls `use` when its result changes. If `read` throws, for example because the new certificate has
 * arrived without its key, the old value stays in use.
 */
export function reload<T>(what: string, first: T, read: () => T, use: (value: T) => void, log: Logger): void {
  let current = first;
  let lastError: string | undefined;
  setInterval(() => {
    try {
      const value = read();
      lastError = undefined;
      if (isDeepStrictEqual(value, current)) return;
      use(value);
      current = value;
      log.info(`reloaded the ${what}`);
    } catch (error) {
      const { message } = error as Error;
      if (message !== lastError) log.error({ cause: message }, `kept the old ${what}`);
      lastError = message;
    }
  }, RELOAD_INTERVAL).unref();
}
