{{- range $name, $choice := dict "service-monitor" .Values.serviceMonitor "prometheus-rule" .Values.prometheusRule }}
{{- if $choice.enabled }}
{{- $object := $.Files.Get (printf "files/%s.yaml" $name) | fromYaml }}
{{- $_ := merge $object.metadata (dict "namespace" $.Release.Namespace "labels" $choice.labels) }}
---
{{ toYaml $object }}
{{- end }}
{{- end }}
