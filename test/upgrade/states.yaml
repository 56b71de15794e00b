# What record.ts applies, beside the examples. It starts on Monday 1 March 2027 and stops on Friday at 22:30:30 UTC.
# A Job takes ten minutes, and fails if its name has "failing" in it.
# A document with a creationTimestamp is applied then, as an edit if its name exists.
apiVersion: v1
kind: List
items:
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: running }
    spec:
      schedule: { cron: "25 */6,22 * * *", staggered: { enabled: true, maxInterval: 3m }, replicas: 2 }
      retention: { successfulRuns: 1 }
      template:
        state: &job
          apiVersion: batch/v1
          kind: Job
          spec: &jobSpec
            template:
              spec:
                restartPolicy: Never
                containers: [{ name: main, image: "busybox:1.37", args: ["true"] }]
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: overlapping }
    spec:
      schedule: { cron: "22,28 22 * * *" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: finished-in-its-window }
    spec:
      schedule: { cron: "0 22 * * *", duration: 2h }
      template:
        resources:
          - *job
          - { apiVersion: v1, kind: ConfigMap, metadata: { name: kept, annotations: { cronresource.io/keep: "true" } } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: after-its-window }
    spec:
      schedule: { repeatInterval: 24h, startTime: "2027-03-01 21:00", duration: 1h }
      retention: { afterWindow: 1h }
      template: &configMap
        state: { apiVersion: v1, kind: ConfigMap, data: { run: "${run.index}" } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: completed }
    spec:
      schedule: { scheduleType: ImmediatelyOnce }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: paused }
    spec:
      schedule: { cron: "0 12 * * *" }
      completionCriteria: { timeout: 1m }
      pauseAfterFailures: 2
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: run-now
      creationTimestamp: 2027-03-05T22:00:00Z
      annotations: { cronresource.io/run-now: first }
    spec:
      schedule: { cron: "@monthly" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: suspended }
    spec:
      schedule: &evenings { cron: "0 20 * * *", duration: 6h }
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: suspended, creationTimestamp: 2027-03-05T21:00:00Z }
    spec:
      schedule: *evenings
      suspend: true
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: invalid }
    spec:
      schedule: *evenings
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: invalid, creationTimestamp: 2027-03-05T21:00:00Z }
    spec:
      schedule: *evenings
      template: { objectReference: { objectName: missing } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: opted-out }
    spec:
      schedule: *evenings
      optOutOptions: { allowOptOut: true, maxAllowedTimes: 1 }
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduleOptOut
    metadata: { name: an-hour, creationTimestamp: 2027-03-05T22:00:00Z }
    spec:
      targetRef: { kind: CronResource, name: opted-out }
      duration: 1h
  - apiVersion: v1
    kind: ConfigMap
    metadata: { name: taken }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: pending }
    spec:
      schedule: *evenings
      template:
        state: { apiVersion: v1, kind: ConfigMap, metadata: { name: taken } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ClusterCronResource
    metadata: { name: open }
    spec:
      schedule: *evenings
      template:
        state: { apiVersion: v1, kind: Namespace }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResourceTemplate
    metadata: { name: preview }
    spec:
      variables: [{ name: release, value: "1" }]
      state: { apiVersion: v1, kind: ConfigMap, data: { release: "${vars.release}" } }
      schedules:
        - { name: up, type: deploy, schedule: { cron: "0 3 * * *", scheduleWindow: 1h } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: held }
    spec:
      template: &preview { objectReference: { objectName: preview } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: held, creationTimestamp: 2027-03-05T12:00:00Z }
    spec:
      template: *preview
      variables: [{ name: release, value: "2" }]
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: destroyed }
    spec:
      template: *preview
      schedules:
        - { name: down, type: destroy, schedule: { cron: "0 18 * * *" } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: in-a-workflow }
    spec:
      schedules:
        - name: chores
          type: workflows
          schedule: { cron: "15 22 * * *" }
          workflows:
            tasks:
              - { name: first, job: *jobSpec }
              - { name: second, http: { endpoint: "http://shop/warm" } }
              - { name: third, job: *jobSpec }
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: api, namespace: peak }
    spec:
      replicas: 2
      selector: { matchLabels: { app: api } }
      template:
        metadata: { labels: { app: api } }
        spec:
          containers: [{ name: app, image: "nginx:1.29", resources: { limits: { cpu: 500m } } }]
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledScaling
    metadata: { name: floor, namespace: peak }
    spec:
      schedule: *evenings
      targetRefs: &api [{ apiVersion: apps/v1, kind: Deployment, name: api }]
      minReplicas: 5
      minResources: [{ containerName: app, resources: { cpu: "1" } }]
  - apiVersion: cronresource.io/v1alpha1
    kind: ResourceOverride
    metadata: { name: by-hand, namespace: peak }
    spec:
      targetRefs: *api
      patch: { spec: { minReadySeconds: 30 } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: queued }
    spec:
      schedule: { cron: "24,26,28 22 * * *" }
      concurrencyPolicy: Queue
      maxQueued: 2
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: failing-before-its-retry }
    spec:
      schedule: { cron: "0 22 * * 5" }
      retry: { limit: 2, backoff: 1h }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: failing-in-its-retry }
    spec:
      schedule: { cron: "10 22 * * 5" }
      retry: { limit: 2, backoff: 5m }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: backfill
      creationTimestamp: 2027-03-05T22:15:00Z
      annotations:
        cronresource.io/backfill: '{"id": "february", "from": "2027-02-01", "to": "2027-02-07", "variables": {"mode": "full"}, "maxParallel": 2}'
    spec:
      schedule: { cron: "20 22 * * *" }
      variables: &mode [{ name: mode, value: incremental }]
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: backfill-done
      creationTimestamp: 2027-03-05T12:00:00Z
      annotations: { cronresource.io/backfill: '{"id": "january", "from": "2027-01-01", "to": "2027-01-01"}' }
    spec:
      schedule: { cron: "@monthly" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: backfill-refused
      annotations: { cronresource.io/backfill: '{"id": "early", "from": "2027-03-02", "to": "2027-03-03"}' }
    spec:
      schedule: { cron: "0 12 * * 2" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: parameters
      creationTimestamp: 2027-03-05T22:25:00Z
      annotations: { cronresource.io/run-now: '{"id": "reload", "variables": {"mode": "full"}}' }
    spec:
      schedule: { cron: "@monthly" }
      variables: *mode
      paused: true
      template: { state: *job }
  # Its template is missing for three slots.
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: catching-up, creationTimestamp: 2027-03-05T18:00:00Z }
    spec:
      schedule: &allSlots { cron: "0 19-22 * * 5", scheduleWindow: 1d, catchUp: All }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: catching-up, creationTimestamp: 2027-03-05T19:30:00Z }
    spec:
      schedule: *allSlots
      template: { objectReference: { objectName: missing } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: catching-up, creationTimestamp: 2027-03-05T22:25:00Z }
    spec:
      schedule: *allSlots
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: in-waves }
    spec:
      schedule: { cron: "25 22 * * 5", duration: 2h }
      template:
        resources:
          - *job
          - { apiVersion: v1, kind: ConfigMap, metadata: { annotations: { cronresource.io/wave: "1" } } }
  - apiVersion: v1
    kind: Namespace
    metadata: { name: lab }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: kept-always, namespace: lab }
    spec:
      schedule: { cron: "0 9 * * *", duration: 8h }
      template:
        state:
          { apiVersion: v1, kind: ConfigMap, metadata: { name: data, annotations: { cronresource.io/keep: always } } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: notifying }
    spec:
      schedule: { cron: "0 20 * * 5", duration: 2h40m }
      template: *configMap
      notify: [{ "on": [EndingSoon], before: 15m, http: { endpoint: "http://chat/hook" } }]
  - apiVersion: cronresource.io/v1alpha1
    kind: HolidayCalendar
    metadata: { name: days-off }
    spec:
      dates: ["03-07"]
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: skipping }
    spec:
      schedule: { cron: "0 9 * * *", duration: 1h, excludeCalendars: [days-off] }
      optOutOptions: { allowOptOut: true }
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduleOptOut
    metadata: { name: one-slot, creationTimestamp: 2027-03-05T22:00:00Z }
    spec:
      targetRef: { kind: CronResource, name: skipping }
      slots: 1
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResourceTemplate
    metadata: { name: migrated }
    spec:
      resources:
        - apiVersion: batch/v1
          kind: Job
          metadata: { name: "${vars.job}", annotations: { cronresource.io/run-once: "true" } }
          spec: *jobSpec
        - apiVersion: v1
          kind: ConfigMap
          metadata: { annotations: { cronresource.io/wave: "1" } }
          data: { release: "${vars.release}" }
      versions:
        - { name: v1, variables: [{ name: release, value: "1" }] }
        - { name: v2, versionState: draft, variables: [{ name: release, value: "2" }] }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: in-a-rollout }
    spec:
      template: { objectReference: { objectName: migrated } }
      variables: &migrate [{ name: job, value: migrate }]
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: in-a-rollout, creationTimestamp: 2027-03-05T22:25:00Z }
    spec:
      template: { objectReference: { objectName: migrated, version: v2 } }
      variables: *migrate
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: rolled-back }
    spec:
      template: { objectReference: { objectName: migrated } }
      variables: [{ name: job, value: seed }]
      rollback: true
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: rolled-back, creationTimestamp: 2027-03-05T12:00:00Z }
    spec:
      template: { objectReference: { objectName: migrated } }
      variables: [{ name: job, value: failing-seed }]
      rollback: true
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: bypassed }
    spec:
      template: *preview
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata:
      name: bypassed
      creationTimestamp: 2027-03-05T12:00:00Z
      annotations: { cronresource.io/bypass-gate: checkout is down }
    spec:
      template: *preview
      variables: [{ name: release, value: "2" }]
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: reshaped }
    spec:
      template:
        resources: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: reshaped-old } }]
      schedules: &staggeredGate
        - name: up
          type: deploy
          schedule: { cron: "0 3 * * *", scheduleWindow: 1h, staggered: { maxInterval: 10m } }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: reshaped, creationTimestamp: 2027-03-05T12:00:00Z }
    spec:
      template:
        resources: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: reshaped-new } }]
      schedules: *staggeredGate
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata:
      name: redeployed
      creationTimestamp: 2027-03-05T12:00:00Z
      annotations: { cronresource.io/redeploy: once }
    spec:
      template: *preview
      schedules:
        - name: chores
          type: workflows
          schedule: { cron: "0 21 * * 5" }
          workflows:
            tasks: [{ name: failing, job: *jobSpec }]
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: failing-backfill
      creationTimestamp: 2027-03-05T22:15:00Z
      annotations: { cronresource.io/backfill: '{"id": "autumn", "from": "2026-09-01", "to": "2026-11-01"}' }
    spec:
      schedule: { cron: "@monthly" }
      completionCriteria: { timeout: 1h }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: failing-and-told }
    spec:
      schedule: { cron: "0 21 * * 5" }
      template: { state: *job }
      notify: [{ "on": [Failed, Recovered], http: { endpoint: "http://chat/hook" } }]
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: extending }
    spec:
      schedule: { cron: "0 22,23 * * 5", duration: 90m }
      concurrencyPolicy: Extend
      retention: { afterWindow: 10m }
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: kept-later }
    spec:
      schedule: { cron: "0 21 * * 5", duration: 3h }
      template:
        state: { apiVersion: v1, kind: ConfigMap, metadata: { name: kept-later } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: kept-later, creationTimestamp: 2027-03-05T22:00:00Z }
    spec:
      schedule: { cron: "0 21 * * 5", duration: 3h }
      template:
        state:
          {
            apiVersion: v1,
            kind: ConfigMap,
            metadata: { name: kept-later, annotations: { cronresource.io/keep: "true" } },
          }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: restaggered }
    spec:
      schedule: { cron: "0 21 * * 5" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: restaggered, creationTimestamp: 2027-03-05T22:00:00Z }
    spec:
      schedule: { cron: "0 21 * * 5", staggered: { maxInterval: 10m } }
      template: { state: *job }
  # record.ts deletes its Job ten seconds before the end.
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: in-doubt }
    spec:
      schedule: { cron: "25 22 * * 5" }
      template:
        state: { apiVersion: batch/v1, kind: Job, metadata: { name: in-doubt }, spec: *jobSpec }
  - apiVersion: cronresource.io/v1alpha1
    kind: ClusterCronResource
    metadata: { name: elsewhere }
    spec:
      schedule: { cron: "0 20 * * 5", duration: 6h }
      template:
        state: { apiVersion: v1, kind: ConfigMap, metadata: { namespace: lab } }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: approving }
    spec:
      schedule: { cron: "0 20 * * 5", duration: 6h }
      optOutOptions: { allowOptOut: true, approval: { allowSelf: false } }
      template: *configMap
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduleOptOut
    metadata: { name: approved, creationTimestamp: 2027-03-05T22:00:00Z }
    spec:
      targetRef: { kind: CronResource, name: approving }
      duration: 1h
      countFrom: Approval
      requester: developer
    status:
      approval: { approved: true, approver: on-call }
  # The policy of scaling-sleep.yaml selects it.
  - apiVersion: v1
    kind: Namespace
    metadata: { name: zoneless, labels: { env: dev }, annotations: { cronresource.io/time-zone: Nowhere } }
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: yielding, namespace: lab }
    spec: &workload
      replicas: 2
      selector: { matchLabels: { app: lab } }
      template: &pods
        metadata: { labels: { app: lab } }
        spec:
          containers: [{ name: app, image: "nginx:1.29" }]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: yielding, namespace: lab, creationTimestamp: 2027-03-05T22:28:00Z }
    spec: { replicas: 4, selector: { matchLabels: { app: lab } }, template: *pods }
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: applied
      namespace: lab
      managedFields:
        - manager: helm
          operation: Apply
          apiVersion: apps/v1
          time: 2027-03-01T00:00:00Z
          fieldsType: FieldsV1
          fieldsV1: { "f:spec": { "f:replicas": {} } }
    spec: *workload
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: { name: agent, namespace: lab }
    spec: { selector: { matchLabels: { app: lab } }, template: *pods }
    status: { desiredNumberScheduled: 1 }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledScaling
    metadata: { name: night, namespace: lab }
    spec:
      schedule: { cron: "0 20 * * 5", duration: 6h }
      targetRefs:
        - { apiVersion: apps/v1, kind: Deployment, names: [yielding, applied] }
        - { apiVersion: apps/v1, kind: DaemonSet, name: agent }
      replicas: 0
      onChange: Yield
      patchType: JSON
      patch: [{ op: add, path: /spec/template/spec/tolerations/-, value: { key: spot, operator: Exists } }]
  - apiVersion: example.com/v1
    kind: Database
    metadata: { name: first, namespace: waves }
    spec: { replicas: 1 }
    status:
      conditions: [{ type: Ready, status: "False" }]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: second, namespace: waves }
    spec: *workload
  - apiVersion: cronresource.io/v1alpha1
    kind: ResourceOverride
    metadata: { name: in-waves, namespace: waves, creationTimestamp: 2027-03-05T22:29:00Z }
    spec:
      targetRefs:
        - { apiVersion: example.com/v1, kind: Database, name: first, wave: 0 }
        - { apiVersion: apps/v1, kind: Deployment, name: second, wave: 1 }
      replicas: 5
      endTime: 2027-03-06T06:00:00Z
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: failing-and-rerun }
    spec:
      schedule: { cron: "0 2 * * 4,5" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: failing-and-rerun
      creationTimestamp: 2027-03-05T22:25:00Z
      annotations: { cronresource.io/rerun: '{"id": "fix", "slots": [{"time": "2027-03-04T02:00:00Z"}]}' }
    spec:
      schedule: { cron: "0 2 * * 4,5" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: paused-by-a-user }
    spec:
      schedule: { cron: "0 23 * * 5" }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata:
      name: paused-by-a-user
      creationTimestamp: 2027-03-05T22:25:00Z
      annotations: { cronresource.io/request: pause 3fa9c1d2, cronresource.io/requested-by: on-call }
    spec:
      schedule: { cron: "0 23 * * 5" }
      paused: true
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: second-wave }
    spec:
      schedule: { cron: "0 22 * * 5" }
      retry: { limit: 1, backoff: 5m, from: FailedWave }
      template:
        resources:
          - { apiVersion: batch/v1, kind: Job, metadata: { name: "${run.name}-extract" }, spec: *jobSpec }
          - apiVersion: batch/v1
            kind: Job
            metadata: { name: "${run.name}-failing", annotations: { cronresource.io/wave: "1" } }
            spec: *jobSpec
  - apiVersion: v1
    kind: Namespace
    metadata: { name: gated }
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: behind-a-gate, namespace: gated }
    spec: *workload
  - apiVersion: cronresource.io/v1alpha1
    kind: MaintenanceWindow
    metadata: { name: for-deployments }
    spec:
      schedule: { cron: "0 2 * * 0", scheduleWindow: 3h }
      priority: 10
      freeze: { dates: ["03-05"] }
      namespaces: [gated]
      targetRefs: [{ apiVersion: apps/v1, kind: Deployment, labelSelector: {} }]
  - apiVersion: cronresource.io/v1alpha1
    kind: HolidayCalendar
    metadata: { name: exchanged-days }
    spec:
      dates: ["2027-03-08"]
      workingDates: ["2027-03-06"]
  - apiVersion: cronresource.io/v1alpha1
    kind: CronResource
    metadata: { name: on-working-days }
    spec:
      schedule: { cron: "0 9 * * 1-5", excludeCalendars: [exchanged-days] }
      template: { state: *job }
  - apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: { name: installed }
    spec:
      template:
        resources:
          - apiVersion: batch/v1
            kind: Job
            metadata: { name: set-up, annotations: { cronresource.io/run-once: install } }
            spec: *jobSpec
