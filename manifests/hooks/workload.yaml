# Written by `npm run generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: cronresource
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cronresource
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: hooks
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cronresource
        app.kubernetes.io/component: hooks
    spec:
      serviceAccountName: cronresource
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: cronresource
            app.kubernetes.io/component: hooks
      containers:
      - name: hooks
        image: cronresource:0.3.0
        imagePullPolicy: IfNotPresent
        args:
        - serve
        - --host=0.0.0.0
        - --port=8080
        env:
        - name: CRONRESOURCE_SYSTEM_NAMESPACES
          value: cronresource-system,metacontroller
        - name: CRONRESOURCE_LOG_LEVEL
          value: info
        ports:
        - name: http
          containerPort: 8080
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          timeoutSeconds: 5
          failureThreshold: 6
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: 512Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
---
apiVersion: v1
kind: Service
metadata:
  name: cronresource
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
spec:
  selector:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
  ports:
  - name: http
    port: 8080
    targetPort: http
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cronresource
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: hooks
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cronresource
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: hooks
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: hooks
  policyTypes:
  - Ingress
  - Egress
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: metacontroller
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
    ports:
    - port: 8080
      protocol: TCP
