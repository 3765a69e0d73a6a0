# Replicas of fitd behind HAProxy, at http://localhost:8080/. From this folder: docker compose up --build --wait

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "3"}

services:
  fitd:
    <<: *confined
    image: fitd:0.2.0
    build:
      context: ..
      dockerfile: docker/Dockerfile
    environment:
      # A replica that is told to stop finishes even the longest request first.
      FITD_TIMEOUT: "300"
      FITD_DRAIN_TIMEOUT: "305"
    stop_grace_period: 315s
    deploy:
      replicas: 3
      resources:
        # Each replica takes its thread count and its memory budget from these.
        limits:
          cpus: "${REPLICA_CPUS:-2}"
          memory: "${REPLICA_MEMORY:-4G}"

  balancer:
    <<: *confined
    image: docker.io/library/haproxy:2.8
    environment:
      BALANCER_CLIENT_REQUESTS: "${BALANCER_CLIENT_REQUESTS:-64}"
      BALANCER_CLIENT_CONNECTIONS: "${BALANCER_CLIENT_CONNECTIONS:-512}"
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      # Loopback, since there is neither a token nor TLS until you add them.
      - "${PUBLISH:-127.0.0.1:8080}:8080"
    stop_grace_period: 315s
    depends_on:
      fitd: {condition: service_healthy}
