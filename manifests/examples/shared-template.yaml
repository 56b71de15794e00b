# One backup Job, written once and used by two schedules. The second changes a variable and the image.
apiVersion: cronresource.io/v1alpha1
kind: CronResourceTemplate
metadata:
  name: backup
spec:
  variables:
  - {name: database, value: orders}
  state:
    apiVersion: batch/v1
    kind: Job
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: backup
            image: busybox:1.37
            args: [echo, "backing up ${vars.database}"]
---
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: backup-orders
spec:
  schedule: {cron: "0 1 * * *"}
  template:
    objectReference: {objectName: backup}
---
apiVersion: cronresource.io/v1alpha1
kind: CronResource
metadata:
  name: backup-users
spec:
  schedule: {cron: "@weekly"}
  variables:
  - {name: database, value: users}
  template:
    objectReference: {objectName: backup}
    state:
      spec:
        template:
          spec:
            containers:
            - {name: backup, image: "alpine:3.22"}
