# Written by `npm run generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-create-1
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - cronresourcetemplates
      - scheduledenvironments/status
      - environmentrevisions
  matchConditions:
  - name: asks-for-something
    expression: oldObject == null || (object.spec != oldObject.spec && !(dyn(object).spec.all(key, (key in ['suspend', 'paused'] && key in dyn(object).spec && dyn(object).spec[key] == true) || (key in dyn(oldObject).spec && dyn(object).spec[key] == dyn(oldObject).spec[key])) && dyn(oldObject).spec.all(key, (key in ['suspend', 'paused'] && key in dyn(object).spec && dyn(object).spec[key] == true) || (key in dyn(object).spec && dyn(oldObject).spec[key] == dyn(object).spec[key])))) || (object.metadata.?annotations[?'cronresource.io/run-now'].hasValue() && object.metadata.?annotations[?'cronresource.io/run-now'] != oldObject.metadata.?annotations[?'cronresource.io/run-now']) || (object.metadata.?annotations[?'cronresource.io/backfill'].hasValue() && object.metadata.?annotations[?'cronresource.io/backfill'] != oldObject.metadata.?annotations[?'cronresource.io/backfill']) || (object.metadata.?annotations[?'cronresource.io/rerun'].hasValue() && object.metadata.?annotations[?'cronresource.io/rerun'] != oldObject.metadata.?annotations[?'cronresource.io/rerun']) || (object.metadata.?annotations[?'cronresource.io/redeploy'].hasValue() && object.metadata.?annotations[?'cronresource.io/redeploy'] != oldObject.metadata.?annotations[?'cronresource.io/redeploy']) || dyn(object).?status.?takenFromTemplate.?rules != dyn(oldObject).?status.?takenFromTemplate.?rules
  variables:
  - name: enabled
    expression: '["ConfigMap.v1","Secret.v1","Service.v1","PersistentVolumeClaim.v1","Pod.v1","Deployment.apps/v1","StatefulSet.apps/v1","DaemonSet.apps/v1","Job.batch/v1","CronJob.batch/v1","HorizontalPodAutoscaler.autoscaling/v2","Ingress.networking.k8s.io/v1","Namespace.v1"]'
  - name: clusterTemplateNamespaces
    expression: '["cronresource-system"]'
  - name: explanation
    expression: '"; an author needs it for each kind that the spec names (Job, for a workflow), and to write or refer to a template, for the kinds that it lists in `kinds`, or else for every enabled kind"'
  - name: spec
    expression: dyn(object).spec
  - name: isTemplate
    expression: request.kind.kind == 'CronResourceTemplate'
  - name: isCluster
    expression: request.kind.kind == 'ClusterCronResource'
  - name: source
    expression: "variables.isTemplate ? variables.spec : variables.spec.?template.orValue({})"
  - name: objects
    expression: variables.source.?resources.orValue([]) + [variables.source.?state.orValue({})]
  - name: declarer
    expression: "variables.isTemplate ? variables.spec : variables.source.?objectReference.orValue({})"
  - name: declared
    expression: variables.declarer.?kinds.orValue([])
  - name: home
    expression: "variables.isCluster || (variables.isTemplate && request.namespace in variables.clusterTemplateNamespaces) ? '' : request.namespace"
  - name: named
    expression: variables.objects.filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion)) + variables.spec.?schedules.orValue([]).filter(s, has(s.workflows)).map(s, 'Job.batch/v1')
  - name: holdsWorkflows
    expression: dyn(object).?status.?takenFromTemplate.?rules.?schedules.orValue([]).exists(s, has(s.workflows))
  - name: implied
    expression: "variables.enabled.filter(key, key in variables.declared || key.split('.')[0] in variables.declared) + (variables.holdsWorkflows ? ['Job.batch/v1'] : [])"
  - name: unknown
    expression: variables.declared.filter(kind, !variables.enabled.exists(key, kind == key || kind == key.split('.')[0]))
  - name: anyKind
    expression: ((variables.isTemplate || has(variables.source.objectReference)) && !has(variables.declarer.kinds)) || request.kind.kind == 'EnvironmentRevision'
  validations:
  - expression: variables.named.all(kind, kind in variables.enabled)
    messageExpression: "variables.named.filter(kind, !(kind in variables.enabled))[0] + ' is not enabled; an operator enables it with `cronresource install --kinds`, or extraKinds in the chart. Enabled: ' + variables.enabled.join(', ')"
  - expression: size(variables.unknown) == 0
    messageExpression: "'kinds lists ' + string(variables.unknown[0]) + ', which is not enabled. Enabled: ' + variables.enabled.join(', ')"
  - expression: variables.spec.?versions.orValue([]).all(v, ((v.?resources.orValue([]) + [v.?state.orValue({})]).filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion)) + v.?schedules.orValue([]).filter(s, has(s.workflows)).map(s, 'Job.batch/v1')).all(kind, kind in variables.enabled))
    messageExpression: "'a version names a kind that is not enabled. Enabled: ' + variables.enabled.join(', ')"
  - expression: "!variables.isCluster || !has(variables.source.objectReference) || variables.source.objectReference.?objectNamespace.orValue('') in variables.clusterTemplateNamespaces"
    messageExpression: "'a ClusterCronResource may refer only to a template whose objectNamespace is ' + variables.clusterTemplateNamespaces.join(' or ')"
  - expression: "!(variables.anyKind || 'ConfigMap.v1' in variables.named || 'ConfigMap.v1' in variables.implied) || authorizer.group('').resource('configmaps').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create configmaps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Secret.v1' in variables.named || 'Secret.v1' in variables.implied) || authorizer.group('').resource('secrets').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create secrets ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Service.v1' in variables.named || 'Service.v1' in variables.implied) || authorizer.group('').resource('services').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create services ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'PersistentVolumeClaim.v1' in variables.named || 'PersistentVolumeClaim.v1' in variables.implied) || authorizer.group('').resource('persistentvolumeclaims').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create persistentvolumeclaims ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Pod.v1' in variables.named || 'Pod.v1' in variables.implied) || authorizer.group('').resource('pods').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create pods ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Deployment.apps/v1' in variables.named || 'Deployment.apps/v1' in variables.implied) || authorizer.group('apps').resource('deployments').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create deployments.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'StatefulSet.apps/v1' in variables.named || 'StatefulSet.apps/v1' in variables.implied) || authorizer.group('apps').resource('statefulsets').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create statefulsets.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'DaemonSet.apps/v1' in variables.named || 'DaemonSet.apps/v1' in variables.implied) || authorizer.group('apps').resource('daemonsets').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create daemonsets.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Job.batch/v1' in variables.named || 'Job.batch/v1' in variables.implied) || authorizer.group('batch').resource('jobs').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create jobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'CronJob.batch/v1' in variables.named || 'CronJob.batch/v1' in variables.implied) || authorizer.group('batch').resource('cronjobs').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create cronjobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.named || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.implied) || authorizer.group('autoscaling').resource('horizontalpodautoscalers').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create horizontalpodautoscalers.autoscaling ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Ingress.networking.k8s.io/v1' in variables.named || 'Ingress.networking.k8s.io/v1' in variables.implied) || authorizer.group('networking.k8s.io').resource('ingresses').namespace(variables.home).check('create').allowed()"
    messageExpression: "'you lack the right to create ingresses.networking.k8s.io ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!((variables.anyKind && variables.home == '') || 'Namespace.v1' in variables.named || 'Namespace.v1' in variables.implied) || authorizer.group('').resource('namespaces').namespace('').check('create').allowed()"
    messageExpression: "'you lack the right to create namespaces ' + ('' == '' ? 'across the cluster' : 'in ' + '') + variables.explanation"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-create-1
spec:
  policyName: cronresource-create-1
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-delete-1
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - cronresourcetemplates
  matchConditions:
  - name: changes-the-spec
    expression: object.spec != oldObject.spec
  variables:
  - name: enabled
    expression: '["ConfigMap.v1","Secret.v1","Service.v1","PersistentVolumeClaim.v1","Pod.v1","Deployment.apps/v1","StatefulSet.apps/v1","DaemonSet.apps/v1","Job.batch/v1","CronJob.batch/v1","HorizontalPodAutoscaler.autoscaling/v2","Ingress.networking.k8s.io/v1","Namespace.v1"]'
  - name: clusterTemplateNamespaces
    expression: '["cronresource-system"]'
  - name: explanation
    expression: '"; an edit needs it for each kind of object that it removes or renames, and if it changes which shared template or version is used, for every kind that the old one could create"'
  - name: spec
    expression: dyn(oldObject).spec
  - name: isTemplate
    expression: request.kind.kind == 'CronResourceTemplate'
  - name: isCluster
    expression: request.kind.kind == 'ClusterCronResource'
  - name: source
    expression: "variables.isTemplate ? variables.spec : variables.spec.?template.orValue({})"
  - name: objects
    expression: variables.source.?resources.orValue([]) + [variables.source.?state.orValue({})]
  - name: declarer
    expression: "variables.isTemplate ? variables.spec : variables.source.?objectReference.orValue({})"
  - name: declared
    expression: variables.declarer.?kinds.orValue([])
  - name: home
    expression: "variables.isCluster || (variables.isTemplate && request.namespace in variables.clusterTemplateNamespaces) ? '' : request.namespace"
  - name: newSpec
    expression: dyn(object).spec
  - name: newSource
    expression: "variables.isTemplate ? variables.newSpec : variables.newSpec.?template.orValue({})"
  - name: newObjects
    expression: variables.newSource.?resources.orValue([]) + [variables.newSource.?state.orValue({})]
  - name: staying
    expression: "variables.newObjects.map(o, [o.?kind.orValue(''), (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'name'].orValue('') : o.?metadata.orValue(dyn(''))), (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'namespace'].orValue('') : o.?metadata.orValue(dyn(''))), dyn((type((type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == map ? (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))[?'cronresource.io/keep'].orValue('') : (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == 'false')])"
  - name: gainsDestroy
    expression: variables.newSpec.?schedules.orValue([]).exists(s, s.?type.orValue('') == 'destroy') && !variables.spec.?schedules.orValue([]).exists(s, s.?type.orValue('') == 'destroy')
  - name: mayRename
    expression: variables.spec.?variables != variables.newSpec.?variables || variables.spec.?schedules != variables.newSpec.?schedules
  - name: going
    expression: "variables.objects.filter(o, size(o) > 0 && (variables.gainsDestroy || !([o.?kind.orValue(''), (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'name'].orValue('') : o.?metadata.orValue(dyn(''))), (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'namespace'].orValue('') : o.?metadata.orValue(dyn(''))), dyn((type((type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == map ? (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))[?'cronresource.io/keep'].orValue('') : (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == 'false')] in variables.staying) || (variables.mayRename && [(type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'name'].orValue('') : o.?metadata.orValue(dyn(''))), (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'namespace'].orValue('') : o.?metadata.orValue(dyn('')))].exists(name, type(name) == string && name.contains('vars.')))))"
  - name: unnamed
    expression: "variables.objects.filter(o, (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'name'].orValue('') : o.?metadata.orValue(dyn(''))) == '').filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion))"
  - name: newUnnamed
    expression: "variables.newObjects.filter(o, (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'name'].orValue('') : o.?metadata.orValue(dyn(''))) == '').filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion))"
  - name: named
    expression: variables.going.filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion)) + variables.enabled.filter(key, size(variables.unnamed.filter(k, k == key)) > size(variables.newUnnamed.filter(k, k == key)))
  - name: dropsShared
    expression: "variables.isTemplate ? variables.spec.?versions != variables.newSpec.?versions : has(variables.source.objectReference) && (variables.gainsDestroy || variables.going.exists(o, !has(o.kind) || !has(o.apiVersion)) || ['objectName', 'objectNamespace', 'version'].exists(key, variables.declarer[?key] != variables.newSource.?objectReference[?key]))"
  - name: implied
    expression: "variables.dropsShared ? variables.enabled.filter(key, key in variables.declared || key.split('.')[0] in variables.declared) : []"
  - name: anyKind
    expression: variables.dropsShared && !has(variables.declarer.kinds)
  validations:
  - expression: "!(variables.anyKind || 'ConfigMap.v1' in variables.named || 'ConfigMap.v1' in variables.implied) || authorizer.group('').resource('configmaps').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete configmaps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Secret.v1' in variables.named || 'Secret.v1' in variables.implied) || authorizer.group('').resource('secrets').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete secrets ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Service.v1' in variables.named || 'Service.v1' in variables.implied) || authorizer.group('').resource('services').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete services ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'PersistentVolumeClaim.v1' in variables.named || 'PersistentVolumeClaim.v1' in variables.implied) || authorizer.group('').resource('persistentvolumeclaims').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete persistentvolumeclaims ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Pod.v1' in variables.named || 'Pod.v1' in variables.implied) || authorizer.group('').resource('pods').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete pods ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Deployment.apps/v1' in variables.named || 'Deployment.apps/v1' in variables.implied) || authorizer.group('apps').resource('deployments').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete deployments.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'StatefulSet.apps/v1' in variables.named || 'StatefulSet.apps/v1' in variables.implied) || authorizer.group('apps').resource('statefulsets').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete statefulsets.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'DaemonSet.apps/v1' in variables.named || 'DaemonSet.apps/v1' in variables.implied) || authorizer.group('apps').resource('daemonsets').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete daemonsets.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Job.batch/v1' in variables.named || 'Job.batch/v1' in variables.implied) || authorizer.group('batch').resource('jobs').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete jobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'CronJob.batch/v1' in variables.named || 'CronJob.batch/v1' in variables.implied) || authorizer.group('batch').resource('cronjobs').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete cronjobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.named || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.implied) || authorizer.group('autoscaling').resource('horizontalpodautoscalers').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete horizontalpodautoscalers.autoscaling ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'Ingress.networking.k8s.io/v1' in variables.named || 'Ingress.networking.k8s.io/v1' in variables.implied) || authorizer.group('networking.k8s.io').resource('ingresses').namespace(variables.home).check('delete').allowed()"
    messageExpression: "'you lack the right to delete ingresses.networking.k8s.io ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!((variables.anyKind && variables.home == '') || 'Namespace.v1' in variables.named || 'Namespace.v1' in variables.implied) || authorizer.group('').resource('namespaces').namespace('').check('delete').allowed()"
    messageExpression: "'you lack the right to delete namespaces ' + ('' == '' ? 'across the cluster' : 'in ' + '') + variables.explanation"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-delete-1
spec:
  policyName: cronresource-delete-1
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-patch-1
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - scheduledscalings
      - clusterscheduledscalings
      - resourceoverrides
      - maintenancewindows
  matchConditions:
  - name: changes-an-effect
    expression: object == null || oldObject == null || object.spec != oldObject.spec || object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences || object.metadata.?labels[?'controller-uid'] != oldObject.metadata.?labels[?'controller-uid']
  variables:
  - name: enabled
    expression: '["Deployment.apps/v1","StatefulSet.apps/v1","HorizontalPodAutoscaler.autoscaling/v2","CronJob.batch/v1"]'
  - name: clusterTemplateNamespaces
    expression: '["cronresource-system"]'
  - name: explanation
    expression: '"; whoever writes, suspends or deletes an override or a MaintenanceWindow needs it for each kind of target, and for the kinds of autoscaler that its numbers go to"'
  - name: spec
    expression: "object == null ? dyn({'targetRefs': []}) : dyn(object).spec"
  - name: isSweptAway
    expression: object == null && namespaceObject != null && has(namespaceObject.metadata.deletionTimestamp)
  - name: former
    expression: "oldObject == null || variables.isSweptAway ? dyn({'targetRefs': []}) : dyn(oldObject).spec"
  - name: isWindow
    expression: request.kind.kind == 'MaintenanceWindow'
  - name: entries
    expression: (variables.spec.?targetRefs.orValue([]) + variables.spec.?clusterTargetRefs.orValue([])).filter(e, !(variables.isWindow && e.kind == 'ScheduledEnvironment'))
  - name: formerEntries
    expression: variables.former.?targetRefs.orValue([]) + variables.former.?clusterTargetRefs.orValue([])
  - name: values
    expression: "[variables.spec, variables.former] + variables.entries + variables.formerEntries"
  - name: given
    expression: variables.entries.filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion))
  - name: givenBefore
    expression: variables.formerEntries.filter(o, has(o.kind) && has(o.apiVersion)).map(o, string(o.kind) + '.' + string(o.apiVersion))
  - name: named
    expression: variables.given.map(key, (variables.enabled.filter(kind, kind.split('/')[0] == key.split('/')[0]) + [key])[0])
  - name: implied
    expression: variables.enabled.filter(kind, kind.startsWith('HorizontalPodAutoscaler.autoscaling/') && variables.values.exists(v, has(v.minReplicas) || has(v.maxReplicas) || v.?replicas.orValue(0) > 0) || kind.startsWith('ScaledObject.keda.sh/') && variables.values.exists(v, has(v.minReplicas) || has(v.maxReplicas) || has(v.replicas)) || variables.givenBefore.exists(key, kind.split('/')[0] == key.split('/')[0]))
  - name: anyKind
    expression: "false"
  - name: home
    expression: "variables.isWindow || request.kind.kind == 'ClusterScheduledScaling' ? '' : request.namespace"
  validations:
  - expression: variables.named.all(kind, kind in variables.enabled)
    messageExpression: "variables.named.filter(kind, !(kind in variables.enabled))[0] + ' is not enabled; an operator enables it with `cronresource install --target-kinds`, or overrides.extraKinds in the chart. Enabled: ' + variables.enabled.join(', ')"
  - expression: object == null || variables.isWindow || has(variables.spec.replicas) || has(variables.spec.minReplicas) || has(variables.spec.maxReplicas) || has(variables.spec.minResources) || has(variables.spec.patch) || has(variables.spec.patchText) || variables.entries.all(e, has(e.replicas) || has(e.minReplicas) || has(e.maxReplicas) || has(e.minResources) || has(e.patch) || has(e.patchText))
    message: set replicas, minReplicas, minResources or patch, or else maxReplicas or patchText, in the spec or in each entry of targetRefs
  - expression: "!(variables.anyKind || 'Deployment.apps/v1' in variables.named || 'Deployment.apps/v1' in variables.implied) || authorizer.group('apps').resource('deployments').namespace(variables.home).check('patch').allowed()"
    messageExpression: "'you lack the right to patch deployments.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'StatefulSet.apps/v1' in variables.named || 'StatefulSet.apps/v1' in variables.implied) || authorizer.group('apps').resource('statefulsets').namespace(variables.home).check('patch').allowed()"
    messageExpression: "'you lack the right to patch statefulsets.apps ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.named || 'HorizontalPodAutoscaler.autoscaling/v2' in variables.implied) || authorizer.group('autoscaling').resource('horizontalpodautoscalers').namespace(variables.home).check('patch').allowed()"
    messageExpression: "'you lack the right to patch horizontalpodautoscalers.autoscaling ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
  - expression: "!(variables.anyKind || 'CronJob.batch/v1' in variables.named || 'CronJob.batch/v1' in variables.implied) || authorizer.group('batch').resource('cronjobs').namespace(variables.home).check('patch').allowed()"
    messageExpression: "'you lack the right to patch cronjobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + variables.explanation"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-patch-1
spec:
  policyName: cronresource-patch-1
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-copies
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - scheduledscalings
      - resourceoverrides
  matchConditions:
  - name: concerns-a-copy
    expression: "(oldObject == null ? '' : oldObject.metadata.?labels[?'cronresource.io/policy'].orValue('')) != '' || object != null && (object == null ? '' : object.metadata.?labels[?'cronresource.io/policy'].orValue('')) != (oldObject == null ? '' : oldObject.metadata.?labels[?'cronresource.io/policy'].orValue('')) || request.resource.resource == 'scheduledscalings' && object != null && (object == null ? '' : object.metadata.?labels[?'controller-uid'].orValue('')) != (oldObject == null ? '' : oldObject.metadata.?labels[?'controller-uid'].orValue(''))"
  variables:
  - name: policy
    expression: "(oldObject == null ? '' : oldObject.metadata.?labels[?'cronresource.io/policy'].orValue(''))"
  validations:
  - expression: has(namespaceObject.metadata.deletionTimestamp) || authorizer.group('cronresource.io').resource(request.resource.resource).check(request.operation.lowerAscii()).allowed() || request.operation == 'UPDATE' && authorizer.group('cronresource.io').resource(request.resource.resource).check('patch').allowed()
    messageExpression: "variables.policy == '' ? 'the labels cronresource.io/policy and controller-uid mark the copies of a ClusterScheduledScaling; leave them out' : 'the ClusterScheduledScaling ' + variables.policy + ' keeps this; to set it aside, create a ScheduleOptOut'"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-copies
spec:
  policyName: cronresource-copies
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-bypass
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - scheduledenvironments
  matchConditions:
  - name: has-a-new-reason
    expression: object.metadata.?annotations[?'cronresource.io/bypass-gate'].orValue('') != '' && (oldObject == null || object.metadata.?annotations[?'cronresource.io/bypass-gate'].orValue('') != oldObject.metadata.?annotations[?'cronresource.io/bypass-gate'].orValue(''))
  validations:
  - expression: authorizer.group('cronresource.io').resource('maintenancewindows').check('bypass').allowed()
    message: cronresource.io/bypass-gate takes the right to bypass maintenancewindows.cronresource.io across the cluster, which the ClusterRole cronresource-gate-bypasser gives
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-bypass
spec:
  policyName: cronresource-bypass
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-bypass-label
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: cronresource.io/bypass-until
        operator: Exists
    resourceRules:
    - apiGroups:
      - "*"
      apiVersions:
      - "*"
      operations:
      - UPDATE
      resources:
      - "*"
  matchConditions:
  - name: has-a-new-bypass
    expression: "!([dyn(object).metadata.?labels[?'cronresource.io/bypass-until'].orValue('')].map(value, value.endsWith('.' + dyn(object).metadata.uid) ? value : '')[0] in ['', [dyn(oldObject).metadata.?labels[?'cronresource.io/bypass-until'].orValue('')].map(value, value.endsWith('.' + dyn(oldObject).metadata.uid) ? value : '')[0]])"
  validations:
  - expression: authorizer.group('cronresource.io').resource('maintenancewindows').check('bypass').allowed()
    message: a bypass takes the right to bypass maintenancewindows.cronresource.io across the cluster, which the ClusterRole cronresource-gate-bypasser gives
    reason: Forbidden
  - expression: object.metadata.?annotations[?'cronresource.io/bypassed-by'].orValue('') == request.userInfo.username
    messageExpression: "'the annotation cronresource.io/bypassed-by must be your user name, ' + request.userInfo.username"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-bypass-label
spec:
  policyName: cronresource-bypass-label
  validationActions:
  - Deny
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-gate-bypasser
rules:
- apiGroups:
  - cronresource.io
  resources:
  - maintenancewindows
  verbs:
  - bypass
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-closed-gates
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
      - UPDATE
      resources:
      - deployments
      scope: Namespaced
    - apiGroups:
      - helm.toolkit.fluxcd.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - helmreleases
      scope: Namespaced
    - apiGroups:
      - kustomize.toolkit.fluxcd.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - kustomizations
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - clusters
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - gitrepos
      scope: Namespaced
    - apiGroups:
      - fleet.cattle.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - bundles
      scope: Namespaced
    - apiGroups:
      - argoproj.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - applications
      scope: Namespaced
  matchConditions:
  - name: window-is-closed
    expression: dyn(params).?status.?targets.?closedExcept.hasValue()
  - name: is-not-paused
    expression: "!(request.kind.kind == 'Deployment' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'HelmRelease' ? dyn(object).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Kustomization' ? dyn(object).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Cluster' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'GitRepo' ? dyn(object).?spec.?paused.orValue(false) == true : request.kind.kind == 'Bundle' ? dyn(object).?spec.?paused.orValue(false) == true : (!dyn(object).?spec.?syncPolicy.?automated.hasValue() || dyn(object).?spec.?syncPolicy.?automated.?enabled.orValue(true) == false))"
  - name: was-paused
    expression: "oldObject == null || (request.kind.kind == 'Deployment' ? dyn(oldObject).?spec.?paused.orValue(false) == true : request.kind.kind == 'HelmRelease' ? dyn(oldObject).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Kustomization' ? dyn(oldObject).?spec.?suspend.orValue(false) == true : request.kind.kind == 'Cluster' ? dyn(oldObject).?spec.?paused.orValue(false) == true : request.kind.kind == 'GitRepo' ? dyn(oldObject).?spec.?paused.orValue(false) == true : request.kind.kind == 'Bundle' ? dyn(oldObject).?spec.?paused.orValue(false) == true : (!dyn(oldObject).?spec.?syncPolicy.?automated.hasValue() || dyn(oldObject).?spec.?syncPolicy.?automated.?enabled.orValue(true) == false))"
  - name: has-no-new-bypass
    expression: "oldObject == null || [dyn(object).metadata.?labels[?'cronresource.io/bypass-until'].orValue('')].map(value, value.endsWith('.' + dyn(object).metadata.uid) ? value : '')[0] in ['', [dyn(oldObject).metadata.?labels[?'cronresource.io/bypass-until'].orValue('')].map(value, value.endsWith('.' + dyn(oldObject).metadata.uid) ? value : '')[0]]"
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
  validations:
  - expression: "!(variables.isSelected && !variables.isExcepted) || (request.?options.?fieldManager.orValue('') == 'cronresource-windows' && authorizer.group('cronresource.io').resource('maintenancewindows').subresource('status').check('patch').allowed())"
    messageExpression: "'the MaintenanceWindow ' + string(dyn(params).metadata.name) + ' is closed' + dyn(params).status.?nextOpenTime.optMap(time, ' until ' + string(time)).orValue('') + (oldObject == null ? '. Create the object then, or now with ' + (request.kind.kind == 'Deployment' ? 'spec.paused: true' : request.kind.kind == 'HelmRelease' ? 'spec.suspend: true' : request.kind.kind == 'Kustomization' ? 'spec.suspend: true' : request.kind.kind == 'Cluster' ? 'spec.paused: true' : request.kind.kind == 'GitRepo' ? 'spec.paused: true' : request.kind.kind == 'Bundle' ? 'spec.paused: true' : 'spec.syncPolicy.automated.enabled: false') + ' and the annotation cronresource.io/held: \"true\", and it is resumed in the window' : ', so the object must stay paused. In an emergency, use cronresource bypass')"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-closed-gates
spec:
  policyName: cronresource-closed-gates
  paramRef:
    selector: {}
    parameterNotFoundAction: Allow
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-opt-outs
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - scheduleoptouts
      - scheduleoptouts/status
  variables:
  - name: requester
    expression: "oldObject == null ? dyn(object).spec.?requester.orValue('') : ''"
  - name: approver
    expression: "oldObject != null && dyn(object).?status.?approval.orValue({}) != dyn(oldObject).?status.?approval.orValue({}) ? dyn(object).?status.?approval.orValue({}).?approver.orValue('') : ''"
  - name: isRestored
    expression: '["velero.io/restore-name","cronresource.io/restored"].exists(label, object.metadata.?labels[?label].hasValue())'
  validations:
  - expression: variables.requester in ['', request.userInfo.username] || (variables.isRestored && authorizer.group('').resource('users').name(variables.requester).check('impersonate').allowed())
    messageExpression: "'spec.requester must be your own user name, ' + request.userInfo.username"
    reason: Forbidden
  - expression: variables.approver in ['', request.userInfo.username] || (variables.isRestored && authorizer.group('').resource('users').name(variables.approver).check('impersonate').allowed())
    messageExpression: "'status.approval.approver must be your own user name, ' + request.userInfo.username"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-opt-outs
spec:
  policyName: cronresource-opt-outs
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-requests
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - scheduledscalings
      - clusterscheduledscalings
      - maintenancewindows
  matchConditions:
  - name: has-a-new-request
    expression: object.metadata.?annotations[?'cronresource.io/request'].orValue('') != oldObject.metadata.?annotations[?'cronresource.io/request'].orValue('') || object.metadata.?annotations[?'cronresource.io/requested-by'].orValue('') != oldObject.metadata.?annotations[?'cronresource.io/requested-by'].orValue('')
  validations:
  - expression: object.metadata.?annotations[?'cronresource.io/requested-by'].orValue('') in ['', request.userInfo.username]
    messageExpression: "'cronresource.io/requested-by must be your own user name, ' + request.userInfo.username + '. If you are applying an exported manifest, remove that annotation and cronresource.io/request from it'"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-requests
spec:
  policyName: cronresource-requests
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-notify
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - scheduledscalings
      - clusterscheduledscalings
  matchConditions:
  - name: changes-notify
    expression: size(dyn(object).spec.?notify.orValue([])) > 0 && (oldObject == null || dyn(object).spec.?notify.orValue([]) != dyn(oldObject).spec.?notify.orValue([]))
  variables:
  - name: home
    expression: "request.kind.kind.startsWith('Cluster') ? '' : request.namespace"
  - name: readsSecrets
    expression: dyn(object).spec.?notify.orValue([]).exists(n, has(n.http.endpointFrom) || n.http.?headers.orValue([]).exists(h, has(h.valueFrom)))
  validations:
  - expression: authorizer.group('batch').resource('jobs').namespace(variables.home).check('create').allowed()
    messageExpression: "'you lack the right to create jobs.batch ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + '; notify is sent by Jobs'"
    reason: Forbidden
  - expression: "!variables.readsSecrets || authorizer.group('').resource('secrets').namespace(variables.home).check('get').allowed()"
    messageExpression: "'you lack the right to get secrets ' + (variables.home == '' ? 'across the cluster' : 'in ' + variables.home) + '; notify reads a Secret'"
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-notify
spec:
  policyName: cronresource-notify
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-secrets
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - cronresourcetemplates
  matchConditions:
  - name: is-new
    expression: "oldObject == null ? !(object.metadata.?labels[?'velero.io/restore-name'].hasValue() || object.metadata.?labels[?'cronresource.io/restored'].hasValue()) : !(([dyn(oldObject).spec, dyn(oldObject).spec.?template.orValue({})] + dyn(oldObject).spec.?versions.orValue([])).exists(source, (source.?resources.orValue([]) + [source.?state.orValue({})]).exists(o, o.?kind.orValue('') == 'Secret' && (has(o.data) || has(o.stringData)) && (type((type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == map ? (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))[?'cronresource.io/not-confidential'].orValue('') : (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) != 'true')))"
  validations:
  - expression: "!(([dyn(object).spec, dyn(object).spec.?template.orValue({})] + dyn(object).spec.?versions.orValue([])).exists(source, (source.?resources.orValue([]) + [source.?state.orValue({})]).exists(o, o.?kind.orValue('') == 'Secret' && (has(o.data) || has(o.stringData)) && (type((type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) == map ? (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))[?'cronresource.io/not-confidential'].orValue('') : (type(o.?metadata.orValue(dyn(''))) == map ? o.?metadata.orValue(dyn(''))[?'annotations'].orValue('') : o.?metadata.orValue(dyn('')))) != 'true')))"
    message: 'the template holds the values of a Secret, which everyone with the view role could read here. Create the Secret by itself and refer to it by name, or annotate it cronresource.io/not-confidential: "true"'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-secrets
spec:
  policyName: cronresource-secrets
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-schedules
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      - UPDATE
      resources:
      - cronresources
      - clustercronresources
      - scheduledenvironments
      - scheduledscalings
      - clusterscheduledscalings
      - cronresourcetemplates
      - maintenancewindows
      - scheduleoptouts
      - holidaycalendars
  matchConditions:
  - name: changes-spec
    expression: oldObject == null || object.spec != oldObject.spec
  variables:
  - name: spec
    expression: dyn(object).spec
  - name: numbers
    expression: '{"jan":1,"feb":2,"mar":3,"apr":4,"may":5,"jun":6,"jul":7,"aug":8,"sep":9,"oct":10,"nov":11,"dec":12,"sun":0,"mon":1,"tue":2,"wed":3,"thu":4,"fri":5,"sat":6}'
  - name: schedules
    expression: "(has(variables.spec.schedule) ? [variables.spec.schedule] : []) + (variables.spec.?schedules.orValue([]) + variables.spec.?targetOverrides.orValue([])).map(s, s.schedule)"
  - name: listed
    expression: variables.schedules.filter(s, has(s.crons)).map(s, s.crons.map(c, string(c)).join('|'))
  - name: crons
    expression: "variables.schedules.filter(s, has(s.cron)).map(s, string(s.cron)) + variables.schedules.filter(s, has(s.until)).map(s, string(s.until)) + (size(variables.listed) == 0 ? [] : variables.listed.join('|').split('|'))"
  - name: wrongCrons
    expression: "variables.crons.filter(given, [given.lowerAscii()].exists(c, !c.matches(r'^[\\s\\p{Z}]*(@(yearly|annually|monthly|weekly|daily|midnight|hourly)|,*(([*?](-[^,/\\s]*)?|([+]?0*[1-5]?[0-9])(-([+]?0*[1-5]?[0-9]))?)(/[+]?0*[1-9][0-9]*)?)(,+(([*?](-[^,/\\s]*)?|([+]?0*[1-5]?[0-9])(-([+]?0*[1-5]?[0-9]))?)(/[+]?0*[1-9][0-9]*)?))*,*[\\s\\p{Z}]+,*(([*?](-[^,/\\s]*)?|([+]?0*(1?[0-9]|2[0-3]))(-([+]?0*(1?[0-9]|2[0-3])))?)(/[+]?0*[1-9][0-9]*)?)(,+(([*?](-[^,/\\s]*)?|([+]?0*(1?[0-9]|2[0-3]))(-([+]?0*(1?[0-9]|2[0-3])))?)(/[+]?0*[1-9][0-9]*)?))*,*[\\s\\p{Z}]+,*(([*?](-[^,/\\s]*)?|([+]?0*([1-9]|[12][0-9]|3[01]))(-([+]?0*([1-9]|[12][0-9]|3[01])))?)(/[+]?0*[1-9][0-9]*)?|l)(,+(([*?](-[^,/\\s]*)?|([+]?0*([1-9]|[12][0-9]|3[01]))(-([+]?0*([1-9]|[12][0-9]|3[01])))?)(/[+]?0*[1-9][0-9]*)?|l))*,*[\\s\\p{Z}]+,*(([*?](-[^,/\\s]*)?|([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[+]?0*[1-9][0-9]*)?)(,+(([*?](-[^,/\\s]*)?|([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-([+]?0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/[+]?0*[1-9][0-9]*)?))*,*[\\s\\p{Z}]+,*(([*?](-[^,/\\s]*)?|([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)(-([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat))?)(/[+]?0*[1-9][0-9]*)?|([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)l|([*?]|[+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)#0*[1-5])(,+(([*?](-[^,/\\s]*)?|([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)(-([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat))?)(/[+]?0*[1-9][0-9]*)?|([+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)l|([*?]|[+]?0*[0-7]|sun|mon|tue|wed|thu|fri|sat)#0*[1-5]))*,*)[\\s\\p{Z}]*$') || c.replace('+', '').findAll('[0-9a-z]+-[0-9a-z]+').map(r, r.split('-')).exists(r, r[1] != 'sun' && (r[0] in variables.numbers ? variables.numbers[r[0]] : int(r[0])) > (r[1] in variables.numbers ? variables.numbers[r[1]] : int(r[1])))))"
  - name: zones
    expression: (variables.schedules.filter(s, has(s.timeZone)).map(s, string(s.timeZone)) + [string(variables.spec.?freeze.?timeZone.orValue(''))]).map(z, z.trim())
  - name: wrongZones
    expression: variables.zones.filter(z, !z.matches('^[A-Za-z]+(/[-+_A-Za-z0-9]+)+$') && !(z.lowerAscii() in ["","ist","cet","cst6cdt","cuba","eet","egypt","eire","est","est5edt","gb","gb-eire","gmt","gmt+0","gmt-0","gmt0","greenwich","hongkong","hst","iceland","iran","israel","jamaica","japan","kwajalein","libya","met","mst","mst7mdt","navajo","nz","nz-chat","poland","portugal","prc","pst8pdt","roc","rok","singapore","turkey","uct","universal","utc","w-su","wet","zulu"]))
  - name: timeZone
    expression: variables.zones.filter(z, z.matches('^[A-Z][A-Za-z]+(/[A-Z][-+_A-Za-z0-9]*)+$')).all(z, timestamp('2000-01-01T00:00:00Z').getHours(z) >= 0)
  - name: emptyDurations
    expression: "(variables.schedules.filter(s, has(s.duration)).map(s, string(s.duration)) + (has(variables.spec.duration) ? [variables.spec.duration] : []).map(d, string(d))).filter(d, !d.matches('[1-9]'))"
  - name: shortIntervals
    expression: variables.schedules.filter(s, has(s.repeatInterval)).map(s, string(s.repeatInterval)).filter(d, d.matches('^ *([0-9]{0,3}([.][0-9]*)?(ns|us|µs|μs|ms)|0*[.][0-9]+s) *$'))
  - name: dates
    expression: variables.spec.?dates.orValue([]) + variables.spec.?workingDates.orValue([]) + variables.spec.?freeze.?dates.orValue([]) + variables.schedules.filter(s, size(s.?excludeDates.orValue([])) > 0).map(s, s.excludeDates.map(d, string(d)).join('|'))
  - name: wrongDates
    expression: "size(variables.dates) == 0 ? [] : variables.dates.map(d, string(d)).join('|').split('|').filter(d, ![d.split('..').map(end, end.trim())].all(ends, ends.all(end, end.matches('^(([1-9][0-9]{3}-)?((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|(([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)-)?02-29)$')) && size(ends) <= 2 && size(ends[0]) == size(ends[size(ends) - 1]) && (size(ends[0]) == 5 || ends[0] <= ends[size(ends) - 1])))"
  validations:
  - expression: size(variables.wrongCrons) == 0
    messageExpression: 'strings.quote(string(variables.wrongCrons[0])) + " is not a cron expression: five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, weekday 0-7), with rising ranges. `cronresource validate` says more"'
  - expression: size(variables.wrongZones) == 0
    messageExpression: strings.quote(string(variables.wrongZones[0])) + " is not a time zone; use a name such as Europe/Berlin, or UTC"
  - expression: variables.timeZone
  - expression: size(variables.wrongDates) == 0
    messageExpression: strings.quote(string(variables.wrongDates[0])) + " is not a date; write 2027-12-25, 12-25 (month first) for every year, or a rising range such as 2027-12-24..2028-01-02"
  - expression: size(variables.emptyDurations) == 0
    messageExpression: strings.quote(string(variables.emptyDurations[0])) + " is not a valid duration; it must be greater than zero"
  - expression: size(variables.shortIntervals) == 0
    messageExpression: strings.quote(string(variables.shortIntervals[0])) + " is too short a repeatInterval; the minimum is 1s"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-schedules
spec:
  policyName: cronresource-schedules
  validationActions:
  - Warn
