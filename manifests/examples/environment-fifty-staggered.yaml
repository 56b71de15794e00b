# Fifty environments of one template. Its schedules bind them all, and each has its own fixed delay of up to
# 20 minutes, so that they do not start or stop at once.
apiVersion: cronresource.io/v1alpha1
kind: CronResourceTemplate
metadata:
  name: classroom
spec:
  state:
    apiVersion: v1
    kind: Pod
    spec:
      containers:
        - {name: shell, image: "busybox:1.37", command: [sleep, infinity]}
  schedules:
    - name: morning
      type: deploy
      schedule: {cron: "0 8 * * 1-5", staggered: {maxInterval: 20m}}
    - name: evening
      type: destroy
      schedule: {cron: "0 18 * * *", staggered: {maxInterval: 20m}}
---
apiVersion: v1
kind: List
items:
  - &seat
    apiVersion: cronresource.io/v1alpha1
    kind: ScheduledEnvironment
    metadata: {name: seat-01}
    spec:
      template:
        objectReference: {objectName: classroom}
  - {<<: *seat, metadata: {name: seat-02}}
  - {<<: *seat, metadata: {name: seat-03}}
  - {<<: *seat, metadata: {name: seat-04}}
  - {<<: *seat, metadata: {name: seat-05}}
  - {<<: *seat, metadata: {name: seat-06}}
  - {<<: *seat, metadata: {name: seat-07}}
  - {<<: *seat, metadata: {name: seat-08}}
  - {<<: *seat, metadata: {name: seat-09}}
  - {<<: *seat, metadata: {name: seat-10}}
  - {<<: *seat, metadata: {name: seat-11}}
  - {<<: *seat, metadata: {name: seat-12}}
  - {<<: *seat, metadata: {name: seat-13}}
  - {<<: *seat, metadata: {name: seat-14}}
  - {<<: *seat, metadata: {name: seat-15}}
  - {<<: *seat, metadata: {name: seat-16}}
  - {<<: *seat, metadata: {name: seat-17}}
  - {<<: *seat, metadata: {name: seat-18}}
  - {<<: *seat, metadata: {name: seat-19}}
  - {<<: *seat, metadata: {name: seat-20}}
  - {<<: *seat, metadata: {name: seat-21}}
  - {<<: *seat, metadata: {name: seat-22}}
  - {<<: *seat, metadata: {name: seat-23}}
  - {<<: *seat, metadata: {name: seat-24}}
  - {<<: *seat, metadata: {name: seat-25}}
  - {<<: *seat, metadata: {name: seat-26}}
  - {<<: *seat, metadata: {name: seat-27}}
  - {<<: *seat, metadata: {name: seat-28}}
  - {<<: *seat, metadata: {name: seat-29}}
  - {<<: *seat, metadata: {name: seat-30}}
  - {<<: *seat, metadata: {name: seat-31}}
  - {<<: *seat, metadata: {name: seat-32}}
  - {<<: *seat, metadata: {name: seat-33}}
  - {<<: *seat, metadata: {name: seat-34}}
  - {<<: *seat, metadata: {name: seat-35}}
  - {<<: *seat, metadata: {name: seat-36}}
  - {<<: *seat, metadata: {name: seat-37}}
  - {<<: *seat, metadata: {name: seat-38}}
  - {<<: *seat, metadata: {name: seat-39}}
  - {<<: *seat, metadata: {name: seat-40}}
  - {<<: *seat, metadata: {name: seat-41}}
  - {<<: *seat, metadata: {name: seat-42}}
  - {<<: *seat, metadata: {name: seat-43}}
  - {<<: *seat, metadata: {name: seat-44}}
  - {<<: *seat, metadata: {name: seat-45}}
  - {<<: *seat, metadata: {name: seat-46}}
  - {<<: *seat, metadata: {name: seat-47}}
  - {<<: *seat, metadata: {name: seat-48}}
  - {<<: *seat, metadata: {name: seat-49}}
  - {<<: *seat, metadata: {name: seat-50}}
