# One server is enough: it stores nothing, and while it is away only live views of other replicas pause.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gaitid-nats
spec:
  replicas: 1
  strategy: {type: Recreate} # two unlinked servers would split the replicas
  selector:
    matchLabels: {app: gaitid-nats}
  template:
    metadata:
      labels: {app: gaitid-nats}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: nats
          image: nats:2
          args: [--http_port, "8222"]
          ports:
            - {name: client, containerPort: 4222}
            - {name: monitor, containerPort: 8222}
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
          livenessProbe:
            httpGet: {path: /healthz, port: monitor}
          resources:
            requests: {cpu: 100m, memory: 64Mi}
            limits: {cpu: "1", memory: 256Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: gaitid-nats
spec:
  selector: {app: gaitid-nats}
  ports:
    - {name: client, port: 4222, targetPort: client}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gaitid-nats
spec:
  podSelector:
    matchLabels: {app: gaitid-nats}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: gaitid}
      ports:
        - {port: client}
