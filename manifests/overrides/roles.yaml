# Written by `npm run generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-overrides
rules:
- apiGroups:
  - cronresource.io
  resources:
  - resourceoverrides
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - resourceoverrides/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
- apiGroups:
  - cronresource.io
  resources:
  - scheduledscalings
  verbs:
  - get
- apiGroups:
  - metacontroller.k8s.io
  resources:
  - compositecontrollers
  resourceNames:
  - cronresource-scheduledscalings
  verbs:
  - get
- apiGroups:
  - cronresource.io
  resources:
  - maintenancewindows
  - holidaycalendars
  verbs:
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - maintenancewindows/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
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
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cronresource-overrides
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cronresource-overrides
subjects:
- kind: ServiceAccount
  name: cronresource-overrides
  namespace: cronresource-system
