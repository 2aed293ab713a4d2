"""/docs: each route of the OpenAPI document with a form that tries it, and each type.

Swagger UI would need inline styles and strings as markup, which the page's Content-Security-Policy forbids.
"""

import json
from html import escape
from itertools import groupby
from typing import Any

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>The seabattle API</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="static/icon.svg">
<link rel="stylesheet" href="static/paper.css"><link rel="stylesheet" href="static/docs/docs.css">
<script type="module" src="static/docs/trying.js"></script>
<main><h1>The seabattle API</h1>
<p>Open a route to try it. Requests go to <a href="./">this arena</a>, and those that change something really
do. For tools there is <a href="openapi.json">openapi.json</a>.</p>
<form id="login">
<label>Account, or organiser <input name="account" autocomplete="username" autocapitalize="none"></label>
<label>Password, or token <input name="password" type="password" autocomplete="current-password"></label>
</form>
<p class="note">Most routes need neither. If you leave them empty, a request is sent as whoever is signed in
on the page.</p>"""
_BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


def reference_page(document: dict[str, Any]) -> str:
    routes = sorted(
        (
            (route.get("tags", ["operations"])[0], path, method.upper(), route)
            for path, methods in document["paths"].items()
            for method, route in methods.items()
        ),
        key=lambda one: one[0],
    )
    parts, types = [_HEAD], document["components"]["schemas"]
    for tag, group in groupby(routes, key=lambda one: one[0]):
        parts += [f"<h2>{escape(tag.capitalize())}</h2>", *(_route(*one[1:], types) for one in group)]
    parts.append("<h2>Types</h2>")
    for name, schema in sorted(types.items()):
        parts.append(f"<h3 id='{escape(name)}'>{escape(name)}</h3>{_described(schema)}")
    return "".join(parts) + "</main></html>"


def _route(path: str, method: str, route: dict[str, Any], types: dict[str, Any]) -> str:
    answers = (
        f"<p>Gives {_type(content.get('schema', {}))} as <code>{escape(media_type)}</code>.</p>"
        for status, response in route["responses"].items()
        for media_type, content in response.get("content", {}).items()
        if status[0] == "2"
    )
    bodies = route.get("requestBody", {}).get("content", {})
    fields = [_parameter(one) for one in route.get("parameters", ())]
    fields += [_body(media_type, content["schema"], types) for media_type, content in bodies.items()]
    return (
        f"<details><summary><code>{method} {escape(path)}</code></summary>"
        f"<p>{escape(route.get('description', ''))}</p>{''.join(answers)}"
        f"<form data-method='{method}' data-path='{escape(path)}'>{''.join(fields)}"
        "<p><button>Send</button></p><output></output></form></details>"
    )


def _parameter(parameter: dict[str, Any]) -> str:
    name, schema = escape(parameter["name"]), parameter.get("schema", {})
    required = "required" if parameter.get("required") else ""
    usual = "" if schema.get("default") is None else escape(json.dumps(schema["default"]).strip('"'))
    return (
        f"<label><code>{name}</code><input data-name='{name}' data-in='{parameter['in']}' {required} "
        f"placeholder='{usual}' autocapitalize='none' spellcheck='false'>"
        f"<span class='note'>{_type(schema)}. {escape(parameter.get('description', ''))}</span></label>"
    )


def _body(media_type: str, schema: dict[str, Any], types: dict[str, Any]) -> str:
    if media_type != "application/json":
        return "<label>body<input type='file' data-in='body' required></label>"
    takes = f"<p>Takes {_type(schema)}.</p>"
    schema = types.get(schema.get("$ref", "").rpartition("/")[2], schema)
    text = json.dumps(_blank(schema), indent=2)
    return (
        f"{takes}{_described(schema.get('items', schema))}"
        "<label>body<textarea data-in='body' spellcheck='false' "
        f"rows='{len(text.splitlines()) + 1}'>{escape(text)}</textarea></label>"
    )


def _blank(schema: dict[str, Any]) -> Any:
    """A value to begin from, with just the fields that are needed."""
    if "anyOf" in schema:
        return _blank(schema["anyOf"][0])
    if "properties" in schema:
        return {name: _blank(schema["properties"][name]) for name in schema.get("required", ())}
    return [_blank(schema["items"])] if "items" in schema else _BLANKS.get(schema.get("type", ""))


def _described(schema: dict[str, Any]) -> str:
    fields = "".join(
        f"<li><code>{escape(name)}</code>: {_type(one)}</li>"
        for name, one in schema.get("properties", {}).items()
    )
    return f"<p>{escape(schema.get('description', ''))}</p>" + (
        f"<ul>{fields}</ul>" if fields else f"<p>{_type(schema)}</p>"
    )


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
