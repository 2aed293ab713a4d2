"""Events as the log holds them: canonical bytes, secrets and all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from seabattle_engine import may_see_secret

from .hashing import canonical

VERSION = 1  # Of the form of an event's body. No form has changed yet, and any other version is refused.
_SECRET = b'"secret":'


class Entry(msgspec.Struct, frozen=True, gc=False):
    """An event of a game or a tournament, or the receipt that follows its last one."""

    stream: str
    seq: int
    type: str
    body: bytes
    version: int = VERSION


@dataclass(frozen=True)
class Cause:
    """How one seat failed, in a game in which both failed to place. `limit` is a sandbox's that it passed."""

    reason: str
    limit: str | None = None


class Stamp(msgspec.Struct, gc=False):
    """The fields that the arena adds to the engine's events."""

    type: str
    seq: int
    at: int
    hash: str
    elapsed_ms: int = 0
    moves: int = 0
    prompted_at: int = 0
    limit_ms: int = 0
    rated_as: tuple[str, str] | None = None
    rated: bool = True
    edition: int = 1
    versions: tuple[str | None, str | None] = (None, None)
    limit: str | None = None
    causes: tuple[Cause, Cause] | None = None


class _Hashed(msgspec.Struct, gc=False):
    hash: str


read_stamp = msgspec.json.Decoder(Stamp).decode
_read_hashed = msgspec.json.Decoder(_Hashed).decode


def hash_of(entry: Entry) -> str:
    """For an event of any type. An unknown one may give a stamp's other names meanings of its own."""
    return _read_hashed(entry.body).hash


def is_over(history: Sequence[Entry]) -> bool:
    return history[-1].type == "receipt"


def visible(body: bytes, viewer: int | None, *, over: bool) -> bytes:
    """An event as a seat, or with None a spectator, may see it. Every event leaves through here."""
    if _SECRET not in body:
        return body
    event: dict[str, Any] = msgspec.json.decode(body)
    if "secret" not in event or may_see_secret(event["seat"], viewer, over=over):
        return body
    del event["secret"]
    return canonical(event)


def all_visible(bodies: Sequence[bytes], viewer: int | None, *, over: bool) -> bytes:
    """The same for several, with commas between them."""
    joined = b",".join(bodies)
    return b",".join([visible(body, viewer, over=over) for body in bodies]) if _SECRET in joined else joined
