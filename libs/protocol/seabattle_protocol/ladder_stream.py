"""A ladder's stream, and the requests that are stored for it."""

import re
from typing import TypeAlias

import msgspec

from seabattle_competition.ladder.decisions import check_event
from seabattle_competition.ladder.events import LadderAction, LadderCreated, LadderEvent, LadderSigned
from seabattle_competition.ladder.plan import check_ladder
from seabattle_competition.ladder.state import Ladder, evolve
from seabattle_engine import Ruleset
from seabattle_engine.rules import check_ruleset
from seabattle_errors import ConflictError, InputError

from . import limits, names
from .codec import Codec, EventError
from .entries import Entry, hash_of, read_stamp
from .hashing import seal
from .requests import check_size, decode_request
from .signing import Signer

LadderRequest: TypeAlias = LadderCreated | LadderAction
LADDER_EVENTS = Codec[LadderEvent](LadderEvent)
FIRST_TYPE = "ladder_created"

_requests = msgspec.json.Decoder[LadderRequest](LadderRequest)
# Ladders, their matches, tournaments and games all have their ids from one set.
_ID_OF_ANOTHER = re.compile(r".*-(m\d+|t[0-9a-f]{8,})(-\d+)?")


def check_ladder_name(name: str) -> None:
    names.check_name(name, "ladder")
    if _ID_OF_ANOTHER.fullmatch(name):
        raise InputError(f"{name} cannot be a ladder's name, since the id of a match or a tournament ends so")


def is_for_a_ladder(body: str) -> bool:
    return body.startswith('{"type":"ladder_')


def read_ladder_request(name: str, body: str) -> LadderRequest:
    """Raises `InputError`, whatever the body holds."""
    request, rulesets = decode_request(_requests, body)
    if isinstance(request, LadderCreated):
        check_creation(name, request, rulesets)
    return request


def check_creation(name: str, setup: LadderCreated, rulesets: list[Ruleset]) -> None:
    check_ladder_name(name)
    names.check_title(setup.title)
    check_ladder(setup)
    if setup.games_at_once is not None and not 1 <= setup.games_at_once <= limits.CAPACITY:
        raise InputError(f"games_at_once goes from 1 to {limits.CAPACITY:,}")
    if setup.closes_at is not None and not 0 < setup.closes_at < 2**45:
        raise InputError("closes_at is a time in Unix milliseconds")
    for rules in rulesets:
        check_ruleset(rules)
    check_size(setup)


def _sealed(ladder: str, seq: int, previous: str, event: LadderEvent, at: int) -> tuple[str, Entry]:
    fields = msgspec.to_builtins(event)
    digest, body = seal(previous, fields | {"ladder": ladder, "seq": seq, "at": at})
    return digest, Entry(ladder, seq, fields["type"], body)


def first_entry(ladder: str, setup: LadderCreated, at: int) -> Entry:
    return _sealed(ladder, 1, "", setup, at)[1]


class LadderStream:
    """The ladder as it stands after the entry `seq`, whose hash is `hash`."""

    def __init__(self, first: Entry) -> None:
        stamp = read_stamp(first.body)
        self.ladder = Ladder(first.stream, LADDER_EVENTS.expect(first, LadderCreated), stamp.at)
        self.seq = first.seq
        self.hash = stamp.hash

    def take(self, entries: list[Entry]) -> None:
        """Apply stored entries. After an `EventError` the stream is half changed, and must be dropped."""
        LADDER_EVENTS.check_known(entries)
        for entry, event in LADDER_EVENTS.decode_all(entries):
            try:
                check_event(self.ladder, event)
            except ConflictError as misfit:
                raise EventError(entry, str(misfit)) from None
            evolve(self.ladder, event, read_stamp(entry.body).at)
        if entries:
            self.seq, self.hash = entries[-1].seq, hash_of(entries[-1])

    def append(self, event: LadderEvent, at: int) -> Entry:
        """One that may not come next raises `ConflictError`, and changes nothing."""
        check_event(self.ladder, event)
        evolve(self.ladder, event, at)
        self.seq += 1
        self.hash, entry = _sealed(self.ladder.name, self.seq, self.hash, event, at)
        return entry

    def sign(self, signer: Signer, at: int) -> Entry:
        """All that it holds so far. Once it is over, that is by a receipt."""
        if not self.ladder.over:
            return self.append(LadderSigned(signer.key, signer.signature(self.hash)), at)
        self.seq += 1
        return Entry(
            self.ladder.name, self.seq, "receipt", signer.receipt("ladder", self.ladder.name, self.hash)
        )
