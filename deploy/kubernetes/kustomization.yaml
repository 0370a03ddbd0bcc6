# PostgreSQL is not included: use the site's own. docs/operations.md says which secrets to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: gaitid
resources: [gaitid.yaml, nats.yaml, ingress.yaml]
images:
  - name: gaitid
    newName: registry.example.org/gaitid # where you pushed the image
    newTag: 0.1.0
configMapGenerator:
  - name: gaitid-settings
    literals:
      - GAITID_NATS_URL=nats://gaitid-nats:4222
      - GAITID_KEY_FILE=/key/gaitid.key
      - GAITID_TRUSTED_PROXIES=10.0.0.0/8 # narrow this to the ingress controller's addresses
      - GAITID_TIME_ZONE=UTC
