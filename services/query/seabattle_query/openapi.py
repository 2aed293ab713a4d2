"""The OpenAPI document, and a page that shows it without fetching anything from another host."""

import json
from html import escape
from typing import Any

from seabattle_protocol.schema import json_schema


def add_protocol_types(document: dict[str, Any]) -> None:
    """Events, receipts and rulesets take their types from the protocol's own schema."""
    protocol = json.dumps(json_schema()["$defs"]).replace("#/$defs/", "#/components/schemas/")
    schemas = document["components"]["schemas"] = json.loads(protocol) | document["components"]["schemas"]
    event, receipt, rules = (
        {"type": "object", "$ref": f"#/components/schemas/{name}"} for name in ("Event", "Receipt", "Ruleset")
    )
    schemas["EventPage"]["properties"]["events"]["items"] = event
    schemas["Presets"]["properties"]["rules"]["items"] = schemas["GameView"]["properties"]["rules"] = rules
    for name in ("EventPage", "GameView"):
        schemas[name]["properties"]["receipt"] = {"anyOf": [receipt, {"type": "null"}]}
    document["components"]["securitySchemes"] = {"bot": {"type": "http", "scheme": "basic"}}


def reference_page(document: dict[str, Any]) -> str:
    parts = ["<h1>The seabattle API</h1><p>As a file: <a href='openapi.json'>openapi.json</a>.</p>"]
    for path, methods in document["paths"].items():
        parts += [_route(f"{method.upper()} {path}", route) for method, route in methods.items()]
    for name, schema in sorted(document["components"]["schemas"].items()):
        parts.append(
            f"<h3 id='{escape(name)}'>{escape(name)}</h3><p>{escape(schema.get('description', ''))}</p>"
        )
        parts.append(_fields(schema["properties"]) if "properties" in schema else f"<p>{_type(schema)}</p>")
    head = "<meta charset='utf-8'><meta name='viewport' content='width=device-width'><title>API</title>"
    style = "<link rel='icon' href='static/icon.svg'><link rel='stylesheet' href='static/paper.css'>"
    return f"<!doctype html><html lang='en'>{head}{style}<main>{''.join(parts)}</main></html>"


def _route(name: str, route: dict[str, Any]) -> str:
    parameters = {f"{p['name']} ({p['in']})": p.get("schema", {}) for p in route.get("parameters", ())}
    bodies = [("Takes", route.get("requestBody", {}))]
    bodies += [("Gives", response) for status, response in route["responses"].items() if status[0] == "2"]
    types = (
        f"<p>{verb} {_type(content.get('schema', {}))} as <code>{escape(media_type)}</code>.</p>"
        for verb, body in bodies
        for media_type, content in body.get("content", {}).items()
    )
    head = f"<h2><code>{escape(name)}</code></h2><p>{escape(route.get('description', ''))}</p>"
    return head + _fields(parameters) + "".join(types)


def _fields(fields: dict[str, Any]) -> str:
    rows = (f"<li><code>{escape(name)}</code>: {_type(schema)}</li>" for name, schema in fields.items())
    return f"<ul>{''.join(rows)}</ul>"


def _type(schema: dict[str, Any]) -> str:
    if "$ref" in schema:
        name = escape(schema["$ref"].rpartition("/")[2])
        return f"<a href='#{name}'>{name}</a>"
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return escape(", ".join(map(json.dumps, schema["enum"])))
    if isinstance(schema.get("items"), dict):
        return f"list of {_type(schema['items'])}"
    return escape(str(schema.get("type", "anything")))
