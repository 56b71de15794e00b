# Written by `npm run generate` from src/install. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- namespace.yaml
- policies.yaml
- roles.yaml
- workload.yaml
- controllers.yaml
