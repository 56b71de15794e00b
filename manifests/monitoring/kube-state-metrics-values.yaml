# Values for the kube-state-metrics chart, which then reports on each schedule.
# Without the chart, `customResourceState.config` is the file for --custom-resource-state-config-file.
rbac:
  extraRules:
  - apiGroups: [cronresource.io]
    resources: [cronresources, clustercronresources, scheduledscalings, clusterscheduledscalings, scheduledenvironments, resourceoverrides]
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
          - name: window_end_time_seconds
            help: When an open window ends, as a Unix time.
            each:
              type: Gauge
              gauge:
                path: [status, active]
                valueFrom: [endTime]
                labelsFromPath: {run: [name], will_extend: [willExtend]}
          - name: last_successful_time_seconds
            help: When a run last succeeded, as a Unix time.
            each: {type: Gauge, gauge: {path: [status, lastSuccessfulTime]}}
          - name: generation
            help: The generation of the spec.
            each: {type: Gauge, gauge: {path: [metadata, generation]}}
          - name: observed_generation
            help: The generation that was last synced.
            each: {type: Gauge, gauge: {path: [status, observedGeneration]}}
          - name: released_cpu_millicores
            help: The CPU requests that are released now.
            each: {type: Gauge, gauge: {path: [status, savings, cpuMillis]}}
          - name: released_memory_bytes
            help: The memory requests that are released now.
            each: {type: Gauge, gauge: {path: [status, savings, memoryBytes]}}
          - name: released_since_time_seconds
            help: When those last changed, as a Unix time.
            each: {type: Gauge, gauge: {path: [status, savings, sinceTime]}}
          - name: released_cpu_core_hours
            help: The CPU requests released up to that time.
            each: {type: Gauge, gauge: {path: [status, savings, cpuCoreHours]}}
          - name: released_memory_gib_hours
            help: The memory requests released up to that time.
            each: {type: Gauge, gauge: {path: [status, savings, memoryGiBHours]}}
          - name: namespaces
            help: The namespaces of a ClusterScheduledScaling, by state.
            each: {type: Gauge, gauge: {path: [status, namespaces], labelFromKey: state}}
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ClusterCronResource}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ScheduledScaling}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ClusterScheduledScaling}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ScheduledEnvironment}
        <<: *schedule
      - groupVersionKind: {group: cronresource.io, version: v1alpha1, kind: ResourceOverride}
        <<: *schedule
