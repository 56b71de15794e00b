# A strategic merge patch for Metacontroller's StatefulSet, for `kubectl patch --patch-file` or a kustomization.
# It gives Metacontroller a second replica that stands by, and raises its rate limit.
# The default of 5 requests a second makes runs late as soon as a few dozen are due together.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: metacontroller
  namespace: metacontroller
spec:
  replicas: 2
  template:
    spec:
      affinity:
        podAntiAffinity:
          # Not required, so that both start on a cluster of one node.
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: metacontroller}
      containers:
      - name: metacontroller
        # The list replaces the stock one, from which the first comes.
        args:
        - --discovery-interval=20s
        # The stock level, 4, logs a line for every sync and for every change of a child.
        - --zap-log-level=info
        - --leader-election
        - --client-go-qps=1000
        - --client-go-burst=2000
        - --workers=200
