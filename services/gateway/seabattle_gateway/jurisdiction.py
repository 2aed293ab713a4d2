"""Holds the staff to their own contest, in all that a request's path and query name.

What a body names is its use case's to check, with `arena.check_contest`.
"""

from collections.abc import Callable, Iterable

from sqlalchemy import Connection

from seabattle_accounts.registry import contests_among
from seabattle_accounts.staff import Staff
from seabattle_arena.arena import not_her_contest
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_readmodel.rulings import tournament_setup
from seabattle_store import ladders
from seabattle_tournaments.in_contests import contest_of


def _of_account(connection: Connection, name: str) -> str | None:
    return contests_among(connection, [name]).get(name)


def _of_ladder(connection: Connection, name: str) -> str | None:
    return next((one.contest for one in ladders.summaries(connection) if one.name == name), None)


def _of_tournament(connection: Connection, name: str) -> str | None:
    setup = tournament_setup(connection, name)
    return (contest_of(connection, setup) or "") if setup else None


# By parameter: what it names, and how its contest is found. That is None if there is no such thing.
_OWNERS: dict[str, tuple[str, Callable[[Connection, str], str | None]]] = {
    "contest": ("contest", lambda _, name: name),
    "name": ("account", _of_account),
    "ladder": ("ladder", _of_ladder),
    "id": ("tournament", _of_tournament),
    "tournament": ("tournament", _of_tournament),
}


def check_named(connection: Connection, staff: Staff, parameters: Iterable[tuple[str, str]]) -> None:
    """Raise `ForbiddenError` unless all that they name is of her contest."""
    for parameter, name in parameters:
        if parameter in _OWNERS:
            what, owner_of = _OWNERS[parameter]
            if not names.STREAM_ID.fullmatch(name) or (owner := owner_of(connection, name)) is None:
                raise NotFoundError.named(
                    what, name, see=f"seabattle {'bot' if what == 'account' else what} list"
                )
            if owner != staff.contest:
                raise not_her_contest(staff, f"the {what} {name[:80]!r}")
