# Without the Prometheus Operator, `spec` alone is a rule file.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: cronresource
  labels:
    app.kubernetes.io/name: cronresource
spec:
  groups:
  - name: cronresource-hooks
    rules:
    - alert: CronResourceHooksDown
      expr: absent(cronresource_syncs_total{kind="CronResource"})
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: No replica of the schedule hooks can be scraped. While none answers, no run starts or ends.
    - alert: CronResourceOverridesDown
      # By `job`, because the controller is optional and its absence is no fault.
      expr: max by (job) (up{job=~".*cronresource-overrides"}) == 0
      for: 5m
      labels:
        severity: critical
      annotations:
        summary: No replica of the override controller can be scraped. While none answers, no target is scaled or put back.
    - alert: CronResourceWakeDown
      expr: max by (job) (up{job=~".*cronresource-wake"}) == 0
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: No replica of the wake server can be scraped. While none answers, visitors cannot wake an application.
    - alert: CronResourceHookErrors
      # The range spans Metacontroller's longest back-off, 1,000 s. `for` is longer, so one error does not fire it.
      expr: sum by (job, code) (increase(cronresource_request_errors_total[20m])) > 0
      for: 25m
      labels:
        severity: warning
      annotations:
        summary: '{{ $labels.job }} keeps answering {{ $labels.code }}. Its log names the schedule that is stuck.'
    - alert: CronResourceCertificateExpiring
      expr: min by (job) (cronresource_certificate_expiry_time_seconds) - time() < 7 * 86400
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: The certificate of {{ $labels.job }} expires within a week. No schedule is synced after that.
    - alert: CronResourceSyncsSlow
      expr: histogram_quantile(0.99, sum by (kind, le) (rate(cronresource_sync_duration_seconds_bucket[10m]))) > 2.5
      for: 15m
      labels:
        severity: warning
      annotations:
        summary: Syncs of {{ $labels.kind }} take over 2.5 s. Metacontroller gives up on one after 20 s.
    - alert: CronResourceRunsLate
      # The count keeps a few runs that were late for reasons of their own from speaking for a quiet cluster.
      expr: |
        histogram_quantile(0.9, sum by (kind, le) (rate(cronresource_run_lateness_seconds_bucket[1h]))) > 30
        and sum by (kind) (increase(cronresource_run_lateness_seconds_count[1h])) >= 20
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: Over a tenth of the last hour's {{ $labels.kind }} runs were asked for more than 30 s late.

  # These read the series of kube-state-metrics-values.yaml. Each aggregates, so that neither a restart nor a second
  # replica of kube-state-metrics changes an alert's identity.
  - name: cronresource-schedules
    rules:
    - alert: CronResourceNotReady
      expr: max by (kind, namespace, name, reason) (cronresource_schedule_condition{type="Ready", status="False"})
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: '{{ $labels.kind }} {{ $labels.name }} is not ready: {{ $labels.reason }}.'
    - alert: CronResourceRestoreFailed
      # Of the override, which outlives a schedule that was deleted.
      expr: max by (kind, namespace, name) (cronresource_schedule_condition{kind="ResourceOverride", type="Ready", reason="RestoreFailed"})
      for: 2m
      labels:
        severity: critical
      annotations:
        summary: '{{ $labels.kind }} {{ $labels.name }} cannot put a target back, which may still be asleep.'
    - alert: CronResourceLastRunFailed
      expr: max by (kind, namespace, name, reason) (cronresource_schedule_condition{type="LastRunSucceeded", status="False"})
      labels:
        severity: warning
      annotations:
        summary: 'The last run of {{ $labels.kind }} {{ $labels.name }} did not succeed: {{ $labels.reason }}.'
    - alert: CronResourceNeedsRerun
      expr: max by (kind, namespace, name) (cronresource_schedule_condition{type="SlotsSucceeded", status="False"})
      labels:
        severity: warning
      annotations:
        summary: '{{ $labels.kind }} {{ $labels.name }} has a slot that failed or was missed, and has not been rerun.'
    - alert: CronResourceOverdue
      # A window's end counts too. What was not woken in the morning has no slot until the evening.
      expr: |
        time() - min by (kind, namespace, name) (
          cronresource_schedule_next_time_seconds or cronresource_schedule_window_end_time_seconds{will_extend!="true"}
        ) > 120
      for: 3m
      labels:
        severity: critical
      annotations:
        summary: '{{ $labels.kind }} {{ $labels.name }} should have started or ended a run 5 minutes ago or more, and has not been synced since.'
    - alert: CronResourceNotSynced
      # A schedule that was never synced has no conditions and no next slot, so no other alert sees it.
      expr: |
        max by (kind, namespace, name) (cronresource_schedule_generation)
        unless
        max by (kind, namespace, name) (cronresource_schedule_observed_generation)
          == max by (kind, namespace, name) (cronresource_schedule_generation)
      for: 5m
      labels:
        severity: warning
      annotations:
        summary: '{{ $labels.kind }} {{ $labels.name }} was created or edited, and has not been synced since.'

  # A status counts its hours only up to its last change. These add the time since.
  - name: cronresource-savings
    rules:
    - record: cronresource:released_cpu_core_hours
      expr: |
        max by (kind, namespace, name) (
          cronresource_schedule_released_cpu_core_hours
          + cronresource_schedule_released_cpu_millicores / 1000 * (time() - cronresource_schedule_released_since_time_seconds) / 3600
        )
    - record: cronresource:released_memory_gib_hours
      expr: |
        max by (kind, namespace, name) (
          cronresource_schedule_released_memory_gib_hours
          + cronresource_schedule_released_memory_bytes / 2^30 * (time() - cronresource_schedule_released_since_time_seconds) / 3600
        )
