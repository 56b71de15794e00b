# Values for the kube-state-metrics chart, which then reports on each schedule.
# Without the chart, `customResourceState.config` is the file for --custom-resource-state-config-file.
rbac:
  extraRules:
  - apiGroups: [cronresource.io]
    resources: [cronresources, clustercronresources, scheduledscalings, scheduledenvironments, resourceoverrides]
    verbs: [list, watch]
customResourceState:
  enabled: true
  config:
    kind: CustomResourceStateMetrics
    spec:
      resources:
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: CronResource}
        <<: &schedule
          metricNamePrefix: cronresource_schedule
          # A field that is absent, as most of status is until the first sync, would be logged as an error.
          errorLogV: 4
          labelsFromPath:
            kind: [kind]
            namespace: [metadata, namespace]
            name: [metadata, name]
          metrics:
          - name: condition
            help: A condition of the schedule; 1 if it is True.
            each:
              type: Gauge
              gauge:
                path: [status, conditions]
                valueFrom: [status]
                labelsFromPath: {type: [type], status: [status], reason: [reason]}
          - name: next_time_seconds
            help: The next slot, as a Unix time.
            each: {type: Gauge, gauge: {path: [status, nextScheduleTime]}}
          - name: last_successful_time_seconds
            help: When a run last succeeded, as a Unix time.
            each: {type: Gauge, gauge: {path: [status, lastSuccessfulTime]}}
          - name: generation
            help: The generation of the spec.
            each: {type: Gauge, gauge: {path: [metadata, generation]}}
          - name: observed_generation
            help: The generation that was last synced.
            each: {type: Gauge, gauge: {path: [status, observedGeneration]}}
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ClusterCronResource}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ScheduledScaling}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ScheduledEnvironment}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ResourceOverride}
        <<: *schedule
