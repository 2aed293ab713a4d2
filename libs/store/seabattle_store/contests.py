"""Contests in the database: their streams, and what is private of them.

An act must commit together with what it does, such as a hand-in, and needs no service to be running. So any
process may append to a contest's stream, under that contest's lock. The arena's signature follows later.

Each process keeps the contests that it has read. What it has kept is used only while its hash is still the
database's, so a transaction that is rolled back leaves nothing behind.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace
from sqlalchemy import Connection, insert, select

from seabattle_competition.contest.events import (
    Actor,
    AssignmentPlan,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    ContestSigned,
    DeedNoted,
)
from seabattle_competition.contest.state import Contest
from seabattle_competition.events import MAIN
from seabattle_errors import InputError, NotFoundError
from seabattle_protocol.codec import EventError
from seabattle_protocol.contest_stream import ContestStream, first_entry, stream_id
from seabattle_protocol.entries import Entry, hash_of
from seabattle_protocol.signing import Signer

from . import keys, leases, log
from .append import append
from .database import lock, notify, time_now, upsert
from .partitions import CONTEST_PARTITION
from .tables import accounts, contests, reasons

_ALL = 2**31 - 1
_REASON_CHARACTERS = 1000
_OWN_COPIES = "contests"
_kept: dict[str, ContestStream] = {}


def entries(connection: Connection, name: str, upto: int | None = None) -> list[Entry]:
    """Give a contest's entries, or those up to a seq. `main` has its first two before any is stored."""
    if found := log.page(connection, stream_id(name), 0, upto or _ALL):
        return found
    if name != MAIN:
        raise NotFoundError.named("contest", name, see="seabattle contest list")
    stream = ContestStream(first := first_entry(MAIN, ContestDescribed(), at := time_now(connection)))
    return [first, stream.append(AssignmentSet(AssignmentPlan(MAIN)), at)]


def load(connection: Connection, name: str) -> ContestStream:
    """Give a stream that is the caller's own to change."""
    return stream_of(entries(connection, name))


def stream_of(found: list[Entry]) -> ContestStream:
    stream = ContestStream(found[0])
    stream.take(found[1:])
    return stream


def _caught_up(connection: Connection, name: str, last_hash: str | None) -> ContestStream:
    kept: dict[str, ContestStream] = connection.info.get(_OWN_COPIES, _kept)
    while last_hash and (stream := kept.get(name)):
        if (known := stream.hash) == last_hash:
            return stream
        tail = log.page(connection, stream_id(name), stream.seq - 1, _ALL)
        if stream.hash != known:
            continue  # Another reader in this process has moved it on while we waited.
        if not tail or hash_of(tail[0]) != known:
            break
        kept.pop(name, None)  # In case it turns out to be corrupt.
        stream.take(tail[1:])
        kept[name] = stream
        return stream
    stream = kept[name] = load(connection, name)
    return stream


@contextmanager
def own_copies(connection: Connection) -> Iterator[None]:
    """Keep a transaction that will be rolled back from changing the contests that other readers hold."""
    (info := connection.info)[_OWN_COPIES] = {}
    try:
        yield
    finally:
        del info[_OWN_COPIES]


def _hashes(connection: Connection, name: str | None = None) -> dict[str, str]:
    query = select(contests.c.name, contests.c.hash).order_by(contests.c.name)
    return dict(connection.execute(query if name is None else query.filter_by(name=name)).all())


def exists(connection: Connection, name: str) -> bool:
    return name == MAIN or name in _hashes(connection, name)


def find(connection: Connection, name: str | None) -> Contest:
    """Give a contest, which the caller must not change. With no name it is the `usual` one."""
    name = usual(connection) if name is None else name
    return _caught_up(connection, name, _hashes(connection, name).get(name)).contest


def usual(connection: Connection) -> str:
    """Give the only contest that has accounts, or else `main`."""
    query = (
        select(accounts.c.contest).where(accounts.c.kind.in_(("registered", "removed", "waiting"))).distinct()
    )
    found: list[str] = list(connection.scalars(query.limit(2)))
    return found[0] if len(found) == 1 else MAIN


def of_account(connection: Connection, account: str) -> Contest:
    return find(connection, name_of(connection, account))


def name_of(connection: Connection, account: str) -> str:
    """Give the name of an account's contest."""
    return connection.scalar(select(accounts.c.contest).filter_by(name=account)) or MAIN


def stored(connection: Connection) -> Iterator[ContestStream]:
    """Give each contest that has a stream. A corrupt one is left out, so that the others go on."""
    for name, last_hash in _hashes(connection).items():
        with suppress(EventError):
            yield _caught_up(connection, name, last_hash)


def every(connection: Connection) -> list[Contest]:
    return [stream.contest for stream in stored(connection)]


def teams(connection: Connection) -> set[str]:
    return {team for contest in every(connection) for team in contest.teams}


def team_of(connection: Connection) -> dict[str, str]:
    """Give the team of each person who is in one."""
    return {person: team for contest in every(connection) for person, team in contest.team_of.items()}


def struck(connection: Connection) -> frozenset[str]:
    """Give the accounts that are disqualified from their whole contests."""
    return frozenset(account for contest in every(connection) for account in contest.struck_from(None))


def idle(connection: Connection) -> set[str]:
    return {account for contest in every(connection) for account in contest.idle()}


class Held:
    """A contest that nobody else can change until the transaction ends. Lock any account after this."""

    def __init__(
        self,
        connection: Connection,
        name: str | None,
        first: ContestDescribed | None = None,
        *,
        by: Actor = "arena",
    ) -> None:
        """With no name it is the `usual` one. With `first`, one that does not exist is begun with that.

        `by` is whoever holds it, and does its acts.
        """
        self.connection, self.by = connection, by
        lock(connection, stream_id(name := usual(connection) if name is None else name))
        self.at = time_now(connection)
        self._unwritten: list[Entry] = []
        if last_hash := _hashes(connection, name).get(name):
            self.stream = _caught_up(connection, name, last_hash)
        else:
            begun = [first_entry(name, first, self.at)] if first and name != MAIN else []
            self._unwritten = begun or entries(connection, name)
            self.stream = stream_of(self._unwritten)
        self.contest = self.stream.contest

    def act(self, event: ContestEvent, reason: str | None = None) -> None:
        """Record an event as the holder's doing, where `record` has those that follow by themselves."""
        self.record(replace(event, by=self.by), reason)

    def record(self, event: ContestEvent, reason: str | None = None) -> None:
        """Append an event, and apply it. One that is refused raises `InputError`."""
        reason = " ".join((reason or "").split())
        if len(reason) > _REASON_CHARACTERS or not reason.isprintable():
            raise InputError(f"a reason is text of at most {_REASON_CHARACTERS:,} characters")
        entry, name = self.stream.append(event, self.at), self.contest.name
        _store(self.connection, name, [*self._unwritten, entry], is_signed=isinstance(event, ContestSigned))
        self._unwritten = []
        if reason:
            about = {"contest": name, "seq": entry.seq, "account": getattr(event, "account", None)}
            self.connection.execute(insert(reasons).values(reason=reason, **about))


def note(connection: Connection, name: str, by: Actor, *deeds: DeedNoted, reason: str | None = None) -> None:
    held = Held(connection, name, by=by)
    for deed in deeds:
        held.act(deed, reason)


def _store(connection: Connection, name: str, new: list[Entry], *, is_signed: bool) -> None:
    if new[0].seq == 1:
        leases.add_partitions(connection, [CONTEST_PARTITION])
    append(connection, leases.Fence(CONTEST_PARTITION, 0), new)
    upsert(connection, contests, [{"name": name, "hash": hash_of(new[-1]), "signed": is_signed}])
    notify(connection, "director")


def unsigned(connection: Connection) -> list[str]:
    return list(connection.scalars(select(contests.c.name).where(~contests.c.signed)))


def sign(connection: Connection, name: str, signer: Signer) -> None:
    """Sign all that a contest has so far, unless that has been done."""
    held = Held(connection, name)
    if name in unsigned(connection):
        keys.claim(connection, signer.key)
        held.record(held.stream.signature(signer))


def reasons_in(connection: Connection, name: str) -> dict[int, str]:
    """Give the private reasons for a contest's acts, by seq."""
    return dict(connection.execute(select(reasons.c.seq, reasons.c.reason).filter_by(contest=name)).all())
