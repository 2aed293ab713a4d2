# The whole arena: `docker compose up --build --wait`, with Compose 2.15 or later. See docs/running.md.
name: seabattle

x-container: &container
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment: &settings
    SEABATTLE_SECRETS_DIR: /secrets
    SEABATTLE_MANAGEMENT_URL: http://rabbitmq:15672
    SEABATTLE_PUBLIC_BROKER: ${SEABATTLE_PUBLIC_HOST:-127.0.0.1}:${SEABATTLE_AMQP_PORT:-5672}
  volumes:
    - secrets:/secrets:ro

x-seabattle: &seabattle
  <<: *container
  build:
    context: .
    dockerfile: infra/Dockerfile

x-service: &service
  <<: *seabattle
  restart: unless-stopped
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - |
        import http.client, sys
        service = http.client.HTTPConnection("127.0.0.1", 8000, timeout=4)
        service.request("GET", "/readyz")
        answer = service.getresponse()
        print(answer.read().decode())
        sys.exit(answer.status != 200)
    interval: 5s
    timeout: 5s
    start_period: 60s

services:
  secrets:
    <<: *seabattle
    command:
      - sh
      - -c
      - >-
        python -m seabattle_stack.compose_secrets /secrets && umask 077
        && seabattle organiser token --worker > /worker/seabattle_worker_token
    volumes:
      - secrets:/secrets
      - worker-secrets:/worker

  postgres:
    image: postgres:18
    command: [postgres, --max_connections=200]
    restart: unless-stopped
    depends_on:
      secrets: {condition: service_completed_successfully}
    environment:
      POSTGRES_USER: seabattle
      POSTGRES_PASSWORD_FILE: /secrets/postgres_password
    shm_size: 256mb
    volumes:
      - secrets:/secrets:ro
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, because the temporary server of the first start answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=seabattle]
      interval: 5s
      timeout: 5s
      start_period: 60s

  rabbitmq:
    image: rabbitmq:4.2-management
    hostname: rabbitmq # The data is filed under the host's name.
    user: rabbitmq
    group_add: ["10001"] # To read its configuration.
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      secrets: {condition: service_completed_successfully}
    environment:
      RABBITMQ_CONFIG_FILE: /secrets/rabbitmq.conf
    ports:
      - ${SEABATTLE_LISTEN:-127.0.0.1}:${SEABATTLE_AMQP_PORT:-5672}:5672
    volumes:
      - secrets:/secrets:ro
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      # A booting node opens this port last. rabbitmq-diagnostics would boot Erlang for every check.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]
      interval: 5s
      timeout: 5s
      start_period: 120s

  migrate:
    <<: *seabattle
    command: [seabattle, db, upgrade, --wait]
    depends_on:
      postgres: {condition: service_healthy}
      rabbitmq: {condition: service_healthy}

  referee:
    <<: *service
    command: [seabattle, serve, referee, --host, 0.0.0.0, --port, "8000"]

  director:
    <<: *service
    command: [seabattle, serve, director, --host, 0.0.0.0, --port, "8000"]

  # It runs strangers' code, so it has only its own token, and reaches only the gateway.
  worker:
    <<: *service
    build:
      context: .
      dockerfile: infra/Dockerfile
      target: worker
    command: [seabattle, serve, worker, --port, "8000"]
    depends_on:
      query: {condition: service_started}
    environment:
      SEABATTLE_SECRETS_DIR: /worker
      SEABATTLE_API_URL: http://query:8000
    # Docker's own profiles refuse the namespaces and the /proc that a sandbox is made of.
    # Ubuntu 24.04 also needs the profile in infra/apparmor, which applies to this container's bwrap too.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    read_only: true
    tmpfs: [/tmp]
    networks: [workers]
    volumes:
      - worker-secrets:/worker:ro
      - builds:/home/seabattle/.seabattle

  # The query service and the gateway, on one port.
  query:
    <<: *service
    command: [seabattle, serve, web, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *settings
      SEABATTLE_GUESTS: ${SEABATTLE_GUESTS:-on}
      SEABATTLE_METRICS: ${SEABATTLE_METRICS:-on}
      SEABATTLE_HAND_IN_RULES: ${SEABATTLE_HAND_IN_RULES:-}
      SEABATTLE_SANDBOX_MEMORY_MB: ${SEABATTLE_SANDBOX_MEMORY_MB:-}
      SEABATTLE_SANDBOX_PROCESSES: ${SEABATTLE_SANDBOX_PROCESSES:-}
      SEABATTLE_SANDBOX_SCRATCH_MB: ${SEABATTLE_SANDBOX_SCRATCH_MB:-}
      SEABATTLE_SANDBOX_BUILD_SECONDS: ${SEABATTLE_SANDBOX_BUILD_SECONDS:-}
      SEABATTLE_SANDBOX_BUILT_INS: ${SEABATTLE_SANDBOX_BUILT_INS:-}
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
    networks: [default, workers]
    ports:
      - ${SEABATTLE_LISTEN:-127.0.0.1}:${SEABATTLE_API_PORT:-8000}:8000

  # Not started by `up`: `docker compose run --rm cli match random hunter`.
  cli:
    <<: *container
    # `up --build` builds only what it starts, so an image of its own would go stale.
    image: ${COMPOSE_PROJECT_NAME:-seabattle}-migrate
    pull_policy: never
    profiles: [cli]
    entrypoint: [seabattle]
    command: [--help]
    working_dir: /files
    environment:
      <<: *settings
      SEABATTLE_API_URL: http://query:8000
      SEABATTLE_PUBLIC_URL: ${SEABATTLE_PUBLIC_URL:-http://${SEABATTLE_PUBLIC_HOST:-127.0.0.1}:${SEABATTLE_API_PORT:-8000}}
    volumes:
      - secrets:/secrets:ro
      - home:/home/seabattle/.seabattle
      - ${SEABATTLE_FILES:-.}:/files:ro

networks:
  workers: {internal: true}

volumes:
  builds:
  home:
  postgres:
  rabbitmq:
  secrets:
  worker-secrets:
