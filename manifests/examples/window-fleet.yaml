# Fleet updates the stores only on Tuesday and Thursday nights. Each store starts at its own time in the first two hours.
# The install needs: --overrides --target-kinds Cluster.fleet.cattle.io/v1alpha1:clusters
apiVersion: fleet.cattle.io/v1alpha1
kind: Cluster
metadata:
  name: store-17
  namespace: fleet-default
  labels: {site: store}
spec:
  kubeConfigSecret: store-17-kubeconfig
---
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: stores
spec:
  schedule: {cron: "0 2 * * 2,4", scheduleWindow: 3h, timeZone: Europe/Berlin, staggered: {maxInterval: 2h}}
  namespaces: [fleet-default]
  targetRefs:
    - {apiVersion: fleet.cattle.io/v1alpha1, kind: Cluster, labelSelector: {matchLabels: {site: store}}}
