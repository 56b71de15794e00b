import type { JsonMap, KubeObject } from '../api/objects.ts';
import type { InstallSettings } from './settings.ts';

const PORT = 8080;

/** One of the two servers. */
export interface Server {
  name: string;
  component: string;
  command: string;
  replicas: number;
  hasCredentials: boolean;
  /** Unset values are left out. */
  env: Record<string, string | undefined>;
}

export function serverUrl(name: string, namespace: string): string {
  return `http://${name}.${namespace}.svc:${PORT}`;
}

function podSpec(server: Server, image: string, labels: JsonMap): JsonMap {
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
    containers: [
      {
        name: server.component,
        image,
        imagePullPolicy: 'IfNotPresent',
        args: [server.command, '--host=0.0.0.0', `--port=${PORT}`],
        env: Object.entries(server.env).flatMap(([name, value]) => (value ? [{ name, value }] : [])),
        ports: [{ name: 'http', containerPort: PORT }],
        readinessProbe: { httpGet: { path: '/readyz', port: 'http' }, periodSeconds: 5, timeoutSeconds: 5 },
        // Patient, because a restart in the middle of a burst of due runs would only make them later.
        livenessProbe: { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 5, failureThreshold: 6 },
        // Calls still arrive until every node has heard that the Pod is going, and a failed one is backed off.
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
  const callers = [settings.metacontrollerNamespace, settings.monitoringNamespace];
  return {
    podSelector: { matchLabels: labels },
    // Egress without a rule denies it all: the schedule hooks open no connection.
    policyTypes: server.hasCredentials ? ['Ingress'] : ['Ingress', 'Egress'],
    ingress: [
      {
        from: callers.map((name) => ({ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } })),
        ports: [{ port: PORT, protocol: 'TCP' }],
      },
    ],
  };
}

/** A server's Deployment, and what stands around it. */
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
        template: { metadata: { labels }, spec: podSpec(server, settings.image, labels) },
      },
    }),
    object('v1', 'Service', { spec: { selector: labels, ports: [{ name: 'http', port: PORT, targetPort: 'http' }] } }),
    object('policy/v1', 'PodDisruptionBudget', {
      spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow' },
    }),
    ...(settings.networkPolicy ? [networkPolicy] : []),
  ];
}
