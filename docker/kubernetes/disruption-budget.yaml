# Draining nodes takes away one replica at a time.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: fitd
  labels: {app.kubernetes.io/name: fitd}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: fitd}
