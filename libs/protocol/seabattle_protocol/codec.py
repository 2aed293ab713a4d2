"""The one way between stored entries and events.

Old and new processes overlap during an upgrade, and a stored row is never rewritten. So:

- a type that this release does not know is passed over, and its stream goes on;
- an older version of a known type is upcast: turned, step by step, into the present form;
- a newer version, or a body that does not fit its type, raises `EventError`. A service then leaves that one
  stream to a later release, and goes on with the others.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeAlias, TypeVar, get_args

import msgspec

import seabattle_engine
from seabattle_errors import SeabattleError

from .entries import Entry

E = TypeVar("E")
K = TypeVar("K")
Fields: TypeAlias = dict[str, Any]
# By type and version: the function from that version's fields to those of the next.
Upcasts: TypeAlias = Mapping[tuple[str, int], Callable[[Fields], Fields]]


class EventError(SeabattleError):
    """A stored event that this release cannot read."""

    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(
            f"seq {entry.seq} of {entry.stream} seems to be from a later release ({problem}); "
            "upgrade seabattle"
        )
        self.stream = entry.stream
        self.problem = problem


class Codec(Generic[E]):
    def __init__(self, union: Any, upcasts: Upcasts) -> None:
        """A type's present version is the first from which there is no upcast."""
        self._decode: Callable[[bytes], E] = msgspec.json.Decoder(union).decode
        self._upcasts = upcasts
        self._versions = {kind.__struct_config__.tag: 1 for kind in get_args(union)}
        for kind, version in sorted(upcasts):
            self._versions[kind] = version + 1

    def fields_of(self, event: E) -> tuple[Fields, int]:
        """With their version. Above 1 it is a field too, since exports have no column for it."""
        fields: Fields = msgspec.to_builtins(event)
        if (version := self._versions[fields["type"]]) > 1:
            fields["version"] = version
        return fields, version

    def decode(self, entry: Entry) -> E | None:
        """None for a receipt, and for a type that this release does not know."""
        present = self._versions.get(entry.type)
        if present is None:
            return None
        try:
            if entry.version == present:
                return self._decode(entry.body)
            if not 1 <= entry.version < present:
                raise EventError(entry, f"{entry.type} has version {entry.version}, and we read {present}")
            fields = msgspec.json.decode(entry.body)
            for version in range(entry.version, present):
                fields = self._upcasts[entry.type, version](fields)
            return self._decode(msgspec.json.encode(fields))
        except msgspec.ValidationError as error:
            raise EventError(entry, str(error)) from None

    def expect(self, entry: Entry, kind: type[K]) -> K:
        """For an entry whose place says what it must be, such as a stream's first."""
        event = self.decode(entry)
        if not isinstance(event, kind):
            raise EventError(entry, f"{entry.type[:40]!r} cannot come here")
        return event

    def decode_all(self, entries: Iterable[Entry]) -> list[tuple[Entry, E]]:
        """The known events, each with its entry."""
        return [(entry, event) for entry in entries if (event := self.decode(entry)) is not None]


GAME_EVENTS = Codec[seabattle_engine.Event](seabattle_engine.Event, upcasts={})
