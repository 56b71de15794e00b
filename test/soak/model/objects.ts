/** Questions about Kubernetes objects that every judge asks. */

export const annotationOf = ({ metadata }, name: string) => metadata.annotations?.[`cronresource.io/${name}`];
export const runNameOf = ({ metadata }): string => metadata.labels['cronresource.io/run'];
export const idOf = ({ kind, metadata }): string => `${kind}/${metadata.name}`;
export const isChild = (object): boolean => object.metadata.ownerReferences !== undefined;
export const isKept = (object): boolean => annotationOf(object, 'keep') === 'true';
export const isJob = (object): boolean => object.kind === 'Job';
export const hasFinished = (object): boolean => isJob(object) && object.status !== undefined;
export const hasFailed = (object): boolean => hasFinished(object) && object.status.conditions[0].type === 'Failed';

/** The objects in a parent's own template, or in the shared one that it names. Undefined if that is missing. */
export function resourcesOf({ spec: { template } }, related) {
  const name = template.objectReference?.objectName;
  const shared = related.find(({ kind, metadata }) => kind === 'CronResourceTemplate' && metadata.name === name);
  return (shared?.spec ?? template).resources;
}

/** Whether a change is the delete request for an object, which a finalizer may then keep for a while. */
export function isDeletion({ before, after }: { before?; after? }): boolean {
  if (!before || before.metadata.deletionTimestamp) return false;
  return !after || after.metadata.deletionTimestamp !== undefined;
}
