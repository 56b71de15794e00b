# Written by `npm run generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: cronresource-wake
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
automountServiceAccountToken: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: cronresource-wake
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: wake
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: cronresource
        app.kubernetes.io/component: wake
    spec:
      serviceAccountName: cronresource-wake
      automountServiceAccountToken: true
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
            app.kubernetes.io/component: wake
      containers:
      - name: wake
        image: cronresource:0.3.0
        imagePullPolicy: IfNotPresent
        args:
        - serve-wake
        - --host=0.0.0.0
        - --port=8080
        env:
        - name: CRONRESOURCE_LOG_LEVEL
          value: info
        - name: CRONRESOURCE_POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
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
  name: cronresource-wake
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
spec:
  selector:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
  ports:
  - name: http
    port: 8080
    targetPort: http
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cronresource-wake
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: wake
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cronresource-wake
  namespace: cronresource-system
  labels:
    app.kubernetes.io/name: cronresource
    app.kubernetes.io/component: wake
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: cronresource
      app.kubernetes.io/component: wake
  policyTypes:
  - Ingress
  ingress:
  - from:
    - namespaceSelector:
        matchLabels:
          kubernetes.io/metadata.name: monitoring
    ports:
    - port: 8080
      protocol: TCP
  - ports:
    - port: 20000
      endPort: 29999
      protocol: TCP
