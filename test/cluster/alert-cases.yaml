# Unit tests for promtool.
rule_files: [rules.yaml]
tests:
  - name: the hooks go while the override controller stays
    interval: 1m
    input_series:
      - { series: 'cronresource_syncs_total{kind="CronResource", pod="a"}', values: 0+1x5 stale }
      - { series: 'cronresource_syncs_total{kind="CronResource", pod="b"}', values: 0+1x15 stale }
      - { series: 'cronresource_syncs_total{kind="ResourceOverride", pod="c"}', values: 0+1x30 }
    alert_rule_test:
      - { alertname: CronResourceHooksDown, eval_time: 15m }
      - { alertname: CronResourceOverridesDown, eval_time: 22m }
      - alertname: CronResourceHooksDown
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: critical, kind: CronResource }
            exp_annotations:
              summary: No replica of the schedule hooks can be scraped. While none answers, no run starts or ends.

  - name: the replicas of the override controller go one after the other
    interval: 1m
    input_series:
      - { series: 'up{job="cronresource-overrides", pod="a"}', values: 0x30 }
      - { series: 'up{job="cronresource-overrides", pod="b"}', values: 1x10 0x19 }
    alert_rule_test:
      - { alertname: CronResourceOverridesDown, eval_time: 10m }
      - alertname: CronResourceOverridesDown
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: critical, job: cronresource-overrides }
            exp_annotations:
              summary: No replica of the override controller can be scraped. While none answers, no target is scaled or put back.

  - name: the wake server goes while the override controller stays
    interval: 1m
    input_series:
      - { series: 'up{job="cronresource-overrides", pod="a"}', values: 1x30 }
      - { series: 'up{job="cronresource-wake", pod="b"}', values: 1x10 0x19 }
    alert_rule_test:
      - { alertname: CronResourceWakeDown, eval_time: 14m }
      - { alertname: CronResourceOverridesDown, eval_time: 17m }
      - alertname: CronResourceWakeDown
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, job: cronresource-wake }
            exp_annotations:
              summary: No replica of the wake server can be scraped. While none answers, visitors cannot wake an application.

  - name: one bad request, and one schedule that fails at the longest back-off
    interval: 1m
    input_series:
      - { series: 'cronresource_request_errors_total{job="cronresource", code="400"}', values: 0x9 1x50 }
      - { series: 'cronresource_request_errors_total{job="cronresource", code="500"}', values: 0x9 1x16 2x16 3x16 }
    alert_rule_test:
      - { alertname: CronResourceHookErrors, eval_time: 28m }
      - alertname: CronResourceHookErrors
        eval_time: 36m
        exp_alerts:
          - exp_labels: { severity: warning, job: cronresource, code: "500" }
            exp_annotations:
              summary: cronresource keeps answering 500. Its log names the schedule that is stuck.

  - name: one replica has kept a certificate that has a week and ten minutes left
    interval: 1m
    input_series:
      - { series: 'cronresource_certificate_expiry_time_seconds{job="cronresource", pod="a"}', values: 605400x30 }
      - { series: 'cronresource_certificate_expiry_time_seconds{job="cronresource", pod="b"}', values: 9000000x30 }
    alert_rule_test:
      - { alertname: CronResourceCertificateExpiring, eval_time: 24m }
      - alertname: CronResourceCertificateExpiring
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning, job: cronresource }
            exp_annotations:
              summary: The certificate of cronresource expires within a week. No schedule is synced after that.

  - name: one kind is slow
    interval: 1m
    input_series:
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="CronResource", le="2.5"}', values: 0+100x30 }
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="CronResource", le="5"}', values: 0+100x30 }
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="CronResource", le="+Inf"}', values: 0+100x30 }
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="ResourceOverride", le="2.5"}', values: 0+95x30 }
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="ResourceOverride", le="5"}', values: 0+100x30 }
      - { series: 'cronresource_sync_duration_seconds_bucket{kind="ResourceOverride", le="+Inf"}', values: 0+100x30 }
    alert_rule_test:
      - alertname: CronResourceSyncsSlow
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, kind: ResourceOverride }
            exp_annotations:
              summary: Syncs of ResourceOverride take over 2.5 s. Metacontroller gives up on one after 20 s.

  - name: many runs are late, a few of many are, and the only one is
    interval: 1m
    input_series:
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="CronResource", le="30"}', values: 0+80x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="CronResource", le="60"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="CronResource", le="+Inf"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_count{kind="CronResource"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ClusterCronResource", le="30"}', values: 0+95x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ClusterCronResource", le="60"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ClusterCronResource", le="+Inf"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_count{kind="ClusterCronResource"}', values: 0+100x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ScheduledScaling", le="30"}', values: 0x60 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ScheduledScaling", le="60"}', values: 0x30 1x29 }
      - { series: 'cronresource_run_lateness_seconds_bucket{kind="ScheduledScaling", le="+Inf"}', values: 0x30 1x29 }
      - { series: 'cronresource_run_lateness_seconds_count{kind="ScheduledScaling"}', values: 0x30 1x29 }
    alert_rule_test:
      - alertname: CronResourceRunsLate
        eval_time: 60m
        exp_alerts:
          - exp_labels: { severity: warning, kind: CronResource }
            exp_annotations:
              summary: Over a tenth of the last hour's CronResource runs were asked for more than 30 s late.

  - name: conditions, across a restart of kube-state-metrics
    interval: 1m
    input_series:
      - series: cronresource_schedule_condition{pod="old", kind="CronResource", namespace="shop", name="typo", type="Ready", status="False", reason="InvalidSpec"}
        values: 0x2 stale
      - series: cronresource_schedule_condition{pod="new", kind="CronResource", namespace="shop", name="typo", type="Ready", status="False", reason="InvalidSpec"}
        values: _ _ _ 0x10
      - series: cronresource_schedule_condition{kind="CronResource", namespace="shop", name="report", type="Ready", status="True", reason="Scheduled"}
        values: 1x10
      - series: cronresource_schedule_condition{kind="CronResource", namespace="shop", name="report", type="LastRunSucceeded", status="False", reason="TimedOut"}
        values: 0x10
      - series: cronresource_schedule_condition{kind="CronResource", namespace="shop", name="new", type="LastRunSucceeded", status="Unknown", reason="NoRunYet"}
        values: 0x10
      - series: cronresource_schedule_condition{kind="CronResource", namespace="shop", name="orders", type="SlotsSucceeded", status="False", reason="NeedsRerun"}
        values: 0x10
    alert_rule_test:
      - { alertname: CronResourceNotReady, eval_time: 4m }
      - alertname: CronResourceNotReady
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, kind: CronResource, namespace: shop, name: typo, reason: InvalidSpec }
            exp_annotations:
              summary: "CronResource typo is not ready: InvalidSpec."
      - alertname: CronResourceLastRunFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, kind: CronResource, namespace: shop, name: report, reason: TimedOut }
            exp_annotations:
              summary: "The last run of CronResource report did not succeed: TimedOut."
      - alertname: CronResourceNeedsRerun
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, kind: CronResource, namespace: shop, name: orders }
            exp_annotations:
              summary: "CronResource orders has a slot that failed or was missed, and has not been rerun."

  - name: a target is refused its way back, and another its way in
    interval: 1m
    input_series:
      - series: cronresource_schedule_condition{kind="ResourceOverride", namespace="shop", name="night", type="Ready", status="False", reason="RestoreFailed"}
        values: 0x10
      - series: cronresource_schedule_condition{kind="ResourceOverride", namespace="shop", name="peak", type="Ready", status="False", reason="TargetRefused"}
        values: 0x10
    alert_rule_test:
      - { alertname: CronResourceRestoreFailed, eval_time: 1m }
      - alertname: CronResourceRestoreFailed
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, kind: ResourceOverride, namespace: shop, name: night }
            exp_annotations:
              summary: ResourceOverride night cannot put a target back, which may still be asleep.

  - name: one slot passes unnoticed while another schedule moves on
    interval: 1m
    input_series:
      - { series: 'cronresource_schedule_next_time_seconds{kind="ClusterCronResource", name="stuck"}', values: 600x20 }
      - {
          series: 'cronresource_schedule_next_time_seconds{kind="ClusterCronResource", name="minutely"}',
          values: 0+60x20,
        }
    alert_rule_test:
      - { alertname: CronResourceOverdue, eval_time: 14m }
      - alertname: CronResourceOverdue
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, kind: ClusterCronResource, name: stuck }
            exp_annotations:
              summary: ClusterCronResource stuck should have started or ended a run 5 minutes ago or more, and has not been synced since.

  - name: a window does not end, while its next slot is far away
    interval: 1m
    input_series:
      - { series: 'cronresource_schedule_next_time_seconds{kind="ScheduledScaling", name="night"}', values: 43200x20 }
      - series: 'cronresource_schedule_window_end_time_seconds{kind="ScheduledScaling", name="night", run="a"}'
        values: 600x20
      - series: 'cronresource_schedule_window_end_time_seconds{kind="ScheduledScaling", name="open", run="b", will_extend="true"}'
        values: 600x20
    alert_rule_test:
      - { alertname: CronResourceOverdue, eval_time: 14m }
      - alertname: CronResourceOverdue
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, kind: ScheduledScaling, name: night }
            exp_annotations:
              summary: ScheduledScaling night should have started or ended a run 5 minutes ago or more, and has not been synced since.

  - name: a schedule that is current, one that was edited and one that was never synced
    interval: 1m
    input_series:
      - {
          series: 'cronresource_schedule_generation{kind="CronResource", namespace="shop", name="current"}',
          values: 2x10,
        }
      - {
          series: 'cronresource_schedule_observed_generation{kind="CronResource", namespace="shop", name="current"}',
          values: 2x10,
        }
      - {
          series: 'cronresource_schedule_generation{kind="CronResource", namespace="shop", name="edited"}',
          values: 2x10,
        }
      - {
          series: 'cronresource_schedule_observed_generation{kind="CronResource", namespace="shop", name="edited"}',
          values: 1x10,
        }
      - { series: 'cronresource_schedule_generation{kind="CronResource", namespace="shop", name="new"}', values: 1x10 }
    alert_rule_test:
      - alertname: CronResourceNotSynced
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, kind: CronResource, namespace: shop, name: edited }
            exp_annotations:
              summary: CronResource edited was created or edited, and has not been synced since.
          - exp_labels: { severity: warning, kind: CronResource, namespace: shop, name: new }
            exp_annotations:
              summary: CronResource new was created or edited, and has not been synced since.

  - name: the hours of a night that is under way
    interval: 1m
    input_series:
      - {
          series: 'cronresource_schedule_released_cpu_millicores{kind="ScheduledScaling", namespace="a", name="b"}',
          values: 1500x120,
        }
      - {
          series: 'cronresource_schedule_released_memory_bytes{kind="ScheduledScaling", namespace="a", name="b"}',
          values: 4294967296x120,
        }
      - {
          series: 'cronresource_schedule_released_since_time_seconds{kind="ScheduledScaling", namespace="a", name="b"}',
          values: 3600x120,
        }
      - {
          series: 'cronresource_schedule_released_cpu_core_hours{kind="ScheduledScaling", namespace="a", name="b"}',
          values: 10x120,
        }
      - {
          series: 'cronresource_schedule_released_memory_gib_hours{kind="ScheduledScaling", namespace="a", name="b"}',
          values: 20x120,
        }
    promql_expr_test:
      - expr: cronresource:released_cpu_core_hours
        eval_time: 2h
        exp_samples:
          - {
              labels: 'cronresource:released_cpu_core_hours{kind="ScheduledScaling", namespace="a", name="b"}',
              value: 11.5,
            }
      - expr: cronresource:released_memory_gib_hours
        eval_time: 2h
        exp_samples:
          - {
              labels: 'cronresource:released_memory_gib_hours{kind="ScheduledScaling", namespace="a", name="b"}',
              value: 24,
            }
