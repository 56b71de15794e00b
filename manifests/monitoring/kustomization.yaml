# Needs the CRDs of the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: cronresource-system
resources:
- service-monitor.yaml
- prometheus-rule.yaml
