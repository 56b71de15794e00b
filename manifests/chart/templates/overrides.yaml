{{- if .Values.overrides.enabled -}}
{{- $targets := include "cronresource.targetKinds" . | fromJsonArray -}}
{{- $items := list -}}
{{- range $targets -}}
  {{- $items = append $items (printf "%s:%s:%s" .key .plural (ternary "Namespaced" "Cluster" .namespaced)) -}}
{{- end -}}
{{- $env := list (list "CRONRESOURCE_TARGET_KINDS" (join "," $items)) (list "CRONRESOURCE_INSTALL_NAMESPACE" .Release.Namespace) (list "CRONRESOURCE_EVENTS" (ternary "" "off" (dig "events" true .Values.AsMap))) (list "CRONRESOURCE_LOG_LEVEL" .Values.logLevel) -}}
{{ include "cronresource.workload" (dict "root" . "name" "cronresource-overrides" "component" "overrides" "command" "serve-overrides" "hasCredentials" true "env" $env) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-overrides
rules:
- {apiGroups: [cronresource.io], resources: [resourceoverrides], verbs: [get, list, watch]}
- {apiGroups: [cronresource.io], resources: [resourceoverrides/status], verbs: [patch]}
- {apiGroups: [""], resources: [pods], verbs: [list]}
- {apiGroups: [cronresource.io], resources: [scheduledscalings], verbs: [get]}
- {apiGroups: [metacontroller.k8s.io], resources: [compositecontrollers], resourceNames: [cronresource-scheduledscalings], verbs: [get]}
- {apiGroups: [cronresource.io], resources: [maintenancewindows, holidaycalendars], verbs: [list, watch]}
- {apiGroups: [cronresource.io], resources: [maintenancewindows/status], verbs: [patch]}
- {apiGroups: [""], resources: [namespaces], verbs: [list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, delete]}
{{- $crds := list }}
{{- range $targets }}
- {apiGroups: [{{ quote .group }}], resources: [{{ quote .plural }}], verbs: [get, list, watch, patch]}
{{- if contains "." .group }}{{ $crds = append $crds (printf "%s.%s" .plural .group) }}{{ end }}
{{- end }}
{{- with $crds }}
- {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: {{ toJson . }}, verbs: [get]}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cronresource-overrides
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cronresource-overrides}
subjects:
- {kind: ServiceAccount, name: cronresource-overrides, namespace: {{ quote .Release.Namespace }}}
{{- end }}
