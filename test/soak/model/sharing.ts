import type { Referee } from './referee.ts';

/** Shows a referee each parent with the objects of its shared template written in, if that is in sight. */
export function inliningTemplates(referee: Referee): Referee {
  let last = { own: undefined, shared: undefined, spec: undefined };
  const inlined = (parent, objects) => {
    const name = parent?.spec.template?.objectReference?.objectName;
    const shared = objects.find(
      ({ kind, metadata }) => kind === 'CronResourceTemplate' && metadata.name === name,
    )?.spec;
    if (!shared) return parent;
    if (last.own !== parent.spec || last.shared !== shared)
      last = { own: parent.spec, shared, spec: { ...parent.spec, template: shared } };
    return { ...parent, spec: last.spec };
  };
  return {
    sync: (sync) => referee.sync({ ...sync, parent: inlined(sync.parent, sync.related) }),
    atRest: (state) => referee.atRest({ ...state, parent: inlined(state.parent, state.objects) }),
    stored: (status) => referee.stored(status),
    changed: (change, by, now) => referee.changed(change, by, now),
  };
}
