"""What the public log holds, and the lines of an export that prove it to be there."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Struct

from .. import names
from ..contest_stream import stream_id
from ..hashing import canonical

Kind: TypeAlias = Literal["game", "tournament", "ladder", "contest"]
Hex: TypeAlias = Annotated[str, Meta(pattern="^[0-9a-f]{64}$", max_length=64)]


class Subject(NamedTuple):
    """What a leaf is about. An honest log has one leaf for each, but many for a contest."""

    type: Literal["receipt", "started", "contest_signed"]
    kind: Kind
    stream: str


class SignedState(Struct, tag_field="type", tag="contest_signed", gc=False):
    """What a watcher needs of a contest's signature. The leaf is that whole event."""

    contest: str
    seq: int
    hash: str
    after: str = ""


class CheckpointLine(Struct, tag_field="type", tag="checkpoint"):
    """The checkpoint to which the proofs after it lead, and the key that signed it."""

    key: Hex
    note: str


class InclusionLine(Struct, tag_field="type", tag="inclusion"):
    """Proves that the receipt, tournament's start or contest's signature on the line before is in the log."""

    index: Annotated[int, Meta(ge=0)]
    path: Annotated[list[Hex], Meta(max_length=64)]


class _Leaf(Struct, gc=False):
    type: Literal["receipt", "started", "contest_signed"]
    game: str = ""
    tournament: str = ""
    ladder: str = ""


_read_leaf = msgspec.json.Decoder(_Leaf).decode
signed_state_in = msgspec.json.Decoder(SignedState).decode


def start_leaf(tournament: str, first_hash: str) -> bytes:
    """The event itself could pass the 64 KiB that a leaf may have."""
    return canonical({"type": "started", "tournament": tournament, "hash": first_hash})


def subject_of(leaf: bytes) -> Subject | None:
    """None for a kind of leaf that this release does not know."""
    try:
        if (read := _read_leaf(leaf)).type == "contest_signed":
            name = signed_state_in(leaf).contest
            return Subject(read.type, "contest", stream_id(name)) if names.STREAM_ID.fullmatch(name) else None
    except (ValueError, RecursionError):
        return None
    kind: Kind = "game" if read.game else "tournament" if read.tournament else "ladder"
    stream = read.game or read.tournament or read.ladder
    return Subject(read.type, kind, stream) if names.STREAM_ID.fullmatch(stream) else None
