{{/* How Metacontroller calls a route of a server. Takes {root, name, path}. */}}
{{- define "cronresource.webhook" -}}
{{- $namespace := .root.Release.Namespace -}}
{{- with .root.Values.tlsSecret -}}
url: https://{{ $.name }}.{{ $namespace }}.svc:8443/{{ $.path }}
caBundle:
  secretRef: {name: {{ quote . }}, namespace: {{ quote $namespace }}, key: ca.crt}
{{- else -}}
url: http://{{ .name }}.{{ $namespace }}.svc:8080/{{ .path }}
{{- end }}
timeout: 20s
{{- with .root.Values.tokenSecret }}
authorization:
  secretRef: {name: {{ quote . }}, namespace: {{ quote $namespace }}, key: token}
{{- end }}
{{- end -}}
