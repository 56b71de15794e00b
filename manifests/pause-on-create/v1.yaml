# Written by `npm run generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: cronresource-pause-on-create
spec:
  failurePolicy: Ignore
  paramKind:
    apiVersion: cronresource.io/v1alpha1
    kind: MaintenanceWindow
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - deployments
      scope: Namespaced
    - apiGroups:
      - helm.toolkit.fluxcd.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - helmreleases
      scope: Namespaced
    - apiGroups:
      - kustomize.toolkit.fluxcd.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - kustomizations
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - clusters
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - gitrepos
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - bundles
      scope: Namespaced
    - apiGroups:
      - argoproj.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - applications
      scope: Namespaced
  matchConditions:
  - name: window-is-closed
    expression: dyn(params).?status.?targets.?closedExcept.hasValue()
  - name: is-not-paused
    expression: "!(request.kind.kind == 'Deployment' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'HelmRelease' ? dyn(object).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Kustomization' ? dyn(object).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Cluster' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'GitRepo' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'Bundle' ? dyn(object).?spec.?paused.orValue(false) == true : (!dyn(object).?spec.?syncPolicy.?automated.hasValue() || dyn(object).?spec.?syncPolicy.?automated.?enabled.orValue(true) == false))"
  variables:
  - name: name
    expression: dyn(object).metadata.?name.orValue('')
  - name: labels
    expression: dyn(object).metadata.?labels.orValue({})
  - name: namespaceLabels
    expression: dyn(namespaceObject.metadata).?labels.orValue({})
  - name: isSelected
    expression: "[dyn(params).spec].exists(s, (!has(s.namespaces) || request.namespace in s.namespaces) && s.?targetRefs.orValue([]).exists(r, !has(r.patch) && r.kind == request.kind.kind && r.apiVersion.split('/')[0] == request.kind.group && (!has(r.name) || r.name == variables.name) && (!has(r.names) || variables.name in r.names) && r.?labelSelector.?matchLabels.orValue({}).all(key, key in variables.labels && variables.labels[key] == r.?labelSelector.value().matchLabels[key]) && r.?labelSelector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.labels && variables.labels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.labels) == (e.operator == 'Exists'))) && s.?selector.?matchLabels.orValue({}).all(key, key in variables.labels && variables.labels[key] == s.?selector.value().matchLabels[key]) && s.?selector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.labels && variables.labels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.labels) == (e.operator == 'Exists')) && s.?namespaceSelector.?matchLabels.orValue({}).all(key, key in variables.namespaceLabels && variables.namespaceLabels[key] == s.?namespaceSelector.value().matchLabels[key]) && s.?namespaceSelector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.namespaceLabels && variables.namespaceLabels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.namespaceLabels) == (e.operator == 'Exists')))"
  - name: isExcepted
    expression: "dyn(params).?status.?targets.?closedExcept.orValue([]).exists(s, (!has(s.namespaces) || request.namespace in s.namespaces) && s.?targetRefs.orValue([]).exists(r, r.kind == request.kind.kind && r.apiVersion.split('/')[0] == request.kind.group && (!has(r.name) || r.name == variables.name) && (!has(r.names) || variables.name in r.names) && r.?labelSelector.?matchLabels.orValue({}).all(key, key in variables.labels && variables.labels[key] == r.?labelSelector.value().matchLabels[key]) && r.?labelSelector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.labels && variables.labels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.labels) == (e.operator == 'Exists'))) && s.?selector.?matchLabels.orValue({}).all(key, key in variables.labels && variables.labels[key] == s.?selector.value().matchLabels[key]) && s.?selector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.labels && variables.labels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.labels) == (e.operator == 'Exists')) && s.?namespaceSelector.?matchLabels.orValue({}).all(key, key in variables.namespaceLabels && variables.namespaceLabels[key] == s.?namespaceSelector.value().matchLabels[key]) && s.?namespaceSelector.?matchExpressions.orValue([]).all(e, e.operator in ['In', 'NotIn'] ? (e.key in variables.namespaceLabels && variables.namespaceLabels[e.key] in e.?values.orValue([])) == (e.operator == 'In') : (e.key in variables.namespaceLabels) == (e.operator == 'Exists')))"
  reinvocationPolicy: IfNeeded
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: "variables.isSelected && !variables.isExcepted ? [request.kind.kind == 'Deployment' ? JSONPatch{op: 'add', path: '/spec/paused', value: true} : request.kind.kind == 'HelmRelease' ? JSONPatch{op: 'add', path: '/spec/suspend', value: true} : request.kind.kind == 'Kustomization' ? JSONPatch{op: 'add', path: '/spec/suspend', value: true} : request.kind.kind == 'Cluster' ? JSONPatch{op: 'add', path: '/spec/paused', value: true} : request.kind.kind == 'GitRepo' ? JSONPatch{op: 'add', path: '/spec/paused', value: true} : request.kind.kind == 'Bundle' ? JSONPatch{op: 'add', path: '/spec/paused', value: true} : JSONPatch{op: 'add', path: '/spec/syncPolicy/automated/enabled', value: false}, has(dyn(object).metadata.annotations) ? JSONPatch{op: 'add', path: '/metadata/annotations/cronresource.io~1held', value: 'true'} : JSONPatch{op: 'add', path: '/metadata/annotations', value: {'cronresource.io/held': 'true'}}] : []"
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: cronresource-pause-on-create
spec:
  policyName: cronresource-pause-on-create
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
