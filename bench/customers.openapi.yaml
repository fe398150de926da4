# The API that the rows `create` and `get` import. A customer has the fields that `emulate` gives one.
openapi: 3.0.3
info: { title: Customers, version: "1" }
security: [{ key: [] }]
paths:
  /v1/customers:
    post:
      operationId: createCustomer
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              properties:
                name: { type: string }
                email: { type: string }
                description: { type: string }
      responses:
        "200": { $ref: "#/components/responses/Customer" }
  /v1/customers/{id}:
    get:
      operationId: getCustomer
      parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
      responses:
        "200": { $ref: "#/components/responses/Customer" }
components:
  securitySchemes:
    key: { type: http, scheme: bearer }
  responses:
    Customer:
      description: The customer.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Customer" }
  schemas:
    Customer:
      type: object
      required: [id, object, email, name, description, metadata, created, livemode]
      properties:
        id: { type: string, pattern: "^cus_[A-Za-z0-9]{16}$", example: cus_Q3bV7mXk2LpR9sTd }
        object: { type: string, enum: [customer] }
        email: { type: string, nullable: true }
        name: { type: string, nullable: true }
        description: { type: string, nullable: true }
        metadata: { type: object, additionalProperties: { type: string } }
        created: { type: integer, format: unix-time }
        livemode: { type: boolean, default: false }
