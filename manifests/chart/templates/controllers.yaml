{{- $frozen := list -}}
{{- $frozenAtAnyScope := list -}}
{{- $updated := list -}}
{{- $jobs := list -}}
{{- $clusterKinds := list -}}
{{- range include "cronresource.childKinds" . | fromJsonArray -}}
  {{- $method := ternary "InPlace" "OnDelete" (eq .key "PersistentVolumeClaim.v1") -}}
  {{- $frozenAtAnyScope = append $frozenAtAnyScope (list .apiVersion .plural $method) -}}
  {{- if eq .key "Job.batch/v1" -}}
    {{- $jobs = list (list .apiVersion .plural "OnDelete") -}}
  {{- end -}}
  {{- if .namespaced -}}
    {{- $frozen = append $frozen (list .apiVersion .plural $method) -}}
    {{- $updated = append $updated (list .apiVersion .plural "InPlace") -}}
  {{- else -}}
    {{- $clusterKinds = append $clusterKinds .key -}}
  {{- end -}}
{{- end -}}
{{- $ours := "cronresource.io/v1alpha1" -}}
{{- $childrenOf := dict
  "cronresources" $frozen
  "clustercronresources" $frozenAtAnyScope
  "scheduledenvironments" (append $updated (list $ours "environmentrevisions" "OnDelete"))
  "scheduledscalings" (prepend $jobs (list $ours "resourceoverrides" "InPlace"))
  "clusterscheduledscalings" (prepend $jobs (list $ours "scheduledscalings" "InPlace"))
  "maintenancewindows" list
  "resourceoverrides" list
-}}
{{- range $resource, $children := $childrenOf }}
{{- $isOverrides := eq $resource "resourceoverrides" }}
{{- if ternary $.Values.overrides.enabled (dig $resource true $.Values.controllers) $isOverrides }}
{{- $server := ternary "cronresource-overrides" "cronresource" $isOverrides }}
---
apiVersion: metacontroller.k8s.io/v1alpha1
kind: CompositeController
metadata:
  name: cronresource-{{ $resource }}
  annotations:
    cronresource.io/cluster-scoped-kinds: {{ join "," $clusterKinds | quote }}
spec:
  generateSelector: true
  resyncPeriodSeconds: {{ int $.Values.resyncPeriodSeconds }}
  parentResource: {apiVersion: {{ $ours }}, resource: {{ $resource }}}
  childResources:{{ if not $children }} []{{ end }}
  {{- range $children }}
  - apiVersion: {{ index . 0 | quote }}
    resource: {{ index . 1 | quote }}
    updateStrategy: {method: {{ index . 2 }}}
  {{- end }}
  hooks:
    {{- range concat (list "sync" "customize") (ternary (list "finalize") list $isOverrides) }}
    {{ . }}:
      version: v2
      webhook:
        {{- include "cronresource.webhook" (dict "root" $ "name" $server "path" .) | nindent 8 }}
    {{- end }}
{{- end }}
{{- end }}
