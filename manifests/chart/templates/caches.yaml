{{- /* These have Metacontroller watch the related kinds from its start. They have no parent and no hook. */ -}}
{{- $watcher := (.Files.Get "files/facts.yaml" | fromYaml).watcher -}}
{{- $related := deepCopy $watcher -}}
{{- with include "cronresource.leftOutKinds" . }}
  {{- $_ := set $related.metadata "annotations" (dict "cronresource.io/left-out-kinds" .) }}
{{- end -}}
{{ toYaml $related }}
{{- if .Values.overrides.enabled }}
{{- $targets := list }}
{{- range include "cronresource.targetKinds" . | fromJsonArray }}
  {{- $targets = append $targets (dict "apiVersion" .apiVersion "resource" .plural) }}
{{- end }}
{{- $_ := set $watcher.metadata "name" "cronresource-overrides-related" }}
{{- $_ := set $watcher.spec "childResources" $targets }}
---
{{ toYaml $watcher }}
{{- end }}
