# The headless `firedrill` with its web inspector. docs/containers.md says how to run it.

FROM node:22-bookworm-slim AS inspector
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build --workspace inspector-ui

FROM rust:1.95-slim-bookworm AS executable
WORKDIR /source
COPY . .
COPY --from=inspector /source/inspector-ui/dist inspector-ui/dist
RUN cargo install --locked --no-default-features --path . --root /opt/firedrill && strip /opt/firedrill/bin/firedrill

FROM debian:bookworm-slim
# The roots go into the bundle that an agent trusts, beside the session's authority.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/*
# A new volume at /interception takes that folder's mode, which lets the container run as any user.
RUN useradd --uid 10001 --create-home firedrill \
    && install --directory --owner firedrill /project \
    && install --directory --mode 1777 /interception
COPY --from=executable /opt/firedrill/bin/firedrill /usr/local/bin/
COPY LICENSE /usr/share/doc/firedrill-desktop/copyright

USER 10001
WORKDIR /project
# The demo, until you mount a project of your own here.
RUN firedrill init --template support-desk

# HTTP, MCP, the command line, the proxy and the inspector.
EXPOSE 7400 7401 7402 7403 7404
# Unlike /health, this waits for the proxy and its files too.
HEALTHCHECK --interval=5s --start-period=30s CMD ["firedrill", "world", "tools"]
ENTRYPOINT ["firedrill"]
CMD ["--help"]
