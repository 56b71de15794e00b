# Written by `npm run generate`. Do not edit.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: cronresource
  labels:
    app.kubernetes.io/name: cronresource
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: cronresource
  endpoints:
  - port: http
    path: /metrics
