# Up on Monday at 06:00 and down on Friday at 22:00, London time. The volume outlives the weekend.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledEnvironment
metadata:
  name: staging
spec:
  template:
    resources:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: staging-web}
        spec:
          replicas: 2
          selector:
            matchLabels: {app: staging-web}
          template:
            metadata:
              labels: {app: staging-web}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
                  volumeMounts: [{name: uploads, mountPath: /uploads}]
              volumes:
                - name: uploads
                  persistentVolumeClaim: {claimName: staging-uploads}
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: staging-uploads
          annotations: {cronresource.io/keep: "true"}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
  schedules:
    - name: monday-up
      type: deploy
      schedule: {cron: "0 6 * * 1", timeZone: Europe/London}
    - name: friday-down
      type: destroy
      schedule: {cron: "0 22 * * 5", timeZone: Europe/London}
      optOutOptions:
        allowOptOut: true
        maxAllowedDuration: 24h
        maxAllowedTimes: 3
        resetPeriod: 30d
        approval: {required: true}
---
# Keeps it up until 09:00 on one Saturday.
apiVersion: cronresource.io/v1alpha1
kind: ScheduleOptOut
metadata:
  name: release-testing
spec:
  targetRef: {kind: ScheduledEnvironment, name: staging}
  scheduleName: friday-down
  startTime: 2027-03-05 21:00
  duration: 12h
  reason: Release testing
# `simulate` reads this approval. A cluster drops it, and waits for an approver to run:
#   kubectl patch optout release-testing --subresource=status --type=merge -p '{"status":{"approval":{"approved":true}}}'
status:
  approval: {approved: true}
