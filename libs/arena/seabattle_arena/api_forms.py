"""The bodies that pass between `--arena` and a gateway."""

from typing import Annotated, Self

from msgspec import Meta, Raw, Struct

from seabattle_competition.plan import MAX_BOTS
from seabattle_protocol import names
from seabattle_protocol.entries import Entry
from seabattle_tournaments.saved_runs import Run

BotNames = Annotated[
    list[Annotated[str, Meta(pattern=rf"^{names.BOT_NAME.pattern}\Z")]], Meta(max_length=MAX_BOTS)
]


class SentEntry(Struct, array_like=True):
    seq: int
    type: str
    body: Raw
    version: int

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.seq, entry.type, Raw(entry.body), entry.version)

    def entry(self, stream: str) -> Entry:
        return Entry(stream, self.seq, self.type, bytes(self.body), self.version)


class Submission(Struct, forbid_unknown_fields=True):
    requests: Annotated[list[Raw], Meta(min_length=1, max_length=MAX_BOTS + 1)]
    job: Run | None = None
