# A namespace sleeps at night and at weekends. Its databases go to sleep last and wake first.
# A window that opens on Friday evening lasts until Monday morning, the next slot of `until`.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledScaling
metadata:
  name: sleep-apps
spec:
  schedule:
    cron: "0 19 * * 1-5"
    until: "0 7 * * 1-5"
    timeZone: Europe/Berlin
  targetRefs:
    - {apiVersion: apps/v1, kind: Deployment, labelSelector: {}}
    - {apiVersion: batch/v1, kind: CronJob, labelSelector: {}}
  excludeRefs:
    - labelSelector:
        matchLabels: {always-on: "true"}
  replicas: 0
  # Each target has its own delay, so that many namespaces do not start all their Pods at once.
  staggered: {maxInterval: 5m}
  optOutOptions: {allowOptOut: true, maxAllowedDuration: 12h}
---
apiVersion: cronresource.io/v1alpha1
kind: ScheduledScaling
metadata:
  name: sleep-databases
spec:
  schedule:
    cron: "15 19 * * 1-5"
    until: "45 6 * * 1-5"
    timeZone: Europe/Berlin
  targetRefs:
    - {apiVersion: apps/v1, kind: StatefulSet, labelSelector: {}}
  replicas: 0
  optOutOptions: {allowOptOut: true, maxAllowedDuration: 12h}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: status-page
  labels: {always-on: "true"}
spec:
  replicas: 1
  selector:
    matchLabels: {app: status-page}
  template:
    metadata:
      labels: {app: status-page}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  replicas: 1
  serviceName: postgres
  selector:
    matchLabels: {app: postgres}
  template:
    metadata:
      labels: {app: postgres}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: reindex
spec:
  schedule: "0 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - {name: app, image: "busybox:1.37", command: ["true"]}
