/** What overrides make of a Deployment, and of the autoscaler that has its name. */
export const AUTOSCALER = 'HorizontalPodAutoscaler';

export const selects = ({ spec }, name: string): boolean => spec.targetRefs.some((ref) => (ref.name ?? name) === name);

function ofAutoscaler(spec, { replicas, minReplicas = 0 }) {
  if (replicas > 0) return { ...spec, minReplicas: replicas, maxReplicas: replicas };
  return {
    ...spec,
    minReplicas: Math.max(spec.minReplicas, minReplicas),
    maxReplicas: Math.max(spec.maxReplicas, minReplicas),
  };
}

/** The spec that some overrides give a target: each applies to what the weaker ones have left. */
export function specUnder(overrides, kind: string, original, isAutoscaled: boolean) {
  const ofDeployment = (spec, { replicas, minReplicas, patch }) => {
    const raised = isAutoscaled ? original.replicas : minReplicas;
    return { ...spec, ...patch?.spec, replicas: replicas ?? (minReplicas > spec.replicas ? raised : spec.replicas) };
  };
  const rank = ({ spec, metadata }) => `${spec.priority ?? 0} ${metadata.creationTimestamp} ${metadata.name}`;
  return overrides
    .toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .map(({ spec }) => spec)
    .reduce(kind === AUTOSCALER ? ofAutoscaler : ofDeployment, original);
}

/** The values that an override may put in a field. */
export function askedFor({ spec }, field: string): unknown[] {
  return /replicas$/i.test(field) ? [spec.replicas ?? spec.minReplicas] : spec.patch ? [spec.patch.spec[field]] : [];
}
