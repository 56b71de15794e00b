# Written by `npm run generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- target:
    kind: Deployment
    name: cronresource
  patch: '[{"op":"add","path":"/spec/template/spec/containers/0/env/-","value":{"name":"CRONRESOURCE_WAKE_SERVER","value":"on"}}]'
resources:
- policies.yaml
- roles.yaml
- workload.yaml
