# Values for Metacontroller's own chart, with the settings of patch.yaml.
# Without these two, the chart names and labels its objects `metacontroller-helm`. The anti-affinity below and the
# commands in the docs would miss them.
nameOverride: metacontroller
fullnameOverride: metacontroller
replicas: 2
podDisruptionBudget: {maxUnavailable: 1}
affinity:
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
    - weight: 100
      podAffinityTerm:
        topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: {app.kubernetes.io/name: metacontroller}
# The list replaces the stock one, from which the first three come.
commandArgs:
- --discovery-interval=20s
- --cache-flush-interval=30m
- --health-probe-bind-address=:8081
- --zap-log-level=info
- --leader-election
- --client-go-qps=1000
- --client-go-burst=2000
- --workers=200
