# Loads yesterday's orders each night. A slow night delays the next, an outage loses none, and a failure is tried again.
# docs/guides/run-jobs.md shows how to load a range of past days, or one run with another mode.
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: orders
spec:
  schedule:
    cron: "30 2 * * *"
    timeZone: Europe/Berlin
    scheduleWindow: 3d
    catchUp: All
  concurrencyPolicy: Queue
  maxQueued: 3
  retry: {limit: 2, backoff: 5m, maxBackoff: 1h}
  retention: {failedRuns: 3}
  variables:
  - {name: mode, value: incremental}
  template:
    state:
      apiVersion: batch/v1
      kind: Job
      spec:
        backoffLimit: 0
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: load
              image: busybox:1.37
              args:
              - echo
              - --mode=${vars.mode}
              - --partition=${run.date|add:-1d|format:%Y/%m/%d}
              - --changed=${run.previousTime}..${run.startTime}
              - --attempt=${run.attempt}
