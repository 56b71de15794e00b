image:
  repository: cronresource
  # Default: the chart's appVersion.
  tag: ""
  # sha256:…, in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# What schedules may create. An item is a well-known name, or
#   {apiVersion: example.com/v1, kind: Booking, plural: bookings, scope: Namespaced}   # or Cluster
# Install a kind's CRD first: while one is missing, no schedule is synced.
kinds:
- ConfigMap
- Secret
- Service
- PersistentVolumeClaim
- Pod
- Deployment
- StatefulSet
- DaemonSet
- Job
- CronJob
- HorizontalPodAutoscaler
- Ingress
- Namespace
# Added to `kinds`.
extraKinds: []
# Also ServiceAccount, NetworkPolicy and PodDisruptionBudget, which nearly every chart has.
appKinds: false

controllers:
  cronresources: true
  clustercronresources: true
  scheduledenvironments: true
  # These two change nothing without overrides.enabled, and the second needs the first.
  scheduledscalings: true
  clusterscheduledscalings: true

# The ResourceOverride controller. It has credentials, which the schedule hooks do not.
overrides:
  enabled: false
  # What overrides may change. Items are as in `kinds`, and the scope defaults to Namespaced.
  kinds: [Deployment, StatefulSet, HorizontalPodAutoscaler, CronJob]
  extraKinds: []

# The server of the wake page, which a schedule's wakeOnVisit needs. It needs overrides.enabled.
wake:
  enabled: false
  # The namespaces of your ingress controllers. The NetworkPolicy admits only these to the page. Empty: any caller.
  ingressNamespaces: []

# How long an environment's deploy slot opens the gate if it has no scheduleWindow. Empty: for ever.
defaultScheduleWindow: ""
# The image that runs http tasks. Empty: the one built into `cronresource serve`.
curlImage: ""
# Events for runs, rollouts and opt-outs, as `kubectl describe` shows them. Each costs one request.
events: true
# How often every object is synced regardless of its timer. Above 1800, raise Metacontroller's --cache-flush-interval too.
resyncPeriodSeconds: 600
logLevel: info

# Keeps authors from scheduling what they may not create or patch themselves.
admissionPolicies:
  enabled: true
  # Where, beside the release's namespace, ClusterCronResources may find templates.
  clusterTemplateNamespaces: []

networkPolicy:
  enabled: true
  # Set it even without the NetworkPolicy: no ClusterScheduledScaling selects this namespace.
  metacontrollerNamespace: metacontroller
  monitoringNamespace: monitoring

# Each names a Secret in the release's namespace, is for both servers, and needs Metacontroller 4.16.
# With tls.crt, tls.key and ca.crt: Metacontroller calls over TLS.
tlsSecret: ""
# With the key `token`: a call must bear it.
tokenSecret: ""

# Both need the Prometheus Operator. `labels` are those that your Prometheus selects by, often `release`.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

crds:
  # They are upgraded with the release and kept at an uninstall. Turn this off if something else installs them.
  install: true

# For the Pods of both servers.
replicas: 2
resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 512Mi}
# A null runAsUser and runAsGroup let OpenShift choose them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  seccompProfile: {type: RuntimeDefault}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
