"""Canonical JSON, commitments and the hash chain."""

from hashlib import sha256
from typing import Any

import msgspec

_sorted = msgspec.json.Encoder(order="sorted").encode
_as_given = msgspec.json.Encoder().encode


def canonical(value: Any) -> bytes:
    """RFC 8785, for values without floats."""
    text = _sorted(value)
    # The RFC orders keys by UTF-16 units, which differs from code points only beyond ASCII.
    return text if text.isascii() else _as_given(_in_utf16_order(msgspec.to_builtins(value)))


def _in_utf16_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {
            key: _in_utf16_order(value[key]) for key in sorted(value, key=lambda k: k.encode("utf-16-be"))
        }
    return [_in_utf16_order(item) for item in value] if isinstance(value, list | tuple) else value


def commitment(secret: Any) -> str:
    return sha256(canonical(secret)).hexdigest()


def chain(previous: str, public: dict[str, Any]) -> str:
    """The hash of an event, given without its `hash` and `secret`."""
    return linked(previous, canonical(public))


def linked(previous: str, text: bytes) -> str:
    """The same, from its canonical bytes."""
    return sha256(previous.encode() + text).hexdigest()


def seal(previous: str, event: dict[str, Any]) -> tuple[str, bytes]:
    """An event's hash, and its canonical bytes with that hash and any secret."""
    digest = chain(previous, {key: value for key, value in event.items() if key != "secret"})
    return digest, canonical(event | {"hash": digest})
