"""The JSON Schema of every line of the protocol, made from the types that the code itself uses."""

from typing import Any, get_args

import msgspec

from seabattle_competition.contest.events import ContestEvent
from seabattle_competition.events import Event as TournamentEvent
from seabattle_competition.ladder.events import LadderEvent
from seabattle_engine import Command, Event
from seabattle_engine.placing import FAILURES

from . import limits
from .contest_stream import RulingsLine, UnsignedLine
from .messages import Hello, Limit, Log, Show, Sync, ToBot
from .public_log.leaves import CheckpointLine, InclusionLine

_TEXT, _NUMBER = {"type": "string"}, {"type": "integer", "minimum": 0}
_HASH = {"type": "string", "pattern": "^[0-9a-f]{64}$"}


def _receipt(kind: str) -> dict[str, Any]:
    fields = {"type": {"const": "receipt"}, kind: _TEXT, "hash": _HASH, "key": _HASH, "signature": _TEXT}
    return {"type": "object", "properties": fields, "required": list(fields)}


def json_schema() -> dict[str, Any]:
    (to_bot, from_bot, event, of_tournament, of_ladder, of_contest, unsigned, proof), parts = (
        msgspec.json.schema_components(
            [
                ToBot,
                Command | Hello | Sync | Log | Show,
                Event,
                TournamentEvent,
                LadderEvent,
                ContestEvent,
                UnsignedLine | RulingsLine,
                CheckpointLine | InclusionLine,
            ]
        )
    )

    def add(name: str, *, required: bool = True, **fields: Any) -> None:
        parts[name]["properties"] |= fields
        parts[name]["required"] += list(fields) if required else []

    for kind in get_args(Command):
        add(kind.__name__, game=_TEXT)
        add(kind.__name__, turn=_NUMBER, required=kind.__name__ != "Resign")
    for kind in get_args(Event):
        add(kind.__name__, game=_TEXT, seq=_NUMBER, at=_NUMBER, hash=_HASH)
        if "seat" in kind.__struct_fields__:
            add(kind.__name__, elapsed_ms=_NUMBER)
        if "secret" in kind.__struct_fields__:
            add(kind.__name__, commitment=_HASH)
    for stream, union in (
        ("tournament", TournamentEvent),
        ("ladder", LadderEvent),
        ("contest", ContestEvent),
    ):
        for kind in get_args(union):
            add(kind.__name__, **{stream: _TEXT}, required=True, seq=_NUMBER, at=_NUMBER, hash=_HASH)
    for name in ("TournamentStarted", "LadderCreated", "AssignmentPlan"):
        parts[name]["properties"]["rules"] = {"type": "array", "items": {"$ref": "#/$defs/Ruleset"}}
    for name in ("FleetSecret", "MoveSecret", "RejectionSecret"):
        add(name, salt={"type": "string", "pattern": "^[0-9a-f]{32}$"})
    at_once = {"type": "integer", "minimum": 1, "maximum": limits.CAPACITY}
    add("Hello", required=False, games_at_once=at_once, omit={"type": "array", "items": _TEXT})
    add("GameStarted", required=False, versions={"type": "array", "items": {"type": ["string", "null"]}})
    add("GameStarted", required=False, rated_as={"type": "array", "items": _TEXT})
    add("GameStarted", required=False, rated={"type": "boolean"}, edition=_NUMBER)
    add("GameFinished", required=False, moves=_NUMBER, prompted_at=_NUMBER, limit_ms=_NUMBER)
    limit = {"enum": list(get_args(Limit))}
    failure = {
        "reason": {"enum": list(FAILURES)},
        "limit": limit,
        "prompted_at": _NUMBER,
        "limit_ms": _NUMBER,
    }
    cause = {"type": "object", "properties": failure, "required": ["reason"]}
    add("GameFinished", required=False, limit=limit, causes={"type": "array", "items": cause})
    for name in ("Prompt", "GameOver", "Update"):
        parts[name]["properties"]["events"] = {"type": "array", "items": {"$ref": "#/$defs/Event"}}
    parts["GameOver"]["properties"]["revealed"] = parts["GameOver"]["properties"]["events"]
    parts["GameOver"]["properties"]["receipt"] = {"$ref": "#/$defs/Receipt"}
    groups = {"ToBot": to_bot, "FromBot": from_bot, "Event": event, "Receipt": _receipt("game")}
    groups |= {"TournamentEvent": of_tournament, "TournamentReceipt": _receipt("tournament")}
    groups |= {
        "LadderEvent": of_ladder,
        "LadderReceipt": _receipt("ladder"),
        "ContestEvent": of_contest,
        "Unsigned": unsigned,
        "Proof": proof,
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A line of the seabattle protocol, version 1",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
        "$defs": groups | parts,
    }
    return msgspec.json.decode(msgspec.json.encode(schema), type=dict[str, Any])  # Some defaults are tuples.


if __name__ == "__main__":
    print(msgspec.json.format(msgspec.json.encode(json_schema()), indent=1).decode())
