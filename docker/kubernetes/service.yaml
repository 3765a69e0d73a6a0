# The replicas' address inside the cluster: http://fitd:8080/.
apiVersion: v1
kind: Service
metadata:
  name: fitd
  labels: {app.kubernetes.io/name: fitd}
spec:
  selector: {app.kubernetes.io/name: fitd}
  ports:
    - {name: http, port: 8080, targetPort: http, appProtocol: http}
