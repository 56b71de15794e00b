# Written by `npm run generate`. Do not edit.
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-related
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
  - apiVersion: cronresource.io/v1alpha1
    resource: cronresourcetemplates
  - apiVersion: cronresource.io/v1alpha1
    resource: holidaycalendars
  - apiVersion: cronresource.io/v1alpha1
    resource: maintenancewindows
  - apiVersion: cronresource.io/v1alpha1
    resource: scheduleoptouts
  - apiVersion: v1
    resource: namespaces
  hooks: {}
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-cronresources
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: cronresources
  childResources:
  - apiVersion: v1
    resource: configmaps
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: secrets
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: services
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: persistentvolumeclaims
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: pods
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: deployments
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: statefulsets
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: daemonsets
    updateStrategy:
      method: OnDelete
  - apiVersion: batch/v1
    resource: jobs
    updateStrategy:
      method: OnDelete
  - apiVersion: batch/v1
    resource: cronjobs
    updateStrategy:
      method: OnDelete
  - apiVersion: autoscaling/v2
    resource: horizontalpodautoscalers
    updateStrategy:
      method: OnDelete
  - apiVersion: networking.k8s.io/v1
    resource: ingresses
    updateStrategy:
      method: OnDelete
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-clustercronresources
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: clustercronresources
  childResources:
  - apiVersion: v1
    resource: configmaps
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: secrets
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: services
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: persistentvolumeclaims
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: pods
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: deployments
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: statefulsets
    updateStrategy:
      method: OnDelete
  - apiVersion: apps/v1
    resource: daemonsets
    updateStrategy:
      method: OnDelete
  - apiVersion: batch/v1
    resource: jobs
    updateStrategy:
      method: OnDelete
  - apiVersion: batch/v1
    resource: cronjobs
    updateStrategy:
      method: OnDelete
  - apiVersion: autoscaling/v2
    resource: horizontalpodautoscalers
    updateStrategy:
      method: OnDelete
  - apiVersion: networking.k8s.io/v1
    resource: ingresses
    updateStrategy:
      method: OnDelete
  - apiVersion: v1
    resource: namespaces
    updateStrategy:
      method: OnDelete
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-scheduledenvironments
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: scheduledenvironments
  childResources:
  - apiVersion: v1
    resource: configmaps
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: secrets
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: services
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: persistentvolumeclaims
    updateStrategy:
      method: InPlace
  - apiVersion: v1
    resource: pods
    updateStrategy:
      method: InPlace
  - apiVersion: apps/v1
    resource: deployments
    updateStrategy:
      method: InPlace
  - apiVersion: apps/v1
    resource: statefulsets
    updateStrategy:
      method: InPlace
  - apiVersion: apps/v1
    resource: daemonsets
    updateStrategy:
      method: InPlace
  - apiVersion: batch/v1
    resource: jobs
    updateStrategy:
      method: InPlace
  - apiVersion: batch/v1
    resource: cronjobs
    updateStrategy:
      method: InPlace
  - apiVersion: autoscaling/v2
    resource: horizontalpodautoscalers
    updateStrategy:
      method: InPlace
  - apiVersion: networking.k8s.io/v1
    resource: ingresses
    updateStrategy:
      method: InPlace
  - apiVersion: cronresource.io/v1alpha1
    resource: environmentrevisions
    updateStrategy:
      method: OnDelete
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-scheduledscalings
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: scheduledscalings
  childResources:
  - apiVersion: cronresource.io/v1alpha1
    resource: resourceoverrides
    updateStrategy:
      method: InPlace
  - apiVersion: batch/v1
    resource: jobs
    updateStrategy:
      method: OnDelete
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-clusterscheduledscalings
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: clusterscheduledscalings
  childResources:
  - apiVersion: cronresource.io/v1alpha1
    resource: scheduledscalings
    updateStrategy:
      method: InPlace
  - apiVersion: batch/v1
    resource: jobs
    updateStrategy:
      method: OnDelete
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-maintenancewindows
  annotations:
    cronresource.io/cluster-scoped-kinds: Namespace.v1
spec:
  generateSelector: true
  resyncPeriodSeconds: 600
  parentResource:
    apiVersion: cronresource.io/v1alpha1
    resource: maintenancewindows
  childResources: []
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/sync
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/customize
        timeout: 20s
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: DecoratorController
metadata:
  name: cronresource-scheduleoptouts
spec:
  resyncPeriodSeconds: 600
  resources:
  - apiVersion: cronresource.io/v1alpha1
    resource: scheduleoptouts
  hooks:
    sync:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/decorate
        timeout: 20s
    customize:
      version: v2
      webhook:
        url: http://cronresource.cronresource-system.svc:8080/decorate/customize
        timeout: 20s
