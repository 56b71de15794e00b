# Forty namespaces, eight teams by five stages, with the label by which ../scaling-sleep.yaml puts them to sleep.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: sleeping-namespaces
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - list:
              elements:
                - team: ads
                - team: billing
                - team: cart
                - team: catalog
                - team: identity
                - team: mail
                - team: search
                - team: shipping
          - list:
              elements:
                - stage: dev
                - stage: test
                - stage: qa
                - stage: demo
                - stage: staging
  template:
    metadata:
      name: "{{.team}}-{{.stage}}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/teams/{{.team}}.git
        targetRevision: HEAD
        path: "stages/{{.stage}}"
      destination:
        server: https://kubernetes.default.svc
        namespace: "{{.team}}-{{.stage}}"
      # Without these two settings, self-heal wakes the namespace again.
      ignoreDifferences:
        - group: "*"
          kind: "*"
          managedFieldsManagers: [cronresource-overrides]
        # A field that an override removes has no manager, so it must be named. minReplicas removes this one.
        - group: keda.sh
          kind: ScaledObject
          jsonPointers: [/spec/idleReplicaCount]
      syncPolicy:
        managedNamespaceMetadata:
          labels: {env: dev}
        automated: {prune: true, selfHeal: true}
        syncOptions: [CreateNamespace=true, RespectIgnoreDifferences=true]
