# Written by `npm run generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups:
  - cronresource.io
  resources:
  - cronresources
  - scheduledenvironments
  - scheduledscalings
  - resourceoverrides
  - cronresourcetemplates
  - scheduleoptouts
  - clustercronresources
  - clusterscheduledscalings
  - holidaycalendars
  - maintenancewindows
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups:
  - cronresource.io
  resources:
  - cronresources
  - scheduledenvironments
  - scheduledscalings
  - resourceoverrides
  - cronresourcetemplates
  - scheduleoptouts
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-optout-requester
rules:
- apiGroups:
  - cronresource.io
  resources:
  - cronresources
  - scheduledenvironments
  - scheduledscalings
  - scheduleoptouts
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - scheduleoptouts
  verbs:
  - create
  - delete
- apiGroups:
  - cronresource.io
  resources:
  - resourceoverrides
  verbs:
  - list
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-optout-approver
rules:
- apiGroups:
  - cronresource.io
  resources:
  - cronresources
  - scheduledenvironments
  - scheduledscalings
  - scheduleoptouts
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - scheduleoptouts/status
  verbs:
  - get
  - update
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-metacontroller
rules:
- apiGroups:
  - metacontroller.k8s.io
  resources:
  - compositecontrollers
  - decoratorcontrollers
  - controllerrevisions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  resourceNames:
  - metacontroller
  verbs:
  - get
  - update
- apiGroups:
  - cronresource.io
  resources:
  - clustercronresources
  - clusterscheduledscalings
  - cronresources
  - scheduledenvironments
  - scheduledscalings
  - resourceoverrides
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - scheduleoptouts
  - scheduleoptouts/status
  verbs:
  - update
- apiGroups:
  - cronresource.io
  resources:
  - cronresourcetemplates
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - holidaycalendars
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - maintenancewindows
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - scheduleoptouts
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - maintenancewindows/status
  verbs:
  - update
- apiGroups:
  - cronresource.io
  resources:
  - clustercronresources/status
  - clustercronresources/finalizers
  - clusterscheduledscalings/status
  - clusterscheduledscalings/finalizers
  - cronresources/status
  - cronresources/finalizers
  - scheduledenvironments/status
  - scheduledenvironments/finalizers
  - scheduledscalings/status
  - scheduledscalings/finalizers
  - resourceoverrides/status
  - resourceoverrides/finalizers
  verbs:
  - update
- apiGroups:
  - cronresource.io
  resources:
  - scheduledscalings
  - resourceoverrides
  - environmentrevisions
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - persistentvolumeclaims
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - daemonsets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - apps
  resources:
  - statefulsets
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - get
  - list
  - watch
  - patch
