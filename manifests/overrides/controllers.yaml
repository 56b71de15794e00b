# Written by `npm run generate`. Do not edit.
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-overrides-related
spec:
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: clustercronresources
    labelSelector:
      matchExpressions:
      - key: cronresource.io/none
        operator: Exists
      - key: cronresource.io/none
        operator: DoesNotExist
  childResources:
  - apiVersion: apps/v1
    resource: deployments
  - apiVersion: apps/v1
    resource: statefulsets
  - apiVersion: autoscaling/v2
    resource: horizontalpodautoscalers
  - apiVersion: batch/v1
    resource: cronjobs
  hooks: {}
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-resourceoverrides
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: resourceoverrides
  childResources: []
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource-overrides.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource-overrides.cronresource-system.svc:8080/customize
        timeout: 20s
    finalize:
      version: v2
      webhook:
        url: http://cronresource-overrides.cronresource-system.svc:8080/finalize
        timeout: 20s
