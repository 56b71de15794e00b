# The bundle's own schedule lets changes in at 13:30 for 5 minutes. The cluster's window takes precedence, so they
# roll out at 03:05.
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: nightly
spec:
  schedule: {cron: "5 3 * * *", scheduleWindow: 10m}
  selector:
    matchLabels: {maintenance: nightly}
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata:
  name: bundle
  labels: {maintenance: nightly}
spec:
  template:
    resources:
      - apiVersion: v1
        kind: ConfigMap
        metadata: {name: bundle-settings}
        data: {release: "2027.1"}
      - apiVersion: v1
        kind: Service
        metadata: {name: bundle}
        spec:
          selector: {app: bundle}
          ports: [{port: 80}]
  schedules:
    - name: afternoon
      type: deploy
      schedule: {cron: "30 13 * * *", scheduleWindow: 5m}
