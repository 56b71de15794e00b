{{/*
Takes and gives the same as "cronresource.kinds", without the kinds that the cluster does not serve. Metacontroller would
not start a controller that lists such a kind.

Helm knows the cluster's kinds only if it has a cluster, or if a tool such as Argo CD passes them. Otherwise it does not even
have v1/Namespace, and every kind stays. Built-in kinds always stay, because Argo CD can be set to pass only some of them.
*/}}
{{- define "cronresource.servedKinds" -}}
{{- $served := (first .).Capabilities.APIVersions -}}
{{- $known := ((first .).Files.Get "files/facts.yaml" | fromYaml).knownKinds -}}
{{- $kinds := list -}}
{{- range include "cronresource.kinds" . | fromJsonArray -}}
  {{- $isBuiltIn := and (eq (dig .kind "apiVersion" "" $known) .apiVersion) (regexMatch "^[^.]*$|[.]k8s[.]io$" .group) -}}
  {{- if or $isBuiltIn (not ($served.Has "v1/Namespace")) ($served.Has (printf "%s/%s" .apiVersion .kind)) -}}
    {{- $kinds = append $kinds . -}}
  {{- end -}}
{{- end -}}
{{- toJson $kinds -}}
{{- end -}}

{{/* The kinds that the values ask for and the cluster does not serve, separated by commas. */}}
{{- define "cronresource.leftOutKinds" -}}
{{- $keys := list -}}
{{- range $section := list .Values .Values.overrides -}}
  {{- $served := include "cronresource.servedKinds" (list $ $section) | fromJsonArray -}}
  {{- range include "cronresource.kinds" (list $ $section) | fromJsonArray -}}
    {{- if not (has . $served) }}{{ $keys = append $keys .key }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- uniq $keys | join "," -}}
{{- end -}}
