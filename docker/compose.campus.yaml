# Two replicas on PostgreSQL and NATS, behind a TLS proxy. They share the volume with the key and ledger.
name: gaitid

x-replica: &replica
  extends: {file: parts.yaml, service: gaitid}
  environment:
    GAITID_DATABASE_URL: postgresql://gaitid@postgres/gaitid
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in docker/.env}
    GAITID_NATS_URL: nats://nats:4222
  depends_on:
    postgres: {condition: service_healthy}
    nats: {condition: service_started}

services:
  gaitid: *replica

  gaitid-2:
    <<: *replica
    image: gaitid:local-2 # two builds cannot write one tag at once; the layers are shared

  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: gaitid
      POSTGRES_PASSWORD: *password
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, gaitid]
      interval: 3s
      start_period: 1m
    restart: unless-stopped
    logging: {driver: local}

  nats:
    image: nats:2
    restart: unless-stopped
    logging: {driver: local}

  proxy:
    extends: {file: parts.yaml, service: proxy}
    environment:
      REPLICAS: gaitid:8000 gaitid-2:8000

volumes:
  data:
  postgres:
  certificates:
