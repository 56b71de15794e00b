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
