# The image of fitd. From the project's root: docker build -f docker/Dockerfile -t fitd:0.2.0 .

ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /fitd
# The packages come before the sources, so that a change to the code does not install them again.
COPY Makefile ./
COPY mk mk
COPY scripts scripts
RUN scripts/need-packages make && make build-packages
COPY . .
RUN make -j"$(nproc)" && strip build/fitd && make -s runtime-packages > build/packages

FROM ${BASE}
# MIT is the licence of Chart.js, which the binary embeds for its web page.
LABEL org.opencontainers.image.title="fitd" \
      org.opencontainers.image.description="Gaussian mixtures and relevance vector machines over HTTP" \
      org.opencontainers.image.licenses="GPL-3.0-or-later AND MIT"
COPY --from=build /fitd/build/packages /fitd/LICENSE /usr/share/doc/fitd/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive xargs -a /usr/share/doc/fitd/packages apt-get install -y -qq --no-install-recommends \
    && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY --from=build /fitd/build/fitd /usr/local/bin/fitd

# A number, because Kubernetes cannot tell from a name that the user is not root.
USER 10001:10001
ENV FITD_HOST=0.0.0.0 FITD_PORT=8080
EXPOSE 8080
# Bash opens the socket itself, which spares the image an HTTP client.
HEALTHCHECK --interval=5s --timeout=5s --retries=3 CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/$FITD_PORT && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && head -n 1 <&3 | grep -q ' 200 '"]
ENTRYPOINT ["fitd"]
