# Written by `npm run generate`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- policies.yaml
- roles.yaml
- workload.yaml
- controllers.yaml
