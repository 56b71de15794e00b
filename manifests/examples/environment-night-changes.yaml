# An edit waits, and rolls out between midnight and 05:00 in New York. Meanwhile the objects heal to the last rollout.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata:
  name: billing
spec:
  variables:
    - {name: version, value: "1.27"}
  template:
    state:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        selector:
          matchLabels: {app: billing}
        template:
          metadata:
            labels: {app: billing}
          spec:
            containers:
              - {name: web, image: "nginx:${vars.version}"}
  schedules:
    - name: night
      type: deploy
      schedule: {cron: "0 0 * * *", scheduleWindow: 5h, timeZone: America/New_York}
