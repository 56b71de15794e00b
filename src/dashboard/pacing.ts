import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE = 20;

/** For a long loop to await at each step. It lets the server answer other requests in between. */
export function pacer(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < SLICE) return;
    await nextTurn();
    since = performance.now();
  };
}
