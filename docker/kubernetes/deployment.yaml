# The replicas. Their count is the autoscaler's, so that applying this file again does not reset it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: fitd
  labels: {app.kubernetes.io/name: fitd}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: fitd}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  template:
    metadata:
      labels: {app.kubernetes.io/name: fitd}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      # Otherwise the Service named fitd would put tcp://... in place of the image's FITD_PORT.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # The pause before the stop, the drain, and some seconds to spare.
      terminationGracePeriodSeconds: 320
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: fitd}
      containers:
        - name: fitd
          image: fitd
          ports:
            - {name: http, containerPort: 8080}
          env:
            # A replica that is told to stop finishes even the longest request first.
            - {name: FITD_TIMEOUT, value: "300"}
            - {name: FITD_DRAIN_TIMEOUT, value: "305"}
          # fitd takes its thread count and its memory budget from the limits, and may use all of both.
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {cpu: "2", memory: 4Gi}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 3
          lifecycle:
            # Nodes and ingresses can take longer to drop a pod than the two seconds for which fitd goes on serving.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
