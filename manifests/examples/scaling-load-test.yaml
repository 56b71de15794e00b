# One window, for a load test: more replicas, and larger ones. Changing requests restarts the Pods, at both ends.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledScaling
metadata:
  name: load-test
spec:
  schedule:
    startTime: "2027-03-10 14:00"
    endTime: "2027-03-10 16:30"
    timeZone: Europe/Berlin
  targetRefs:
    - {apiVersion: apps/v1, kind: Deployment, name: search}
  minReplicas: 12
  minResources:
    - containerName: app
      resources: {cpu: "2", memory: 4Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: search
spec:
  replicas: 3
  selector:
    matchLabels: {app: search}
  template:
    metadata:
      labels: {app: search}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 2Gi}
