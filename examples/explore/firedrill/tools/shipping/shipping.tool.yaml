# yaml-language-server: $schema=../../../.firedrill/schemas/mapping.schema.json
# How the description's operations map to rows. Correct anything: importing again keeps your edits.
# To model an action, add lines like these to its resource:
#
#     actions:
#       POST /things/{id}/close: { from: { status: open }, set: { status: closed, closed_at: $now } }
#
# For anything else, `firedrill tool handler shipping OPERATION` starts a TypeScript handler.
schemaVersion: 1
id: shipping
openapi: openapi.json
title: Shipping
hosts: [api.parcels.example]

resources:
  shipments:
    id: id
    create: POST /shipments
    read: GET /shipments/{id}
