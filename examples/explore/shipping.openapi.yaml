# A made-up parcel service, imported with: firedrill tool import shipping.openapi.yaml --id shipping
openapi: 3.0.3
info: { title: Shipping, version: "1" }
servers: [{ url: "https://api.parcels.example" }]
security: [{ key: [] }]
paths:
  /shipments:
    post:
      operationId: createShipment
      parameters: [{ name: Idempotency-Key, in: header, schema: { type: string } }]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Shipment" }
      responses:
        "201": { $ref: "#/components/responses/Shipment" }
  /shipments/{id}:
    get:
      operationId: getShipment
      parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
      responses:
        "200": { $ref: "#/components/responses/Shipment" }
components:
  securitySchemes:
    key: { type: http, scheme: bearer }
  responses:
    Shipment:
      description: The shipment.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Shipment" }
  schemas:
    Shipment:
      type: object
      required: [id, order, recipient, carrier, created_at]
      properties:
        id: { type: string, format: uuid, readOnly: true }
        order: { type: string }
        recipient: { type: string }
        carrier: { type: string, enum: [parcelwing, post] }
        created_at: { type: string, format: date-time, readOnly: true }
