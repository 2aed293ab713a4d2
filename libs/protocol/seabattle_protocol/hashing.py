"""Canonical JSON, commitments and the hash chain."""

from hashlib import sha256
from typing import Any

import msgspec

_sorted = msgspec.json.Encoder(order="sorted").encode
_as_given = msgspec.json.Encoder().encode
_BLANK_HASH = b'"hash":"",'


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
    return sha256(previous.encode() + canonical(public)).hexdigest()


def seal(previous: str, event: dict[str, Any]) -> tuple[str, bytes]:
    """An event's hash, and its canonical bytes with that hash and any secret. It may change `event`."""
    if "secret" in event:
        digest = chain(previous, {key: value for key, value in event.items() if key != "secret"})
        return digest, canonical(event | {"hash": digest})
    return seal_halves(previous, *halves(event))


def halves(event: dict[str, Any]) -> tuple[bytes, bytes]:
    """Its canonical bytes before and after the place of its hash, so that one encoding serves both ends."""
    event["hash"] = ""
    head, _, tail = canonical(event).partition(_BLANK_HASH)
    return head, tail


def seal_halves(previous: str, head: bytes, tail: bytes) -> tuple[str, bytes]:
    digest = sha256(previous.encode() + head + tail).hexdigest()
    return digest, b'%b"hash":"%b",%b' % (head, digest.encode(), tail)
