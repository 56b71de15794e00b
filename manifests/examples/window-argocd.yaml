# Argo CD syncs production by itself at any time, except on the days of a freeze. The window has no schedule.
# The install needs: --overrides --target-kinds Application
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
  labels: {stage: production}
spec:
  project: default
  source: {repoURL: "https://git.example.com/shop.git", targetRevision: HEAD, path: deploy}
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  syncPolicy:
    automated: {prune: true}
---
apiVersion: cronresource.io/v1alpha1
kind: MaintenanceWindow
metadata:
  name: new-year
spec:
  freeze: {dates: ["12-20..01-03"], timeZone: Europe/Berlin}
  namespaces: [argocd]
  targetRefs:
    - {apiVersion: argoproj.io/v1alpha1, kind: Application, labelSelector: {matchLabels: {stage: production}}}
