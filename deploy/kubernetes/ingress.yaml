# The controller must pass websockets and uploads of 128 MiB, and should not log addresses: searches hold names.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gaitid
spec:
  tls:
    - hosts: [gaitid.example.org]
      secretName: gaitid-tls
  rules:
    - host: gaitid.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: gaitid
                port: {name: http}
