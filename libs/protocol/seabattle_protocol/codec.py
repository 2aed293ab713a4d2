"""Turns stored entries into events.

A bot's author or an auditor may have an earlier release than the arena, so `decode` passes over a type that
it does not know. A service is of the release that wrote the log, so whoever continues a stream calls
`check_known` first. On an `EventError` a service sets that one stream aside, and goes on with the others.
"""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar, get_args

import msgspec

import seabattle_engine
from seabattle_errors import SeabattleError

from .entries import VERSION, Entry

E = TypeVar("E")
K = TypeVar("K")


class EventError(SeabattleError):
    """A stored event that this release cannot read."""

    def __init__(self, entry: Entry, problem: str) -> None:
        super().__init__(
            f"seq {entry.seq} of {entry.stream} is damaged or from a later release ({problem}); "
            "if there is a later one, upgrade seabattle"
        )
        self.stream = entry.stream
        self.problem = problem


class Codec(Generic[E]):
    def __init__(self, union: Any) -> None:
        self._decode: Callable[[bytes], E] = msgspec.json.Decoder(union).decode
        self._types = {kind.__struct_config__.tag for kind in get_args(union)}

    def check_known(self, entries: Iterable[Entry]) -> None:
        """Raise `EventError` for an entry that `decode` would pass over, other than a receipt."""
        for entry in entries:
            if entry.type not in self._types and entry.type != "receipt":
                raise EventError(entry, f"the type {entry.type[:40]!r} is unknown")

    def decode(self, entry: Entry) -> E | None:
        """Give an entry's event, or None for a receipt or a type that this release does not know."""
        if entry.type not in self._types:
            return None
        if entry.version != VERSION:
            raise EventError(entry, f"{entry.type} has version {entry.version}, and we read {VERSION}")
        try:
            return self._decode(entry.body)
        except msgspec.ValidationError as error:
            raise EventError(entry, str(error)) from None

    def expect(self, entry: Entry, kind: type[K]) -> K:
        """Decode an entry whose place says what it must be, such as a stream's first."""
        event = self.decode(entry)
        if not isinstance(event, kind):
            raise EventError(entry, f"{entry.type[:40]!r} cannot come here")
        return event

    def decode_all(self, entries: Iterable[Entry]) -> list[tuple[Entry, E]]:
        """Give the known events, each with its entry."""
        return [(entry, event) for entry in entries if (event := self.decode(entry)) is not None]


GAME_EVENTS = Codec[seabattle_engine.Event](seabattle_engine.Event)
