# A report at 02:30 in New York: once each night, on the nights when the clocks change too.
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: report
spec:
  schedule:
    cron: "30 2 * * *"
    timeZone: America/New_York
    scheduleWindow: 2h
  completionCriteria:
    timeout: 1h
  retention:
    failedRuns: 2
  template:
    state:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
            - name: report
              image: busybox:1.37
              args: [echo, "report ${run.index}, for ${run.startTime}"]
