# A cluster with something of everything. The tests look at it on Wednesday 3 March 2027 at 20:30 UTC.
apiVersion: cronresource.io/v1alpha1
kind: HolidayCalendar
metadata: { name: days-off }
spec: { dates: ["2027-03-05", "2028-01-01"] }
---
apiVersion: cronresource.io/v1alpha1
kind: ClusterScheduledScaling
metadata: { name: office-hours }
spec:
  namespaceSelector: { matchLabels: { env: dev } }
  timeZoneFromNamespace: true
  when: Outside
  schedule: { cron: "0 7 * * 1-5", until: "0 19 * * *", excludeCalendars: [days-off] }
  replicas: 0
  targetRefs: [{ apiVersion: apps/v1, kind: Deployment, labelSelector: {} }]
  optOutOptions: { allowOptOut: true, maxAllowedDuration: 12h }
---
apiVersion: v1
kind: List
items:
  - { apiVersion: v1, kind: Namespace, metadata: { name: shop-dev, labels: { env: dev } } }
  - apiVersion: v1
    kind: Namespace
    metadata: { name: search-dev, labels: { env: dev }, annotations: { cronresource.io/time-zone: America/New_York } }
  - &web
    apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web, namespace: shop-dev }
    spec:
      replicas: 4
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec: { containers: [{ name: app, image: "web:1", resources: { requests: { cpu: 500m, memory: 1Gi } } }] }
  - { <<: *web, metadata: { name: cart, namespace: shop-dev } }
  - { <<: *web, metadata: { name: web, namespace: search-dev } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: orders, namespace: data, labels: { team: finance } }
    spec:
      schedule: { cron: "0 2 * * *" }
      retry: { limit: 1, backoff: 2h }
      variables: [{ name: mode, value: incremental }]
      optOutOptions: { allowOptOut: true }
      template: &job
        state:
          apiVersion: batch/v1
          kind: Job
          spec: { template: { spec: { restartPolicy: Never, containers: [{ name: main, image: "busybox:1.37" }] } } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: invoices, namespace: data }
    spec: { schedule: { cron: "0 2,14 * * *" }, template: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: rates, namespace: data }
    spec: { schedule: { cron: "0 */4 * * *" }, template: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: heartbeat, namespace: data, creationTimestamp: "2027-03-03T19:00:00Z" }
    spec: { schedule: { cron: "5-55/10 * * * *" }, template: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: archive, namespace: data }
    spec: { schedule: { cron: "0 25 * * *" }, template: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: late-shift, namespace: shop }
    spec:
      schedule: { cron: "0 16 * * *", duration: 7h }
      optOutOptions: { allowOptOut: true, approval: { required: true } }
      template:
        resources:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: rota } }
          - { apiVersion: v1, kind: Secret, metadata: { name: door }, stringData: { code: hunter2 } }
---
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata: { name: small-hours }
spec:
  schedule: { cron: "0 1 * * *", scheduleWindow: 3h }
  selector: { matchLabels: { gated: "yes" } }
---
apiVersion: v1
kind: List
items:
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: billing, namespace: shop, labels: { gated: "yes" } }
    spec:
      template:
        resources:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: billing }, data: { release: "1.4" } }
          - { apiVersion: v1, kind: Secret, metadata: { name: billing }, stringData: { key: hunter2 } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: billing, namespace: shop, labels: { gated: "yes" }, creationTimestamp: "2027-03-03T15:00:00Z" }
    spec:
      template:
        resources:
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: billing }, data: { release: "1.5" } }
          - { apiVersion: v1, kind: Secret, metadata: { name: billing }, stringData: { key: hunter3 } }
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata: { name: preview, namespace: shop }
spec:
  template:
    state: { apiVersion: v1, kind: ConfigMap }
  schedules:
    - { name: morning, type: deploy, schedule: { cron: "0 8 * * 1-5" } }
    - name: evening
      type: destroy
      schedule: { cron: "0 22 * * *" }
      optOutOptions: { allowOptOut: true, approval: { required: true } }
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduleOptOut
metadata: { name: release-night, namespace: shop, creationTimestamp: "2027-03-03T20:05:00Z" }
spec:
  targetRef: { kind: ScheduledEnvironment, name: preview }
  scheduleName: evening
  duration: 6h
  requester: dev@example.com
  reason: The release is tested tonight.
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduledScaling
metadata: { name: saturday-sale, namespace: shop }
spec:
  schedule: { cron: "0 8 * * 6", duration: 14h }
  targetRefs: [{ apiVersion: apps/v1, kind: Deployment, labelSelector: {} }]
  minReplicas: 20
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduleOptOut
metadata: { name: migration, namespace: search-dev }
spec:
  targetRef: { kind: ScheduledScaling, name: office-hours }
  startTime: "2027-03-06T10:00:00Z"
  duration: 12h
