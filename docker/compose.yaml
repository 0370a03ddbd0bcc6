# One box: the service on SQLite, behind a TLS proxy.
name: gaitid

services:
  gaitid:
    extends: {file: parts.yaml, service: gaitid}

  proxy:
    extends: {file: parts.yaml, service: proxy}
    environment:
      REPLICAS: gaitid:8000

volumes:
  data:
  certificates:
