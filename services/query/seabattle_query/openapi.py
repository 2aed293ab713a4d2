"""The OpenAPI document."""

import json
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
