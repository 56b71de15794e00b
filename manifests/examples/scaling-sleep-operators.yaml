# One policy for applications, CloudNativePG databases and RabbitMQ. The databases and brokers stop last and start first.
# Enable both kinds as targets:
#   --target-kinds Cluster.postgresql.cnpg.io/v1:clusters,RabbitmqCluster.rabbitmq.com/v1beta1:rabbitmqclusters
apiVersion: cronresource.io/v1alpha1
kind: ClusterScheduledScaling
metadata:
  name: test-hours
spec:
  namespaceSelector:
    matchLabels: {env: test}
  when: Outside
  schedule: {cron: "0 7 * * 1-5", until: "0 19 * * *", timeZone: Europe/Berlin}
  replicas: 0
  targetRefs:
    # A Cluster cannot have 0 instances. This annotation stops its Pods and keeps its volumes.
    - apiVersion: postgresql.cnpg.io/v1
      kind: Cluster
      labelSelector: {}
      wave: 0
      patch:
        metadata:
          annotations: {cnpg.io/hibernation: "on"}
    # The RabbitMQ operator scales down only to 0, and from there only back to the number that it had.
    - {apiVersion: rabbitmq.com/v1beta1, kind: RabbitmqCluster, labelSelector: {}, wave: 0, replicas: 0}
    - {apiVersion: apps/v1, kind: Deployment, labelSelector: {}, wave: 1}
  optOutOptions: {allowOptOut: true, maxAllowedDuration: 12h}
---
# The rest is a namespace to try it on.
apiVersion: v1
kind: Namespace
metadata:
  name: shop-test
  labels: {env: test}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: db
  namespace: shop-test
spec:
  instances: 2
  storage: {size: 1Gi}
---
apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata:
  name: queue
  namespace: shop-test
spec:
  replicas: 3
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop-test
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
