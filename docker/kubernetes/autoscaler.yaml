# Adds replicas as their cores fill. It needs the cluster's metrics server.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: fitd
  labels: {app.kubernetes.io/name: fitd}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: fitd}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
