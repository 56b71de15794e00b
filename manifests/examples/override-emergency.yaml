# An override by hand takes effect at once, and outranks any schedule of a lower priority.
# To go back: kubectl delete resourceoverride incident
apiVersion: cronresource.io/v1alpha1
kind: ResourceOverride
metadata:
  name: incident
spec:
  description: The queue is backing up.
  targetRefs:
    - apiVersion: apps/v1
      kind: Deployment
      labelSelector:
        matchLabels: {tier: worker}
  minReplicas: 20
  priority: 100
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mailer
  labels: {tier: worker}
spec:
  replicas: 2
  selector:
    matchLabels: {app: mailer}
  template:
    metadata:
      labels: {app: mailer}
    spec:
      containers:
        - name: app
          image: registry.k8s.io/pause:3.10
