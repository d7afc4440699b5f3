# Untested: no Docker engine was at hand. docs/server.md lists what to put in .env.
x-workbench: &workbench
  build: .
  init: true
  restart: unless-stopped
  environment:
    WORKBENCH_URL: ${WORKBENCH_URL:?the address that people will type}
    WORKBENCH_PROXY: "*"  # the port below is open to this machine only
    WORKBENCH_SECRET_KEY: ${WORKBENCH_SECRET_KEY:?50 or more random characters}
    DATABASE_URL: postgres://workbench:${POSTGRES_PASSWORD:?random letters and digits}@database/workbench
    WORKBENCH_REDIS_URL: redis://queue:6379/0
  volumes:
    - data:/data  # on one host the containers share a folder; across hosts, set WORKBENCH_S3_* instead

services:
  web:
    <<: *workbench
    command: [start, --host, 0.0.0.0, --no-workers, --no-browser, --no-demo]
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      database: {condition: service_healthy}
      queue: {condition: service_started}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/')"]
      interval: 15s
      start_period: 5m

  worker:
    <<: *workbench
    command: [worker]
    depends_on:
      web: {condition: service_healthy}  # which has migrated the database

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: workbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, workbench]
      interval: 5s

  queue:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, ""]  # jobs live in the database, and a lost queue is filled again

volumes:
  data:
  database:
