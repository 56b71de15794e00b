# Written by `npm run generate`. Do not edit.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-wake
rules:
- apiGroups:
  - cronresource.io
  resources:
  - scheduledscalings
  - resourceoverrides
  verbs:
  - list
  - watch
- apiGroups:
  - cronresource.io
  resources:
  - scheduleoptouts
  verbs:
  - list
  - watch
  - create
  - delete
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
  - create
  - delete
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments
  - statefulsets
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - list
  - watch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cronresource-wake
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cronresource-wake
subjects:
- kind: ServiceAccount
  name: cronresource-wake
  namespace: cronresource-system
