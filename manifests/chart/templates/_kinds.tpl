{{/*
Takes (list ROOT SECTION), where SECTION has `kinds` and `extraKinds`. Gives a JSON list of
{apiVersion, kind, plural, namespaced, group, key, grants}, without repeats.
*/}}
{{- define "cronresource.kinds" -}}
{{- $facts := (first .).Files.Get "files/facts.yaml" | fromYaml -}}
{{- $section := index . 1 -}}
{{- $kinds := list -}}
{{- $seen := dict -}}
{{- range $item := concat $section.kinds $section.extraKinds (ternary $facts.appKinds list (eq (toString $section.appKinds) "true")) -}}
  {{- $kind := dict -}}
  {{- if kindIs "string" $item -}}
    {{- if not (hasKey $facts.knownKinds $item) -}}
      {{- fail (printf "%q is not a well-known kind (%s); give its apiVersion, kind, plural and scope" $item (keys $facts.knownKinds | sortAlpha | join ", ")) -}}
    {{- end -}}
    {{- $kind = get $facts.knownKinds $item | deepCopy -}}
  {{- else -}}
    {{- $kind = set (pick $item "apiVersion" "kind" "plural") "namespaced" (ne ($item.scope | default "Namespaced") "Cluster") -}}
  {{- end -}}
  {{- $group := regexReplaceAll "/?[^/]*$" $kind.apiVersion "" -}}
  {{- if has $group $facts.forbiddenGroups -}}
    {{- fail (printf "%s cannot be enabled: what it creates would escape the check of its author's rights" $kind.kind) -}}
  {{- end -}}
  {{- $grants := ternary (get $facts.grantRights $kind.plural | default list) list (eq $group "rbac.authorization.k8s.io") -}}
  {{- $_ := set (set (set $kind "group" $group) "key" (printf "%s.%s" $kind.kind $kind.apiVersion)) "grants" $grants -}}
  {{- $identity := printf "%s.%s" $kind.kind $group -}}
  {{- if not (hasKey $seen $identity) -}}
    {{- $_ := set $seen $identity $kind -}}
    {{- $kinds = append $kinds $kind -}}
  {{- else if not (deepEqual (get $seen $identity) $kind) -}}
    {{- fail (printf "%s is enabled twice, with different versions, plurals or scopes" $kind.kind) -}}
  {{- end -}}
{{- end -}}
{{- toJson $kinds -}}
{{- end -}}

{{- define "cronresource.childKinds" -}}
{{- include "cronresource.servedKinds" (list . .Values) -}}
{{- end -}}

{{- define "cronresource.targetKinds" -}}
{{- include "cronresource.servedKinds" (list . .Values.overrides) -}}
{{- end -}}
