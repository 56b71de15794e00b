{{- $env := list
  (list "CRONRESOURCE_DEFAULT_SCHEDULE_WINDOW" .Values.defaultScheduleWindow)
  (list "CRONRESOURCE_CURL_IMAGE" .Values.curlImage)
  (list "CRONRESOURCE_SYSTEM_NAMESPACES" (printf "%s,%s" .Release.Namespace .Values.networkPolicy.metacontrollerNamespace))
  (list "CRONRESOURCE_EVENTS" (ternary "" "off" (dig "events" true .Values.AsMap)))
  (list "CRONRESOURCE_LOG_LEVEL" .Values.logLevel)
  (list "CRONRESOURCE_WAKE_SERVER" (ternary "on" "" (dig "wake" "enabled" false .Values.AsMap)))
-}}
{{ include "cronresource.workload" (dict "root" . "name" "cronresource" "component" "hooks" "command" "serve" "hasCredentials" false "env" $env) }}
