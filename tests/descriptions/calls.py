"""Valid calls of an imported Tool's operations, and their requests as the description spells them."""

import base64
import json
import re
from urllib.parse import quote

import yaml
from description import described_operations
from values import Values

# Seeds to try until the arguments are valid.
ATTEMPTS = 20
PARAMETER = re.compile(r"{(.+?)}")


class Operation:
    def __init__(self, tool, endpoint):
        self.tool, self.endpoint, self.id = tool, endpoint, endpoint["operationId"]
        self.name = f"{endpoint['method']} {endpoint['path']}"
        self.schema = tool.contracts[self.id]["inputSchema"]
        # It has none if another operation has its method and path.
        self.route = tool.routes.get(self.id)
        described = described_operations(tool.project.description)[endpoint["method"], endpoint["path"]]
        self.parameters, self.has_body = described.parameters, described.has_body
        self.in_path = PARAMETER.findall(endpoint["path"])

    def arguments(self, *, optional):
        """The required ones, and with `optional` all of the body's. None if no valid ones were found."""
        values = self.tool.values
        for seed in range(ATTEMPTS):
            made = values.make(self.schema, f"{self.id} {seed}", optional=optional and self.has_body)
            made = {name: value for name, value in made.items() if not self.is_optional_parameter(name)}
            for name, key in self.sample_keys().items():
                # A row may keep as a number what a path takes as text, or the other way round.
                spellings = [key, str(key), *([int(key)] if str(key).isdigit() else [])]
                schema = self.schema["properties"][name]
                made[name] = next((each for each in spellings if values.is_valid(schema, each)), made.get(name))
            if values.is_valid(self.schema, made):
                return made
        return None

    def is_optional_parameter(self, name):
        return name in self.parameters and name not in self.schema.get("required", [])

    def sample_keys(self):
        """The arguments that point at a sample row of its resource, or else of one that its path leads through."""
        path = self.endpoint["path"]
        keys = {}
        for found in re.finditer("}", path):
            outer = path[: found.end()]
            keys |= self.tool.keys(self.tool.resource_at.get(outer), outer)
        keys |= self.tool.keys(self.endpoint["resource"], path)
        if self.endpoint["verb"] in ("update", "replace") and not self.in_path:
            field = self.tool.resources[self.endpoint["resource"]].get("id")
            if field in self.schema["properties"]:
                keys |= self.tool.keys(self.endpoint["resource"], f"{{{field}}}")
        return keys

    def send(self, arguments):
        """By its route."""
        http = self.tool.http
        path = PARAMETER.sub(lambda found: quote(plain(arguments[found[1]]), safe=""), self.endpoint["path"])
        request = {"params": self.parameters_in("query", arguments), "headers": self.parameters_in("header", arguments)}
        auth = first(self.route["auth"])
        if auth["kind"] == "basic":
            request["auth"] = (http["token"], "") if auth["token"] == "username" else ("user", http["token"])
        elif auth["kind"] in ("header", "query"):
            request["headers" if auth["kind"] == "header" else "params"][auth["name"]] = http["token"]
        else:
            request["headers"]["Authorization"] = f"{auth.get('schemes', ['Bearer'])[0]} {http['token']}"
        body = {name: value for name, value in arguments.items() if name not in self.parameters}
        if body and self.has_body:
            kind = first(self.route["requestBody"])
            # In JSON, text under `body` is a field of that name.
            is_whole = list(body) == ["body"] and not (kind == "json" and isinstance(body["body"], str))
            request |= encoded(kind, body["body"] if is_whole else body)
        url = http["url"] + self.tool.project.imported["basePath"] + path
        return self.tool.session.request(self.endpoint["method"], url, allow_redirects=False, **request)

    def parameters_in(self, place, arguments):
        names = [name for name, parameter in self.parameters.items() if parameter["in"] == place and name in arguments]
        return {name: plain(arguments[name]) for name in names}


class Tool:
    def __init__(self, project, world, session):
        self.project, self.world, self.session = project, world, session
        manifest = world.info["tools"][0]["manifest"]
        self.values = Values(manifest.get("definitions", {}))
        self.contracts = {operation["id"]: operation for operation in manifest["operations"]}
        self.routes = {route["operationId"]: route for route in manifest["http"]}
        mapping = yaml.load((project.root / project.imported["mapping"]).read_text(), yaml.CSafeLoader)
        self.resources = mapping.get("resources", {})
        self.resource_at = {each["path"]: each["resource"] for each in project.stateful if each["verb"] == "read"}
        self.rows = {
            name: world.request("state.list", packageId=project.id, namespace=name)["rows"] for name in self.resources
        }
        self.http = world.request("world.listen", protocols=["http"])["endpoints"]["http"]

    def keys(self, name, path):
        """For each parameter of the path, what the resource's first sample row has."""
        if not self.rows.get(name):
            return {}
        resource, row = self.resources[name], self.rows[name][0]["value"]
        fields = {each: resource.get("scope", {}).get(each, resource.get("id")) for each in PARAMETER.findall(path)}
        return {each: at(row, field) for each, field in fields.items() if field and at(row, field) is not None}


def first(one_or_many):
    return one_or_many[0] if isinstance(one_or_many, list) else one_or_many


def at(value, path):
    """A mapping's field, such as `owner.login`. Of `teams[].id`, the first."""
    for step in path.split("."):
        value = (value or {}).get(step.removesuffix("[]"))
        if step.endswith("[]"):
            value = value[0] if value else None
    return value


def plain(value):
    if isinstance(value, list):
        return ",".join(map(plain, value))
    return value if isinstance(value, str) else json.dumps(value)


def encoded(kind, body):
    """The arguments of `requests` that send this body."""
    if kind == "json":
        return {"json": body}
    if kind == "form":
        return {"data": [pair for name, value in body.items() for pair in form_pairs(name, value)]}
    if kind == "multipart":
        return {"files": [(name, part(value)) for name, value in body.items()]}
    if kind == "bytes":
        return {"data": base64.b64decode(body["base64"])}
    return {"data": body} if kind == "text" else {}


def form_pairs(name, value):
    items = value if isinstance(value, list) and all(isinstance(each, str) for each in value) else [value]
    return [(name, each if isinstance(each, str) else json.dumps(each)) for each in items]


def part(value):
    if isinstance(value, dict) and "base64" in value:
        return ("a.txt", base64.b64decode(value["base64"]))
    return (None, value if isinstance(value, str) else json.dumps(value))
