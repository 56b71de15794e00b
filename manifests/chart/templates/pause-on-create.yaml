{{- /* Where the cluster has MutatingAdmissionPolicies, an object that is created behind a closed gate is paused, and not refused. */ -}}
{{- if and .Values.overrides.enabled .Values.admissionPolicies.enabled }}
{{- if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/MutatingAdmissionPolicy" }}
{{ .Files.Get "files/pause-on-create/v1.yaml" }}
{{- else if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1beta1/MutatingAdmissionPolicy" }}
{{ .Files.Get "files/pause-on-create/v1beta1.yaml" }}
{{- end }}
{{- end }}
