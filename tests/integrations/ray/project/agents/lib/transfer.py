import json


def transfer_body(cents):
    return json.dumps({"arguments": {"from": "ada", "to": "bo", "cents": cents}, "idempotencyKey": "pay-bo"})
