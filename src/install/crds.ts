import type { KindDefinition } from '../api/kind-definition.ts';
import { GROUP, type JsonMap, type KubeObject, VERSION } from '../api/objects.ts';

/** Converts one of our schemas to a structural schema, as a CRD requires. */
export function structuralSchema(schema: object): JsonMap {
  const { type, description, properties, items, additionalProperties, hint: _, crd, ...rest } = schema as JsonMap;
  const result: JsonMap = description ? { description } : {};
  if (!Array.isArray(type)) result.type = type;
  else if (type.toSorted().join() === 'integer,string') result['x-kubernetes-int-or-string'] = true;
  else result['x-kubernetes-preserve-unknown-fields'] = true;
  Object.assign(result, rest, crd);
  if (properties) {
    const entries = Object.entries(properties as Record<string, object>);
    result.properties = Object.fromEntries(entries.map(([name, field]) => [name, structuralSchema(field)]));
  }
  if (items) result.items = structuralSchema(items);
  // A structural schema may not have `additionalProperties: false`. It prunes unknown fields without it.
  if (additionalProperties) result.additionalProperties = structuralSchema(additionalProperties);
  return result;
}

function statusSchema(status: NonNullable<KindDefinition['status']>): JsonMap {
  // The default of `observedGeneration` applies only once there is a status to hold it.
  const unsynced = 'observedGeneration' in status.properties ? { default: { observedGeneration: -1 } } : {};
  return { ...structuralSchema(status), ...unsynced };
}

export function customResourceDefinition(definition: KindDefinition): KubeObject {
  const { kind, plural, shortNames, namespaced, description, spec, status, columns } = definition;
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}` },
    spec: {
      group: GROUP,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: {
        kind,
        listKind: `${kind}List`,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames.length > 0 && { shortNames }),
        // Users may not list EnvironmentRevisions, so `kubectl get scheduled` would fail if that kind were in the
        // category.
        ...(kind !== 'EnvironmentRevision' && namespaced && { categories: ['scheduled'] }),
      },
      versions: [
        {
          name: VERSION,
          served: true,
          storage: true,
          ...(status && { subresources: { status: {} } }),
          additionalPrinterColumns: [
            ...columns,
            { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
          ],
          schema: {
            openAPIV3Schema: {
              description,
              type: 'object',
              required: ['spec'],
              properties: {
                apiVersion: { type: 'string' },
                kind: { type: 'string' },
                metadata: { type: 'object' },
                spec: structuralSchema(spec),
                ...(status && { status: statusSchema(status) }),
              },
            },
          },
        },
      ],
    },
  };
}
