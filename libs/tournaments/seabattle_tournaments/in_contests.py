"""Which contest a tournament is of, and what that contest's history says of it."""

from collections.abc import Sequence

from sqlalchemy import Connection

from seabattle_accounts.registry import contests_among
from seabattle_competition.contest.events import Actor, DeedNoted
from seabattle_competition.events import TournamentStarted
from seabattle_competition.rulings import gives_places
from seabattle_store import contests


def contests_of(connection: Connection, setups: Sequence[TournamentStarted]) -> list[str | None]:
    """Give each tournament's contest, which is the one that all its accounts are in, if there is one."""
    accounts = [{one.account for one in setup.players if one.account} for setup in setups]
    known = contests_among(connection, set[str]().union(*accounts))
    found = ({known[one] for one in some if one in known} for some in accounts)
    return [some.pop() if len(some) == 1 else None for some in found]


def contest_of(connection: Connection, setup: TournamentStarted) -> str | None:
    return contests_of(connection, [setup])[0]


def note_deed(connection: Connection, setup: TournamentStarted, by: Actor, deed: DeedNoted) -> None:
    if gives_places(setup) and (contest := contest_of(connection, setup)):
        contests.note(connection, contest, by, deed)
