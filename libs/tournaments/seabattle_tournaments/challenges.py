"""A challenge is a person's game against a bot or a friend: an unrated tournament of one game.

Each function is one transaction. A guest is named by the hash of a cookie, and `partition` is the director's.
"""

from collections import Counter
from dataclasses import dataclass
from random import SystemRandom
from secrets import token_hex
from typing import Literal

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection

from seabattle_accounts import hellos, kinds
from seabattle_accounts.connections import states_of
from seabattle_accounts.registry import registered
from seabattle_bus.link import Link
from seabattle_competition.commands import Cancel, Start
from seabattle_competition.events import LATEST_EDITION, Player, TournamentStarted
from seabattle_engine import PRESETS
from seabattle_errors import ConflictError, ForbiddenError, NotFoundError, TooManyError
from seabattle_protocol import limits, names
from seabattle_protocol.names import BUILT_INS
from seabattle_runner.entrants import Entrant
from seabattle_store import challenges, contests, leases, log
from seabattle_store.challenges import Row, Status
from seabattle_store.checks import Clocks
from seabattle_store.database import Database, lock

from .daily import charge_guest
from .offers import check_preset, hand_in_for, not_offered
from .requests import store_request
from .saved_runs import Run

_MINUTE_MS = 60_000
_MOVE_MS = 10 * _MINUTE_MS
# An account has only so many games, and others may be waiting for it.
_MOVE_MS_AGAINST_ACCOUNT = 2 * _MINUTE_MS
_GAME_MS_AGAINST_HAND_IN = 30 * _MINUTE_MS
_WAIT_MS = 20_000
_START_MS = 2 * _MINUTE_MS
_DAY_MS = 24 * 60 * _MINUTE_MS
_FRIEND = "friend"
_FINISHED_SHOWN = 5


@dataclass
class Rival:
    name: str
    title: str | None


@dataclass
class Rivals:
    """`accounts` are online, accept challenges, and have room for a game."""

    guests: bool
    built_ins: list[str]
    accounts: list[Rival]

    def has(self, rival: str) -> bool:
        return rival in self.built_ins or rival in (f"@{account.name}" for account in self.accounts)


async def find_rivals(database: Database, link: Link) -> Rivals:
    willing = await database.read(_willing)
    states = await states_of(database, link, [account.name for account in willing])
    built_ins = list(BUILT_INS) if await database.read(leases.members, "worker") else []
    return Rivals(True, built_ins, [account for account in willing if states[account.name] == "online"])


def _willing(connection: Connection) -> list[Rival]:
    said = {name: hello for name, hello in hellos.latest(connection).items() if hello.challenges}
    if not said:
        return []
    busy = Counter(
        account for game in log.open_games(connection) for account in (game.account0, game.account1)
    )
    busy.update(row.rival[1:] for row in challenges.starting(connection) if row.rival and row.rival[0] == "@")
    idle = contests.idle(connection)
    return [
        Rival(name, account.title)
        for name, account in registered(connection).items()
        if name in said and busy[name] < said[name].capacity and not (account.cut_off or name in idle)
    ]


_KEPT_MS: dict[Status, int] = {"waiting": _DAY_MS, "over": 7 * _DAY_MS}


@dataclass
class Challenge:
    """`rival` is a built-in's name, `@` and an account's name, or null for a friend.

    An account plays by its connected bot if that is free for people, and otherwise by its `hand_in`.
    """

    id: str
    rules: str
    rival: str | None
    status: Status
    game: str | None
    mine: bool
    may_accept: bool
    rematch: str | None
    hand_in: bool


@dataclass
class Finished:
    """`result` is the guest's own. It and `reason` are null for a moment after the end."""

    challenge: Challenge
    result: Literal["won", "lost", "drawn"] | None
    reason: str | None


@dataclass
class Challenges:
    """`challenges` are unfinished, or are rematches that she may accept. The `finished` are newest first."""

    challenges: list[Challenge]
    finished: list[Finished]


def show(connection: Connection, challenge: str, guest: str | None) -> Challenge:
    return _seen_by(_find(connection, challenge), guest)


def of_guest(connection: Connection, guest: str) -> Challenges:
    rows = [*challenges.offered_to(connection, guest), *challenges.unfinished_of(connection, guest)]
    over = challenges.finished_of(connection, guest, _FINISHED_SHOWN)
    return Challenges(
        [_seen_by(row, guest) for row in rows], [_finished(connection, row, guest) for row in over]
    )


def _finished(connection: Connection, row: Row, guest: str) -> Finished:
    seen = _seen_by(row, guest)
    if not row.has_game:
        return Finished(seen, "drawn", "aborted")
    if (ending := challenges.ending_of(connection, row)) is None:
        return Finished(seen, None, None)
    if ending.winner is None:
        return Finished(seen, "drawn", ending.reason)
    return Finished(seen, "won" if ending.winner == _name_of(row, guest) else "lost", ending.reason)


def seat_of(connection: Connection, challenge: str, guest: str) -> str:
    """The account that the guest plays it as."""
    row = _own(connection, challenge, guest)
    if row.status == "waiting":
        raise ConflictError("this game has not started")
    return names.guest_account(row.id, _name_of(row, guest))


def create(
    connection: Connection,
    partition: int,
    guest: str,
    rules: str,
    rival: str | None,
    rivals: Rivals,
    friend: str | None = None,
    secret: str | None = None,
    *,
    address: str,
) -> Challenge:
    """With a `friend`, nobody else may accept it. A request's `secret` gives its id.

    It is charged to `address` even as an invitation, so whoever accepts one is not refused for the day.
    """
    # Until the game starts, to know the id is to be invited.
    challenge = f"play-t{(secret or token_hex(8))[:16]}"
    lock(connection, challenge)
    if made := challenges.find(connection, challenge):
        return _seen_by(made, guest)
    check_preset(rules)
    version = clocks = None
    if rival is not None and not rivals.has(rival):
        if not rival.startswith("@"):
            raise not_offered(rival, "no_worker" if rival in BUILT_INS else "unknown")
        lock(connection, "games against hand-ins")  # So their limits hold, whichever gateways are asked.
        version, clocks = hand_in_for(connection, rival[1:], rules)
        _check_share(connection, guest, address)
    _check_room(connection, guest)
    charge_guest(connection, address)
    challenges.add(connection, challenge, rules, rival, guest, friend)
    if version:
        challenges.set_hand_in(connection, challenge, version.version, address)
    if rival is not None:
        _start(connection, partition, _find(connection, challenge), None, clocks)
    return show(connection, challenge, guest)


def accept(connection: Connection, partition: int, challenge: str, guest: str) -> Challenge:
    row = _find(connection, challenge)
    if not (seen := _seen_by(row, guest)).mine:
        if not seen.may_accept:
            raise ConflictError("both seats are taken").coded("seats_taken")
        _check_room(connection, guest)
        _start(connection, partition, row, guest)
    return show(connection, challenge, guest)


def rematch(
    connection: Connection, partition: int, challenge: str, guest: str, rivals: Rivals, *, address: str
) -> Challenge:
    """Between friends, the first to ask offers it, and the second starts it."""
    challenges.lock(connection, _find(connection, challenge).id)
    row = _own(connection, challenge, guest)
    if row.status != "over":
        raise ConflictError("this game is not over")
    if row.rematch and (offered := challenges.find(connection, row.rematch)) and offered.status != "over":
        return accept(connection, partition, offered.id, guest)
    other = row.friend if guest == row.guest else row.guest
    made = create(connection, partition, guest, row.rules, row.rival, rivals, other, address=address)
    challenges.set_rematch(connection, challenge, made.id)
    return made


def withdraw(connection: Connection, partition: int, challenge: str, guest: str) -> None:
    challenges.lock(connection, _find(connection, challenge).id)
    row = _own(connection, challenge, guest)
    if row.status == "waiting":
        challenges.remove(connection, row)
    elif row.status == "starting":
        store_request(connection, partition, row.id, Cancel())
    elif row.status == "playing":
        raise ConflictError("this game has started; resign it instead").coded("game_started")


def sweep(connection: Connection, partition: int) -> None:
    """Call off the games that cannot start, or that have held a sandbox for too long.

    Also forget whose the old ones were. The games themselves stay.
    """
    overdue = challenges.against_hand_ins(connection, limits.HAND_IN_GAME_MINUTES * _MINUTE_MS)
    for row in dict.fromkeys([*challenges.starting(connection, _START_MS), *overdue]):
        store_request(connection, partition, row.id, Cancel())
    challenges.forget_addresses(connection)
    for status, kept_ms in _KEPT_MS.items():
        for row in challenges.expired(connection, status, kept_ms):
            challenges.remove(connection, row)
            kinds.drop(connection, _seats(row))


def _find(connection: Connection, challenge: str) -> Row:
    if row := challenges.find(connection, challenge):
        return row
    raise NotFoundError.named("challenge", challenge)


def _own(connection: Connection, challenge: str, guest: str) -> Row:
    if not _seen_by(row := _find(connection, challenge), guest).mine:
        raise ForbiddenError("you have no seat in this game")
    return row


def _seen_by(row: Row, guest: str | None) -> Challenge:
    waits = row.status == "waiting"
    mine = guest == row.guest or (guest is not None and guest == row.friend and not waits)
    game = f"{row.id}-1" if row.has_game or row.status == "starting" else None
    may_accept = waits and not mine and row.friend in (None, guest)
    rematch, hand_in = row.rematch if mine else None, row.version is not None
    return Challenge(row.id, row.rules, row.rival, row.status, game, mine, may_accept, rematch, hand_in)


def _check_room(connection: Connection, guest: str) -> None:
    if len(challenges.unfinished_of(connection, guest)) >= limits.GAMES_OF_A_GUEST:
        raise TooManyError(
            f"a guest may have {limits.GAMES_OF_A_GUEST} unfinished games; finish or resign one"
        ).coded("guest_games", most=limits.GAMES_OF_A_GUEST)
    if challenges.under_way(connection) >= limits.GAMES_OF_GUESTS:
        raise TooManyError(f"guests may have {limits.GAMES_OF_GUESTS} games at once; try again later").coded(
            "guests_busy"
        )


def _check_share(connection: Connection, guest: str, address: str) -> None:
    """Keep one guest, or one address, from taking all the places against hand-ins."""
    playing = challenges.against_hand_ins(connection)
    if sum(row.guest == guest for row in playing) >= limits.HAND_IN_GAMES_OF_A_GUEST:
        raise TooManyError("you are playing against a hand-in already; finish or resign that game").coded(
            "guest_hand_in_games"
        )
    if sum(row.address == address for row in playing) >= (most := limits.HAND_IN_GAMES_OF_AN_ADDRESS):
        raise TooManyError(
            f"guests at one address may have {most} games against hand-ins at once; try again later"
        ).coded("address_hand_in_games", most=most)


def _name_of(row: Row, guest: str) -> str:
    return _name_of_challenger(row) if guest == row.guest else _FRIEND


def _name_of_challenger(row: Row) -> str:
    return "guest-2" if row.rival == "@guest" else "guest"


def _players(row: Row) -> list[Player]:
    if row.rival is None:
        rival = Player(_FRIEND, local=False, guest=True)
    elif row.rival in BUILT_INS:
        rival = Player(row.rival, local=True)
    else:
        account = row.rival.removeprefix("@")
        rival = Player(account, bool(row.version), rated_as=Entrant(account).rated_as, version=row.version)
    return [Player(_name_of_challenger(row), local=False, guest=True), rival]


def _seats(row: Row) -> list[str]:
    return [names.guest_account(row.id, player.name) for player in _players(row) if player.guest]


def _start(
    connection: Connection, partition: int, row: Row, friend: str | None, clocks: Clocks | None = None
) -> None:
    """`clocks` are those of the hand-in that is the rival."""
    if not challenges.start(connection, row.id, friend):
        raise ConflictError("both seats are taken").coded("seats_taken")
    kinds.add_guests(connection, _seats(row))
    setup = TournamentStarted(
        format="round-robin",
        players=tuple(SystemRandom().sample(_players(row), 2)),  # The order decides who fires first.
        rules=(msgspec.to_builtins(PRESETS[row.rules]),),
        games=1,
        move_ms=_MOVE_MS_AGAINST_ACCOUNT if (row.rival or "").startswith("@") else _MOVE_MS,
        strikes=3,
        wait_ms=_WAIT_MS,
        edition=LATEST_EDITION,
        rated=False,
    )
    if clocks:
        setup = replace(setup, **clocks._asdict(), guest_ms=(setup.move_ms, _GAME_MS_AGAINST_HAND_IN))
    hosted = [
        Entrant(player.name, None if player.version else player.name, version=player.version)
        for player in setup.players
        if player.local
    ]
    job = Run(row.id, token_hex(16), hosted, rated=False, is_for_guest=True).as_job()
    store_request(connection, partition, row.id, Start(setup), job=job)
