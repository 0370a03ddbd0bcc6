# What compose.yaml and compose.campus.yaml have in common.
services:
  gaitid:
    image: gaitid:local
    pull_policy: never
    build:
      context: ..
      dockerfile: docker/Dockerfile
    env_file:
      - path: gaitid.env
        required: false
    environment:
      GAITID_TRUSTED_PROXIES: "*" # the port is not published, so only the proxy reaches it
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    logging: {driver: local}

  proxy:
    image: caddy:2
    environment:
      SITE_NAME: ${SITE_NAME:?set SITE_NAME in docker/.env to the name or address that browsers and sensors use}
    ports: ["443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    restart: unless-stopped
    logging: {driver: local}
