import type { JsonMap, KubeObject } from '../api/objects.ts';
import { PORT, TLS_PORT } from './endpoints.ts';
import type { InstallSettings } from './settings.ts';

/** One of the servers. */
export interface Server {
  name: string;
  component: string;
  command: string;
  replicas: number;
  hasCredentials: boolean;
  /** Unset values are left out. */
  env: Record<string, string | undefined>;
  /** Only for the wake server, which visitors call and Metacontroller does not: the NetworkPolicy rule that admits them. */
  visitors?: JsonMap;
}

const SECRETS = '/etc/cronresource';
const POD_IP = { name: 'CRONRESOURCE_POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } };

/** The Secrets that both servers mount, each with the flags that point to its files. */
function mountsOf({ tlsSecret, tokenSecret }: InstallSettings): { name: string; secretName: string; args: string[] }[] {
  const mount = (name: string, secretName: string | undefined, files: Record<string, string>) =>
    secretName
      ? [
          {
            name,
            secretName,
            args: Object.entries(files).map(([flag, file]) => `--${flag}=${SECRETS}/${name}/${file}`),
          },
        ]
      : [];
  return [
    ...mount('tls', tlsSecret, { 'tls-cert-file': 'tls.crt', 'tls-key-file': 'tls.key' }),
    ...mount('token', tokenSecret, { 'token-file': 'token', 'previous-token-file': 'previous-token' }),
  ];
}

function portsOf({ tlsSecret }: InstallSettings): { name: string; port: number }[] {
  return [{ name: 'http', port: PORT }, ...(tlsSecret ? [{ name: 'https', port: TLS_PORT }] : [])];
}

function podSpec(server: Server, settings: InstallSettings, labels: JsonMap): JsonMap {
  const mounts = mountsOf(settings);
  return {
    serviceAccountName: server.name,
    automountServiceAccountToken: server.hasCredentials,
    // The Service `cronresource` would set CRONRESOURCE_PORT to "tcp://…", which the server reads as its --port.
    enableServiceLinks: false,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: 1000,
      runAsGroup: 1000,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: labels },
      },
    ],
    ...(mounts.length > 0 && { volumes: mounts.map(({ name, secretName }) => ({ name, secret: { secretName } })) }),
    containers: [
      {
        name: server.component,
        image: settings.image,
        imagePullPolicy: 'IfNotPresent',
        args: [server.command, '--host=0.0.0.0', `--port=${PORT}`, ...mounts.flatMap(({ args }) => args)],
        env: [
          ...Object.entries(server.env).flatMap(([name, value]) => (value ? [{ name, value }] : [])),
          ...(server.visitors ? [POD_IP] : []),
        ],
        ports: portsOf(settings).map(({ name, port }) => ({ name, containerPort: port })),
        ...(mounts.length > 0 && {
          volumeMounts: mounts.map(({ name }) => ({ name, mountPath: `${SECRETS}/${name}`, readOnly: true })),
        }),
        readinessProbe: { httpGet: { path: '/readyz', port: 'http' }, periodSeconds: 5, timeoutSeconds: 5 },
        // The threshold is high, because a restart during a burst of due runs would only delay them more.
        livenessProbe: { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 5, failureThreshold: 6 },
        // Calls arrive until every node has removed the Pod from the Service, and a failed call makes Metacontroller
        // back off.
        lifecycle: { preStop: { sleep: { seconds: 5 } } },
        resources: { requests: { cpu: '100m', memory: '128Mi' }, limits: { memory: '512Mi' } },
        securityContext: {
          allowPrivilegeEscalation: false,
          readOnlyRootFilesystem: true,
          capabilities: { drop: ['ALL'] },
        },
      },
    ],
  };
}

function networkPolicySpec(server: Server, settings: InstallSettings, labels: JsonMap): JsonMap {
  const { metacontrollerNamespace, monitoringNamespace, tlsSecret } = settings;
  const admit = (port: number, ...callers: string[]): JsonMap => ({
    from: callers.map((name) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } })),
    ports: [{ port, protocol: 'TCP' }],
  });
  return {
    podSelector: { matchLabels: labels },
    // Egress without a rule denies it all: the schedule hooks open no connection.
    policyTypes: server.hasCredentials ? ['Ingress'] : ['Ingress', 'Egress'],
    ingress: server.visitors
      ? [admit(PORT, monitoringNamespace), server.visitors]
      : [
          admit(PORT, metacontrollerNamespace, monitoringNamespace),
          ...(tlsSecret ? [admit(TLS_PORT, metacontrollerNamespace)] : []),
        ],
  };
}

/** A server's Deployment, ServiceAccount, Service, PodDisruptionBudget and NetworkPolicy. */
export function workload(server: Server, settings: InstallSettings): KubeObject[] {
  const labels = { 'app.kubernetes.io/name': 'cronresource', 'app.kubernetes.io/component': server.component };
  const selector = { matchLabels: labels };
  const object = (apiVersion: string, kind: string, body: JsonMap): KubeObject => ({
    apiVersion,
    kind,
    metadata: { name: server.name, namespace: settings.namespace, labels },
    ...body,
  });
  const networkPolicy = object('networking.k8s.io/v1', 'NetworkPolicy', {
    spec: networkPolicySpec(server, settings, labels),
  });
  return [
    object('v1', 'ServiceAccount', { automountServiceAccountToken: server.hasCredentials }),
    object('apps/v1', 'Deployment', {
      spec: {
        replicas: server.replicas,
        selector,
        strategy: { type: 'RollingUpdate', rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
        template: { metadata: { labels }, spec: podSpec(server, settings, labels) },
      },
    }),
    object('v1', 'Service', {
      spec: { selector: labels, ports: portsOf(settings).map((port) => ({ ...port, targetPort: port.name })) },
    }),
    object('policy/v1', 'PodDisruptionBudget', {
      spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
    }),
    ...(settings.networkPolicy ? [networkPolicy] : []),
  ];
}
