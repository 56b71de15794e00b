{{- $facts := .Files.Get "files/facts.yaml" | fromYaml -}}
{{- $children := include "cronresource.childKinds" . | fromJsonArray -}}
{{- $targets := include "cronresource.targetKinds" . | fromJsonArray -}}
{{ .Files.Get "files/user-roles.yaml" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-metacontroller
rules:
{{ toYaml $facts.metacontrollerRules }}
{{- if or .Values.tlsSecret .Values.tokenSecret }}
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch]}
{{- end }}
{{- range $children }}
- {apiGroups: [{{ quote .group }}], resources: [{{ quote .plural }}], verbs: [get, list, watch, create, update, patch, delete]}
{{- end }}
{{- range $targets }}
- {apiGroups: [{{ quote .group }}], resources: [{{ quote .plural }}], verbs: [get, list, watch, patch]}
{{- end }}
{{- range concat $children $targets }}
{{- range .grants }}
- {apiGroups: [rbac.authorization.k8s.io], resources: [{{ .resource }}], verbs: [{{ .verb }}]}
{{- end }}
{{- end }}
