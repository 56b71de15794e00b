/** Shows the hook of a World something other than the truth, until the returned function is called. */
import { vi } from 'vitest';
import { SCHEDULE_HOOKS } from '../../hooks/schedule-hooks.ts';
import { untouched } from '../../src/kube/untouched.ts';

async function distort(w, change) {
  const hook = SCHEDULE_HOOKS.find(({ definition }) => definition.kind === w.parent.kind);
  const { sync } = hook;
  const spy = vi.spyOn(hook, 'sync').mockImplementation((observation) => {
    const shown = { ...observation, ...change(observation) };
    const plan = sync(shown);
    // Metacontroller deletes nothing that it did not show.
    const unshown = observation.children
      .filter((child) => !shown.children.includes(child))
      .map((child) => untouched(child));
    return { ...plan, children: [...plan.children, ...unshown] };
  });
  const resync = () => {
    w.simulation.resync();
    return w.settle();
  };
  await resync();
  return () => {
    spy.mockRestore();
    return resync();
  };
}

/** The operator turns a kind off. */
export const turnOff = (w, kind) =>
  distort(w, ({ children, kinds }) => ({
    children: children.filter((child) => child.kind !== kind),
    kinds: { ...kinds, watched: new Set([...kinds.watched.keys()].filter((key) => !key.startsWith(`${kind}.`))) },
  }));

/** The cache goes back to when there were no children, for so many syncs. */
export const blind = (w, syncs = Number.POSITIVE_INFINITY) => distort(w, () => (syncs-- > 0 ? { children: [] } : {}));

/** One sync has a clock that is wrong by this much. */
export async function leap(w, by) {
  let syncs = 1;
  await (await distort(w, ({ now }) => (syncs-- > 0 ? { now: now + by } : {})))();
}
