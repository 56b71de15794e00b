const containers = [{ name: 'app', image: 'app:1', resources: { requests: { cpu: '100m' }, limits: { cpu: '1' } } }];

const ours =
  (kind: string) =>
  (name: string, spec: object, metadata = {}) => ({
    apiVersion: 'cronresource.io/v1alpha1',
    kind,
    metadata: { name, ...metadata },
    spec,
  });

export const scaling = ours('ScheduledScaling');
export const override = ours('ResourceOverride');

export const refTo = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, name: metadata.name });

export const deployment = (name: string, metadata = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, ...metadata },
  spec: {
    replicas: 3,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers } },
  },
});

export const autoscaler = (name: string, workload: string) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: { scaleTargetRef: refTo(deployment(workload)), minReplicas: 2, maxReplicas: 10 },
});

export const cronJob = (name: string) => ({
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name },
  spec: {
    schedule: '0 0 1 1 *',
    jobTemplate: { spec: { template: { spec: { restartPolicy: 'Never', containers } } } },
  },
});
