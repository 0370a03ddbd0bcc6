# A StatefulSet, because each replica keeps a copy of the erasure ledger on a volume of its own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: gaitid
spec:
  serviceName: gaitid
  replicas: 2
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: gaitid}
  template:
    metadata:
      labels: {app: gaitid}
    spec:
      enableServiceLinks: false # these would set GAITID_PORT to an address
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: gaitid}
      containers:
        - name: gaitid
          image: gaitid
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: GAITID_DATA_DIR, value: /data/site} # a private folder, which the volume's root is not
          envFrom:
            - configMapRef: {name: gaitid-settings}
            - secretRef: {name: gaitid-database}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 3
            failureThreshold: 100 # long enough to compile the kernels or migrate
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 7
          livenessProbe: # a restart would not mend a database, so this is not /readyz
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop: # until the ingress has stopped sending new connections
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2", memory: 3Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: key, mountPath: /key, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: key
          secret: {secretName: gaitid-key, defaultMode: 288} # 0440
        - name: scratch
          emptyDir: {sizeLimit: 2Gi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: gaitid
spec:
  selector: {app: gaitid}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gaitid
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: gaitid}
