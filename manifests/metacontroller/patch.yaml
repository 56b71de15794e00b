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
        # The list replaces the stock one, from which the first comes.
        args:
        - --discovery-interval=20s
        # The stock level, 4, logs each child whole at every change, Secrets too.
        - --zap-log-level=info
        - --client-go-qps=1000
        - --client-go-burst=2000
        - --workers=200
