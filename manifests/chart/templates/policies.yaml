{{- if .Values.admissionPolicies.enabled -}}
{{- $facts := .Files.Get "files/facts.yaml" | fromYaml -}}
{{- $templateNamespaces := prepend .Values.admissionPolicies.clusterTemplateNamespaces .Release.Namespace -}}
{{- /* Those for overrides are there even without their controller, which would act on whatever was stored before it. */ -}}
{{- range $verb, $source := dict "create" "cronresource.childKinds" "delete" "cronresource.childKinds" "patch" "cronresource.targetKinds" }}
{{- $subject := get $facts.policySubjects $verb }}
{{- $enabled := list }}
{{- $rights := list }}
{{- range $kind := include $source $ | fromJsonArray }}
  {{- $enabled = append $enabled $kind.key }}
  {{- range prepend (ternary list $kind.grants (eq $verb "delete")) (dict "verb" $verb "resource" $kind.plural) }}
    {{- $rights = append $rights (merge (dict "kind" $kind) .) }}
  {{- end }}
{{- end }}
{{- range $index, $share := chunk (int $facts.rightsPerPolicy) $rights | default (list list) }}
{{- $name := printf "cronresource-%s-%d" $verb (add1 $index) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
spec:
  failurePolicy: Fail
  {{- pick $subject "matchConstraints" "matchConditions" | toYaml | nindent 2 }}
  variables:
  - name: enabled
    expression: {{ toJson $enabled | quote }}
  - name: clusterTemplateNamespaces
    expression: {{ toJson $templateNamespaces | quote }}
  - name: explanation
    expression: {{ printf "; %s" $subject.explanation | quote | quote }}
  {{- toYaml $subject.variables | nindent 2 }}
  validations:
  {{- if and (eq $index 0) $subject.validations }}
  {{- toYaml $subject.validations | nindent 2 }}
  {{- end }}
  {{- range $share }}
  {{- $anyKind := ternary "variables.anyKind" "(variables.anyKind && variables.home == '')" .kind.namespaced }}
  {{- $home := ternary "variables.home" "''" .kind.namespaced }}
  - expression: >-
      !({{ $anyKind }} || '{{ .kind.key }}' in variables.named || '{{ .kind.key }}' in variables.implied) ||
      authorizer.group('{{ .kind.group }}').resource('{{ .resource }}').namespace({{ $home }}).check('{{ .verb }}').allowed()
    messageExpression: >-
      'you lack the right to {{ .verb }} {{ .resource }}{{ with .kind.group }}.{{ . }}{{ end }} ' +
      ({{ $home }} == '' ? 'across the cluster' : 'in ' + {{ $home }}) + variables.explanation
    reason: Forbidden
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
{{- range $facts.fixedPolicies }}
---
{{ toYaml . }}
{{- end }}
{{- end }}
