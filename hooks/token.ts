import { hash, timingSafeEqual } from 'node:crypto';

class Unauthorized extends Error {
  readonly statusCode = 401;
}

const fingerprint = (token: string): Buffer => hash('sha256', token, 'buffer');

/** Throws unless the `Authorization` header bears one of the tokens. */
export function checkToken(header: string | undefined, tokens: readonly string[]): void {
  const given = /^Bearer +(.+)$/i.exec(header ?? '')?.[1];
  if (given === undefined) throw new Unauthorized('the request has no bearer token');
  if (!tokens.some((token) => timingSafeEqual(fingerprint(token), fingerprint(given)))) {
    throw new Unauthorized("the bearer token is not the server's; Metacontroller reads a new one only as it starts");
  }
}
