# Every service of mirwatch, with what it needs. Copy .env.example to .env and fill it in first.
# docs/deployment.md has the rest.

x-settings: &settings
  MIRWATCH_DATABASE_URL: postgresql://mirwatch:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/mirwatch
  MIRWATCH_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  MIRWATCH_TOKEN: ${MIRWATCH_TOKEN:?set it in .env}
  MIRWATCH_HOST: 0.0.0.0
  MIRWATCH_PORT: "8420"
  MIRWATCH_METRICS_HOST: 0.0.0.0
  MIRWATCH_METRICS_PORT: "9100"
  MIRWATCH_LOG_FORMAT: ${MIRWATCH_LOG_FORMAT:-json}
  # These come from .env, and keep their defaults if it has none.
  MIRWATCH_ALLOWED_HOSTS:
  MIRWATCH_DIGEST_HOUR:
  MIRWATCH_EUTILS_URL:
  MIRWATCH_EVENT_EXPIRY_DAYS:
  MIRWATCH_JOB_EXPIRY_SECONDS:
  MIRWATCH_JOB_SECONDS:
  MIRWATCH_LOG_LEVEL:
  MIRWATCH_MAIL_FROM:
  MIRWATCH_MAX_QUEUED_JOBS:
  MIRWATCH_MAX_UPLOAD_BYTES:
  MIRWATCH_POLL:
  MIRWATCH_POLL_SECONDS:
  MIRWATCH_PRIVATE:
  MIRWATCH_PUBLIC_URL:
  MIRWATCH_PUBMED_QUERY:
  MIRWATCH_SMTP_HOST:
  MIRWATCH_SMTP_PASSWORD:
  MIRWATCH_SMTP_PORT:
  MIRWATCH_SMTP_SECURITY:
  MIRWATCH_SMTP_USER:
  MIRWATCH_SPECIES:
  MIRWATCH_WEBHOOK_ALLOW:
  MIRWATCH_WEB_WORKERS:
  NCBI_API_KEY:
  NCBI_EMAIL:

x-common: &common
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

x-timing: &timing
  interval: 10s
  timeout: 5s
  retries: 6
  start_period: 30s

# A container's data folder is only a cache, so it needs no volume, and copies share nothing.
x-mirwatch: &mirwatch
  <<: *common
  image: mirwatch:local
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: *settings
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    <<: *timing
    test:
      - CMD
      - python
      - -c
      - import urllib.request; urllib.request.urlopen("http://127.0.0.1:9100/metrics")

services:
  postgres:
    <<: *common
    image: postgres:17
    command: [postgres, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: mirwatch
      POSTGRES_DB: mirwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *timing
      # By TCP: while the image sets a database up, a passing server answers on the socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, mirwatch, -d, mirwatch]

  # It holds only wake-up calls, so it saves nothing.
  redis:
    <<: *common
    image: redis:8.2-alpine
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *timing
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  migrate:
    <<: *mirwatch
    build: {context: ., dockerfile: infra/Dockerfile}
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  ingest:
    <<: *mirwatch
    command: [worker, ingest]

  tagging:
    <<: *mirwatch
    command: [worker, tagging]

  modeling:
    <<: *mirwatch
    command: [worker, modeling]

  query:
    <<: *mirwatch
    command: [worker, query]

  alerts:
    <<: *mirwatch
    command: [worker, alerts]

  scheduler:
    <<: *mirwatch
    command: [scheduler]

  web:
    <<: *mirwatch
    command: [serve]
    ports: ["127.0.0.1:8420:8420"]
    healthcheck:
      <<: *timing
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8420/healthz")

  prometheus:
    <<: *common
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./infra/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:9090/-/healthy"]

  grafana:
    <<: *common
    image: grafana/grafana:12.4.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./infra/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./infra/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      <<: *timing
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:3000/api/health"]

volumes:
  postgres:
  prometheus:
  grafana:
