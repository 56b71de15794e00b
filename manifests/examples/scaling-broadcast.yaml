# A programme airs on Fridays at 20:00, and traffic jumps faster than an HPA can follow.
# From 19:45 the HPA keeps at least 40 replicas. It may still add more.
apiVersion: cronresource.io/v1alpha1
kind: ScheduledScaling
metadata:
  name: friday-broadcast
spec:
  schedule:
    cron: "45 19 * * 5"
    duration: 3h
    timeZone: Asia/Tokyo
  targetRefs:
    - {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, name: checkout}
  minReplicas: 40
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: checkout
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  minReplicas: 4
  maxReplicas: 100
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
          resources:
            requests: {cpu: 100m}
