# A world, and an unchanged agent that refunds a charge in it. See docs/containers.md.
#
#   export FIREDRILL_TOKEN=$(openssl rand -hex 16)
#   docker compose up --build

services:
  world:
    build: ../..
    command:
      - serve
      - --actor=agent
      - --listen=0.0.0.0
      - --allow-host=world
      - --token-file=/run/secrets/token
      - --port=7400
      - --mcp-port=7401
      - --cli-port=7402
      - --proxy-port=7403
      - --proxy-dir=/interception
      - --web
      - --web-port=7404
    secrets: [token]
    volumes: ["interception:/interception"]
    networks: [inside, outside]
    # The inspector, for this machine alone. Its link is in the world's log.
    ports: ["127.0.0.1:7404:7404"]

  agent:
    build: agent
    command: [sh, -c, ". /interception/env.sh && exec python agent.py"]
    environment:
      FIREDRILL_TOKEN: &token ${FIREDRILL_TOKEN:?set it to 16 or more random letters and digits}
      # Only for an agent that speaks to the world itself, and not through a vendor's client.
      FIREDRILL_HTTP_URL: http://world:7400
      FIREDRILL_HTTP_TOKEN: *token
      FIREDRILL_MCP_URL: http://world:7401/mcp
      FIREDRILL_MCP_TOKEN: *token
      FIREDRILL_CLI_URL: http://world:7402
      FIREDRILL_CLI_TOKEN: *token
    volumes: ["interception:/interception:ro"]
    networks: [inside]
    depends_on:
      world: { condition: service_healthy }

networks:
  # It has no route out, so the agent reaches other hosts, such as its model's, only through the world's proxy.
  inside: { internal: true }
  outside: {}

secrets:
  token: { environment: FIREDRILL_TOKEN }

volumes:
  interception: {}
