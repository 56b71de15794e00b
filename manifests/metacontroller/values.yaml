# Values for Metacontroller's own chart, with the settings of patch.yaml.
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
