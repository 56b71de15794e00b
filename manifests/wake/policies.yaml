# Written by `npm run generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-wake-opt-outs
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
      - DELETE
      resources:
      - scheduleoptouts
  matchConditions:
  - name: is-our-server
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:cronresource-(wake)$')
  validations:
  - expression: "dyn(object == null ? oldObject : object).metadata.?labels[?'cronresource.io/wake-page'].orValue('') == 'true'"
    message: the wake server may create and delete only opt-outs that have the label cronresource.io/wake-page
    reason: Forbidden
  - expression: object == null || dyn(object).spec.targetRef.kind == 'ScheduledScaling' && !has(dyn(object).spec.startTime)
    message: the wake server may opt out only of a ScheduledScaling, and only from now on
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-wake-opt-outs
spec:
  policyName: cronresource-wake-opt-outs
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-wake-schedules
spec:
  failurePolicy: Fail
  paramKind:
    apiVersion: cronresource.io/v1alpha1
    kind: ScheduledScaling
  matchConstraints:
    resourceRules:
    - apiGroups:
      - cronresource.io
      apiVersions:
      - "*"
      operations:
      - CREATE
      resources:
      - scheduleoptouts
    objectSelector:
      matchLabels:
        cronresource.io/wake-page: "true"
  matchConditions:
  - name: is-our-server
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:cronresource-(wake)$')
  validations:
  - expression: dyn(params).metadata.name != dyn(object).spec.targetRef.name || has(dyn(params).spec.wakeOnVisit) && dyn(object).spec.?duration.orValue('') == dyn(params).spec.wakeOnVisit.duration
    message: the wake server may opt out only of a schedule that has wakeOnVisit, and only for its duration
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-wake-schedules
spec:
  policyName: cronresource-wake-schedules
  validationActions:
  - Deny
  paramRef:
    selector: {}
    parameterNotFoundAction: Deny
