"""What a description says, read without Firedrill."""

import functools
import json
from dataclasses import dataclass

import yaml

METHODS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
# Swagger 2.0 calls a body, or its fields, parameters too.
PLACES = ("path", "query", "header")


@dataclass
class Described:
    # By name.
    parameters: dict
    has_body: bool


@functools.cache
def described_operations(file):
    """By method and path."""
    text = file.read_text("utf-8")
    document = json.loads(text) if file.suffix == ".json" else yaml.load(text, yaml.CSafeLoader)

    def resolved(node):
        if "$ref" not in node:
            return node
        return resolved(functools.reduce(dict.get, node["$ref"].split("/")[1:], document))

    found = {}
    for path, item in document["paths"].items():
        for method in METHODS:
            if method in item:
                every = [resolved(each) for each in item.get("parameters", []) + item[method].get("parameters", [])]
                parameters = {each["name"]: each for each in every if each["in"] in PLACES}
                has_body = "requestBody" in item[method] or any(each["in"] not in PLACES for each in every)
                found[method.upper(), path] = Described(parameters, has_body)
    return found
