# yaml-language-server: $schema=__SCHEMAS__/tool.schema.json
schemaVersion: 1
module: ./behavior.ts
ui: { root: app }
manifest:
  schemaVersion: 1
  id: "__ID__"
  title: "__NAME__"
  version: 0.1.0
  engine: ">=0.1.0 <0.2.0"
  capabilities: [state.read, state.write]

  state:
    - namespace: items
      indexes: [[done]]
      schema:
        type: object
        required: [id, title, done]
        additionalProperties: false
        properties:
          id: { type: integer }
          title: { type: string }
          done: { type: boolean }

  operations:
    - id: items.list
      description: List the items, oldest first. With done, only those that are done, or only the open ones.
      inputSchema: { type: object, additionalProperties: false, properties: { done: { type: boolean } } }
      outputSchema: { type: object, required: [items], properties: { items: { type: array } } }
      idempotency: none
      fidelity: stateful

    - id: items.create
      description: Add an item.
      mcp: { name: __ID___create_item }
      inputSchema:
        type: object
        required: [title]
        additionalProperties: false
        properties:
          title: { type: string, minLength: 1, maxLength: 200 }
      outputSchema: { type: object }
      idempotency: optional
      fidelity: stateful

    - id: items.update
      description: Mark an item as done, or as open again.
      inputSchema:
        type: object
        required: [id, done]
        additionalProperties: false
        properties:
          id: { type: integer }
          done: { type: boolean }
      outputSchema: { type: object }
      declaredErrors: [NOT_FOUND]
      idempotency: optional
      fidelity: stateful

  connections:
    - id: http-client
      title: "__NAME__ over HTTP"
      protocol: http
      environment:
        __ENV___BASE_URL: FIREDRILL_HTTP_URL
        __ENV___API_KEY: FIREDRILL_HTTP_TOKEN
