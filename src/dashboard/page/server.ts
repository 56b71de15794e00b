/** The page's side of the protocol. */
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Calls } from '../protocol.ts';

const STORED = 'token';

/**
 * Moves the token from the URL to the browser's storage, which only this origin can read, so that the URL can be
 * shared.
 */
export function takeToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  localStorage.setItem(STORED, token);
  history.replaceState(null, '', `/${location.search}`);
  return true;
}

export function send(path: string, init: RequestInit): Promise<Response> {
  const authorization = `Bearer ${encodeURIComponent(localStorage.getItem(STORED) ?? '')}`;
  return fetch(`/api/${path}`, { ...init, headers: { ...init.headers, authorization } });
}

export type Body<Name extends keyof Calls> = Parameters<Calls[Name]>[0];

export async function call<Name extends keyof Calls>(
  name: Name,
  body: Body<Name>,
  signal?: AbortSignal,
): Promise<ReturnType<Calls[Name]>> {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body), signal };
  const response = await send(name, init).catch(() => Promise.reject(new Error('the dashboard does not answer')));
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

export interface Asked<T> {
  /** The latest response, which may belong to an earlier request body. */
  data?: T;
  error?: string;
  /** Whether `data` or `error` is about the present body. */
  settled: boolean;
}

/** The least time between two answers to the same question. */
const REST = 400;

/** Asks at once when `body` changes, and again, one request at a time, when `version` does. */
export function useCall<Name extends keyof Calls>(
  name: Name,
  body: Body<Name> | undefined,
  version?: unknown,
): Asked<ReturnType<Calls[Name]>> {
  const id = JSON.stringify(body);
  const [state, setState] = useState<{ id?: string; data?: ReturnType<Calls[Name]>; error?: string }>({});
  const latest = useRef({ version, wake: () => {} });
  latest.current.version = version;
  useEffect(() => latest.current.wake(), [version]);
  useEffect(() => {
    if (!body) return;
    const stop = new AbortController();
    void (async () => {
      while (!stop.signal.aborted) {
        const asked = latest.current.version;
        const outcome = await call(name, body, stop.signal).then(
          (data) => ({ data, error: undefined }),
          ({ message }: Error) => ({ error: message }),
        );
        if (stop.signal.aborted) return;
        setState((before) => ({ ...before, ...outcome, id }));
        await new Promise((resolve) => setTimeout(resolve, REST));
        while (latest.current.version === asked && !stop.signal.aborted) {
          await new Promise<void>((resolve) => {
            latest.current.wake = resolve;
          });
        }
      }
    })();
    return () => stop.abort();
  }, [name, id]);
  const settled = body !== undefined && state.id === id;
  return { data: state.data, error: settled ? state.error : undefined, settled };
}
