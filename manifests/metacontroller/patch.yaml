# A strategic merge patch for Metacontroller's StatefulSet, for `kubectl patch --patch-file` or a kustomization.
# Its default of 5 requests a second makes runs late as soon as a few dozen are due together.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: metacontroller
  namespace: metacontroller
spec:
  template:
    spec:
      containers:
      - name: metacontroller
        # The list replaces the stock one, so it repeats the first two.
        args:
        - --zap-log-level=4
        - --discovery-interval=20s
        - --client-go-qps=500
        - --client-go-burst=1000
        - --workers=200
