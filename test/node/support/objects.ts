/** The objects that the scenarios are made of. */
import { version } from '../../../package.json' with { type: 'json' };

/** The chart's default. The tests also use it wherever they need Node.js in a Pod. */
export const IMAGE = `cronresource:${version}`;
/** The kubelet cannot pull this, because nothing on the node serves a registry at that port. */
export const MISSING_IMAGE = 'localhost:1/missing:1';

export const POD = { apiVersion: 'v1', kind: 'Pod' };
export const JOB = { apiVersion: 'batch/v1', kind: 'Job' };
export const EVENT = { apiVersion: 'v1', kind: 'Event' };

export const ONCE = { scheduleType: 'ImmediatelyOnce' };

export const ours = (kind: string, name: string, spec: object) => ({
  apiVersion: 'cronresource.io/v1alpha1',
  kind,
  metadata: { name },
  spec,
});

export const secret = (name: string, stringData: object) => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name },
  stringData,
});

export const quota = (hard: object) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { name: 'quota' },
  spec: { hard },
});

export const shell = (script: string, more = {}) => ({
  name: 'main',
  image: 'busybox:1.37',
  command: ['sh', '-c', script],
  ...more,
});

/** A container that becomes ready `startup` seconds after it starts, and exits `shutdown` seconds after SIGTERM. */
export const server = ({ startup = 0, shutdown = 0 } = {}) =>
  shell(`trap 'sleep ${shutdown}; exit 0' TERM; sleep ${startup}; httpd -p 8080; sleep 3600 & wait`, {
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1, timeoutSeconds: 10 },
  });

export const job = (container: object, podSpec = {}, jobSpec = {}) => ({
  ...JOB,
  spec: {
    backoffLimit: 0,
    template: { spec: { restartPolicy: 'Never', containers: [container], ...podSpec } },
    ...jobSpec,
  },
});

/** A Deployment or StatefulSet of one Pod, which has the label `app`. */
export const workload = (kind: string, app: string, container: object, spec = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name: app },
  spec: {
    replicas: 1,
    selector: { matchLabels: { app } },
    template: { metadata: { labels: { app } }, spec: { containers: [container] } },
    ...spec,
  },
});

export const refTo = ({ apiVersion, kind, metadata }, more = {}) => ({
  apiVersion,
  kind,
  name: metadata.name,
  ...more,
});

/** A schedule whose window is open now. */
export const sleepSchedule = (targetRefs: object[], spec = {}) =>
  ours('ScheduledScaling', 'night', {
    schedule: { startTime: '2020-01-01', endTime: '2099-01-01' },
    targetRefs,
    replicas: 0,
    ...spec,
  });

/** A patch that makes such a schedule put its targets back. */
export const WAKE = { spec: { suspend: true } };

/** A command that prints the date and the mode that its run was given. */
export const WORK = 'echo "loaded ${run.date} ${vars.mode}"';

/** Needs 64 MiB before it does its work, and is killed if `memory` is less. */
export const hungry = (memory) =>
  shell(`sleep 2; dd if=/dev/zero of=/dev/null bs=64M count=1 2>/dev/null || { sleep 2; exit 137; }; ${WORK}`, {
    resources: { limits: { memory } },
  });
