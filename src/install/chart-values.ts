/** The chart's values.schema.json. values.yaml says what each value means. */
import type { JsonMap } from '../api/objects.ts';
import { DURATION_PATTERN, LABEL_NAME_PATTERN, NAME_PATTERN } from '../api/schema.ts';
import { KIND_PARTS } from './kind-list.ts';
import { SCHEDULE_CONTROLLERS } from './settings.ts';

const closed = (properties: JsonMap, optional: string[] = []): JsonMap => ({
  type: 'object',
  additionalProperties: false,
  required: Object.keys(properties).filter((name) => !optional.includes(name)),
  properties,
});
const matching = (pattern: string): JsonMap => ({ type: 'string', pattern });
const listOf = (items: JsonMap): JsonMap => ({ type: 'array', items });
const flag = { type: 'boolean' };
const text = { type: 'string' };
const anyMap = { type: 'object' };
const textMap = { type: 'object', additionalProperties: text };
const namespace = { ...matching(LABEL_NAME_PATTERN), maxLength: 63 };
const secretName = { ...matching(`^$|${NAME_PATTERN}`), maxLength: 253 };

function kindLists(optional: string[]): JsonMap {
  const parts = Object.entries(KIND_PARTS).map(([name, pattern]) => [name, matching(`^${pattern}$`)]);
  const described = closed({ ...Object.fromEntries(parts), scope: { enum: ['Namespaced', 'Cluster'] } }, optional);
  const kinds = listOf({ ...described, type: ['string', 'object'] });
  return { kinds, extraKinds: kinds };
}

export const CHART_VALUES_SCHEMA: JsonMap = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  ...closed(
    {
      image: closed({
        repository: { ...text, minLength: 1 },
        tag: text,
        digest: matching('^(sha256:[0-9a-f]{64})?$'),
        pullPolicy: { enum: ['Always', 'IfNotPresent', 'Never'] },
      }),
      imagePullSecrets: listOf(closed({ name: text })),
      ...kindLists([]),
      appKinds: flag,
      controllers: closed(Object.fromEntries(SCHEDULE_CONTROLLERS.map((plural) => [plural, flag])), [
        'clusterscheduledscalings',
      ]),
      overrides: closed({ enabled: flag, ...kindLists(['scope']) }),
      wake: closed({ enabled: flag, ingressNamespaces: listOf(namespace) }, ['enabled', 'ingressNamespaces']),
      // `serve` would refuse to start with a length of zero.
      defaultScheduleWindow: { ...matching(`^$|${DURATION_PATTERN}`), not: matching('^[^1-9]+$') },
      curlImage: text,
      events: flag,
      resyncPeriodSeconds: { type: 'integer', minimum: 1, maximum: 2 ** 31 - 1 },
      logLevel: { enum: ['debug', 'info', 'warn', 'error', 'silent'] },
      admissionPolicies: closed({ enabled: flag, clusterTemplateNamespaces: listOf(namespace) }),
      networkPolicy: closed({ enabled: flag, metacontrollerNamespace: namespace, monitoringNamespace: namespace }),
      tlsSecret: secretName,
      tokenSecret: secretName,
      serviceMonitor: closed({ enabled: flag, labels: textMap }),
      prometheusRule: closed({ enabled: flag, labels: textMap }),
      crds: closed({ install: flag }),
      replicas: { type: 'integer', minimum: 1 },
      resources: anyMap,
      podSecurityContext: anyMap,
      podAnnotations: textMap,
      podLabels: textMap,
      priorityClassName: text,
      nodeSelector: textMap,
      tolerations: listOf(anyMap),
      affinity: anyMap,
      // Helm gives these two to a chart that is a dependency of another.
      global: anyMap,
      enabled: flag,
    },
    ['appKinds', 'wake', 'events', 'tlsSecret', 'tokenSecret', 'global', 'enabled'],
  ),
};
