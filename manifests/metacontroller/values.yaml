# Values for Metacontroller's own chart, with the settings of patch.yaml.
# The list replaces the stock one, so it repeats the first four.
commandArgs:
- --zap-log-level=4
- --discovery-interval=20s
- --cache-flush-interval=30m
- --health-probe-bind-address=:8081
- --client-go-qps=500
- --client-go-burst=1000
- --workers=200
