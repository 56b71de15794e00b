{{- /* It writes the state of each opt-out. */ -}}
apiVersion: metacontroller.k8s.io/v1alpha1
kind: DecoratorController
metadata:
  name: cronresource-scheduleoptouts
spec:
  resyncPeriodSeconds: {{ int .Values.resyncPeriodSeconds }}
  resources:
  - {apiVersion: cronresource.io/v1alpha1, resource: scheduleoptouts}
  hooks:
    {{- range $hook, $path := dict "sync" "decorate" "customize" "decorate/customize" }}
    {{ $hook }}:
      version: v2
      webhook:
        {{- include "cronresource.webhook" (dict "root" $ "name" "cronresource" "path" $path) | nindent 8 }}
    {{- end }}
