"""Values that fit a Tool's schemas. They are made without Firedrill, and judged by another validator."""

import math
import random

import jsonschema_rs
import rstr

FORMATS = {
    "date-time": "2026-03-04T05:06:07Z",
    "date": "2026-03-04",
    "time": "05:06:07Z",
    "email": "ada@example.com",
    "uri": "https://example.com/a",
    "url": "https://example.com/a",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
}
# Below this, an object has only its required fields. Far below it, a schema is taken to be a cycle.
OPTIONAL_DEPTH = 4


class Values:
    def __init__(self, definitions):
        self.definitions = definitions

    def is_valid(self, schema, value):
        return jsonschema_rs.Draft202012Validator(self.closed(schema), validate_formats=True).is_valid(value)

    def closed(self, schema):
        """With the definitions that it reaches, and no others."""
        reached, waiting = {}, [schema]
        while waiting:
            node = waiting.pop()
            if isinstance(node, list):
                waiting += node
            elif isinstance(node, dict):
                waiting += node.values()
                name = str(node.get("$ref")).removeprefix("#/definitions/")
                if name in self.definitions and name not in reached:
                    reached[name] = self.definitions[name]
                    waiting.append(reached[name])
        return {"definitions": reached, **schema}

    def make(self, schema, seed, *, optional):
        """A value that is likely to fit. Another seed takes other branches. `optional` adds such fields too."""
        return self._make(schema, random.Random(seed), OPTIONAL_DEPTH if optional else 0, 0)

    def flat(self, schema, chance):
        """One schema in place of `$ref`, `allOf` and a choice of branches."""
        if not isinstance(schema, dict):
            return {}
        parts = list(schema.get("allOf", []))
        if "$ref" in schema:
            parts.append(self.definitions[schema["$ref"].removeprefix("#/definitions/")])
        for branches in filter(None, [schema.get("oneOf"), schema.get("anyOf")]):
            parts.append(chance.choice([each for each in branches if each != {"type": "null"}] or branches))
        merged = {}
        own = {key: value for key, value in schema.items() if key not in ("$ref", "allOf", "oneOf", "anyOf")}
        for part in [*(self.flat(part, chance) for part in parts), own]:
            properties = dict(merged.get("properties", {}))
            for name, field in part.get("properties", {}).items():
                properties[name] = {"allOf": [properties[name], field]} if name in properties else field
            required = merged.get("required", []) + part.get("required", [])
            merged |= part
            if properties:
                merged["properties"] = properties
            if required:
                merged["required"] = required
        return merged

    def _make(self, schema, chance, optional_depth, depth):
        schema = self.flat(schema, chance)
        if "const" in schema:
            return schema["const"]
        if schema.get("enum"):
            return chance.choice([each for each in schema["enum"] if each is not None] or [None])
        kind = kind_of(schema)
        if depth > 4 * OPTIONAL_DEPTH or kind == "null":
            return None
        if kind == "object":
            fields = schema.get("properties", {})
            names = list(schema.get("required", []))
            if depth < optional_depth or len(names) < schema.get("minProperties", 0):
                names += fields
            return {name: self._make(fields.get(name, {}), chance, optional_depth, depth + 1) for name in names}
        if kind == "array":
            count = min(max(schema.get("minItems", 0), 1), schema.get("maxItems", math.inf))
            return [self._make(schema.get("items", {}), chance, optional_depth, depth + 1) for _ in range(count)]
        if kind == "boolean":
            return chance.choice([True, False])
        if kind in ("integer", "number"):
            lowest = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + 1)
            return min(max(lowest, 7), schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - 1))
        return text(schema, chance)


def kind_of(schema):
    kinds = schema.get("type") or ("object" if "properties" in schema else "array" if "items" in schema else "string")
    return kinds if isinstance(kinds, str) else next((each for each in kinds if each != "null"), "null")


def text(schema, chance):
    if "pattern" in schema:
        return rstr.Rstr(chance).xeger(schema["pattern"])
    if schema.get("format") in FORMATS:
        return FORMATS[schema["format"]]
    # Eight characters are base64 too, as a file's content must be.
    word = f"w{chance.randrange(10**7):07}"
    return word.ljust(schema.get("minLength", 0), "x")[: schema.get("maxLength")]
