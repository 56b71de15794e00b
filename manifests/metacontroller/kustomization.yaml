# Written by `npm run generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- https://github.com/metacontroller/metacontroller/manifests/production?ref=v4.17.2
patches:
- path: patch.yaml
  target:
    kind: StatefulSet
