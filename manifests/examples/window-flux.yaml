# A hub upgrades this release on its European cluster only on Tuesday and Thursday nights, and not around New Year. The
# application's own window, every afternoon, counts only where no cluster has one.
# The install needs: --overrides --target-kinds HelmRelease
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
  namespace: flux-system
  labels: {app: shop, region: eu}
spec:
  interval: 10m
  chartRef: {kind: OCIRepository, name: shop}
  kubeConfig:
    secretRef: {name: europe-kubeconfig}
---
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: europe
spec:
  schedule: {cron: "0 2 * * 2,4", scheduleWindow: 3h, timeZone: Europe/Berlin}
  priority: 10
  freeze: {dates: ["12-20..01-03"]}
  targetRefs:
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, labelSelector: {matchLabels: {region: eu}}}
---
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: shop
spec:
  schedule: {cron: "0 14 * * *", scheduleWindow: 1h, timeZone: Europe/Berlin}
  targetRefs:
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, labelSelector: {matchLabels: {app: shop}}}
