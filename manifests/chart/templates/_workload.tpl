{{- define "cronresource.labels" -}}
app.kubernetes.io/name: cronresource
app.kubernetes.io/component: {{ .component }}
{{- end -}}

{{- define "cronresource.metadata" -}}
metadata:
  name: {{ .name }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels:
    {{- include "cronresource.labels" . | nindent 4 }}
{{- end -}}

{{/* A server's Deployment, and what stands around it. Takes {root, name, component, command, hasCredentials, env}, and for the wake server `visitors`, a NetworkPolicy rule. */}}
{{- define "cronresource.workload" -}}
{{- $values := .root.Values -}}
{{- $image := $values.image -}}
{{- $secrets := dict -}}
{{- $callers := list $values.networkPolicy.monitoringNamespace -}}
{{- if not .visitors -}}
  {{- $callers = prepend $callers $values.networkPolicy.metacontrollerNamespace -}}
  {{- with $values.tlsSecret }}{{ $_ := set $secrets "tls" . }}{{ end -}}
  {{- with $values.tokenSecret }}{{ $_ := set $secrets "token" . }}{{ end -}}
{{- end -}}
apiVersion: v1
kind: ServiceAccount
{{ include "cronresource.metadata" . }}
automountServiceAccountToken: {{ .hasCredentials }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "cronresource.metadata" . }}
spec:
  replicas: {{ int $values.replicas }}
  selector:
    matchLabels:
      {{- include "cronresource.labels" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels:
        {{- merge (include "cronresource.labels" . | fromYaml) $values.podLabels | toYaml | nindent 8 }}
      {{- with $values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ .name }}
      automountServiceAccountToken: {{ .hasCredentials }}
      {{- /* The Service `cronresource` would set CRONRESOURCE_PORT to "tcp://…", which the server reads as its --port. */}}
      enableServiceLinks: false
      securityContext: {{ toJson $values.podSecurityContext }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with index $values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            {{- include "cronresource.labels" . | nindent 12 }}
      {{- with $secrets }}
      volumes:
      {{- range $name, $secret := . }}
      - {name: {{ $name }}, secret: {secretName: {{ quote $secret }}}}
      {{- end }}
      {{- end }}
      containers:
      - name: {{ .component }}
        {{- if $image.digest }}
        image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
        {{- else }}
        image: {{ printf "%s:%s" $image.repository ($image.tag | default .root.Chart.AppVersion) | quote }}
        {{- end }}
        imagePullPolicy: {{ $image.pullPolicy }}
        args:
        - {{ .command }}
        - --host=0.0.0.0
        - --port=8080
        {{- if $secrets.tls }}
        - --tls-cert-file=/etc/cronresource/tls/tls.crt
        - --tls-key-file=/etc/cronresource/tls/tls.key
        {{- end }}
        {{- if $secrets.token }}
        - --token-file=/etc/cronresource/token/token
        - --previous-token-file=/etc/cronresource/token/previous-token
        {{- end }}
        env:
        {{- range .env }}
        {{- if last . }}
        - name: {{ first . }}
          value: {{ last . | quote }}
        {{- end }}
        {{- end }}
        {{- if .visitors }}
        - {name: CRONRESOURCE_POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        {{- end }}
        ports:
        - {name: http, containerPort: 8080}
        {{- if $secrets.tls }}
        - {name: https, containerPort: 8443}
        {{- end }}
        {{- with $secrets }}
        volumeMounts:
        {{- range $name, $_ := . }}
        - {name: {{ $name }}, mountPath: /etc/cronresource/{{ $name }}, readOnly: true}
        {{- end }}
        {{- end }}
        readinessProbe:
          httpGet: {path: /readyz, port: http}
          periodSeconds: 5
          timeoutSeconds: 5
        livenessProbe:
          httpGet: {path: /healthz, port: http}
          timeoutSeconds: 5
          failureThreshold: 6
        lifecycle:
          preStop:
            sleep: {seconds: 5}
        resources: {{ toJson $values.resources }}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
{{ include "cronresource.metadata" . }}
spec:
  selector:
    {{- include "cronresource.labels" . | nindent 4 }}
  ports:
  - {name: http, port: 8080, targetPort: http}
  {{- if $secrets.tls }}
  - {name: https, port: 8443, targetPort: https}
  {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "cronresource.metadata" . }}
spec:
  selector:
    matchLabels:
      {{- include "cronresource.labels" . | nindent 6 }}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
{{- if $values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "cronresource.metadata" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "cronresource.labels" . | nindent 6 }}
  policyTypes: [Ingress{{ if not .hasCredentials }}, Egress{{ end }}]
  ingress:
  - from:
    {{- range $callers }}
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: {{ quote . }}
    {{- end }}
    ports:
    - {port: 8080, protocol: TCP}
  {{- with .visitors }}
  - {{ toJson . }}
  {{- end }}
  {{- if $secrets.tls }}
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: {{ quote $values.networkPolicy.metacontrollerNamespace }}
    ports:
    - {port: 8443, protocol: TCP}
  {{- end }}
{{- end }}
{{- end -}}
