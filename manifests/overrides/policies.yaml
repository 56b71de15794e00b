# Written by `npm run generate`. Do not edit.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cronresource-wake-slices
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - discovery.k8s.io
      apiVersions:
      - "*"
      resources:
      - endpointslices
      operations:
      - CREATE
      - DELETE
  matchConditions:
  - name: is-our-server
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:cronresource-(wake|overrides)$')
  validations:
  - expression: "dyn(object == null ? oldObject : object).metadata.?labels[?'endpointslice.kubernetes.io/managed-by'].orValue('') == 'wake.cronresource.io'"
    message: this server may create and delete only EndpointSlices that are managed by wake.cronresource.io
    reason: Forbidden
  - expression: object == null || has(object.metadata.ownerReferences) && object.metadata.ownerReferences.all(owner, owner.apiVersion == 'cronresource.io/v1alpha1' && owner.kind == 'ResourceOverride')
    message: an EndpointSlice of the wake page must be owned by ResourceOverrides
    reason: Forbidden
  - expression: object == null || size(object.endpoints) == 1 && size(object.ports) > 0 && object.ports.all(port, port.port >= 20000 && port.port <= 29999)
    message: an EndpointSlice of the wake page must lead to one endpoint, and to a port from 20000 to 29999
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cronresource-wake-slices
spec:
  policyName: cronresource-wake-slices
  validationActions:
  - Deny
