# echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
# docker compose up -d && docker compose logs -f web
#
# Any PLAINER_ setting may go in .env too. See docs/operations.md.

x-plainer: &plainer
  build: .
  env_file: .env
  environment:
    PLAINER_DATABASE_URL: postgresql://plainer@database/plainer
    PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password in .env} # apart, so that it needs no escaping
  volumes:
    - data:/data
    - cache:/cache
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  stop_grace_period: 30s

services:
  web:
    <<: *plainer
    command: [plainer, serve, --no-worker, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"] # for a proxy on this machine, which adds HTTPS
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/readyz")
      interval: 15s
      timeout: 10s
      start_period: 30m # the first start downloads the base models

  worker:
    <<: *plainer
    command: [plainer, worker, --health-file, /tmp/worker-is-well]
    cpu_shares: 2 # writers come first, and niceness counts only inside one container
    depends_on:
      database: { condition: service_healthy }
    healthcheck:
      test: [CMD-SHELL, "find /tmp/worker-is-well -mmin -2 | grep -q ."]
      interval: 30s
      start_period: 2m

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: plainer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password in .env}
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that first makes the database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, plainer]
      interval: 5s
      start_period: 1m

volumes:
  cache:
  data:
  database:
