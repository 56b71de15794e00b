{{- $facts := (.Files.Get "files/facts.yaml" | fromYaml).wake -}}
{{- /* An upgrade from 0.2.0 with --reuse-values has no such value. */ -}}
{{- $wake := .Values.wake | default dict -}}
{{- if and $wake.enabled (not .Values.overrides.enabled) }}
{{- fail "wake.enabled needs overrides.enabled=true, because only overrides put workloads to sleep" }}
{{- end }}
{{- if and .Values.overrides.enabled .Values.admissionPolicies.enabled }}
{{- range concat $facts.slicePolicy ($wake.enabled | default false | ternary $facts.policies list) }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
{{- if $wake.enabled }}
{{- $visitors := dict "ports" (list (dict "port" (int $facts.ports.first) "endPort" (int $facts.ports.last) "protocol" "TCP")) }}
{{- range $wake.ingressNamespaces }}
{{- $peer := dict "namespaceSelector" (dict "matchLabels" (dict "kubernetes.io/metadata.name" .)) }}
{{- $_ := set $visitors "from" (append ($visitors.from | default list) $peer) }}
{{- end }}
{{- $env := list (list "CRONRESOURCE_LOG_LEVEL" .Values.logLevel) }}
---
{{ include "cronresource.workload" (dict "root" . "name" "cronresource-wake" "component" "wake" "command" "serve-wake" "hasCredentials" true "env" $env "visitors" $visitors) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cronresource-wake
rules:
{{ toYaml $facts.rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cronresource-wake
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cronresource-wake}
subjects:
- {kind: ServiceAccount, name: cronresource-wake, namespace: {{ quote .Release.Namespace }}}
{{- end }}
