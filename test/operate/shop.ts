/** Objects for a real API server, in the namespace shop. */
const POD = { restartPolicy: 'Never', containers: [{ name: 'main', image: 'busybox' }] };

export const RBAC = 'rbac.authorization.k8s.io';
export const NEVER = { cron: '0 2 1 1 *' };
export const JOB = {
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { annotations: { mode: '${vars.mode}' } },
  spec: { template: { spec: POD } },
};

export const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'shop' },
  ...rest,
});
export const ours = (kind, name, spec) => object('cronresource.io/v1alpha1', kind, name, { spec });
export const web = (name, image = 'web:1', container = {}) =>
  object('apps/v1', 'Deployment', name, {
    spec: {
      replicas: 3,
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: 'app', image, ...container }] } },
    },
  });
