"""Which versions are compared: a contest's own, those of the arena's other contests, and the built-ins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_accounts.kinds import REMOVED
from seabattle_competition.contest.state import Assignment, Contest
from seabattle_competition.events import MAIN
from seabattle_store import contests, versions
from seabattle_store.choices import Choices

from ..freezing import counted_in
from ..windows import assignment_in
from .entries import Entry
from .given import BUILT_INS


def entries_for(connection: Connection, name: str | None, wanted: str | None) -> tuple[Contest, list[Entry]]:
    """Give the contest, and all that its hand-ins are compared with, oldest first."""
    own = contests.find(connection, name)
    chosen = [assignment_in(own, wanted, 0)] if wanted else list(own.assignments.values())
    found = list(_counting(connection, own, chosen, is_in_class=True))
    # `main` can have accounts before it has a stream.
    every = {MAIN: contests.find(connection, MAIN)}
    every |= {stream.contest.name: stream.contest for stream in contests.stored(connection)}
    for other in every.values():
        if other.name != own.name:
            found += _counting(connection, other, list(other.assignments.values()), is_in_class=False)
            found += _of_removed(connection, other)
    found.sort(key=lambda one: (one.at, one.bot, one.number))
    return own, [*map(Entry, BUILT_INS), *found]


def _counting(
    connection: Connection, contest: Contest, assignments: Sequence[Assignment], *, is_in_class: bool
) -> Iterator[Entry]:
    choices, players = (
        Choices(connection, contest=contest.name),
        {one: contest.players(one) for one in assignments},
    )
    for account in registry.registered(connection, contest.name):
        teams = tuple(team for team, ever in contest.teams.items() if account in ever)
        counts_for = defaultdict[tuple[str, int, int], list[str]](list)
        for assignment in assignments:
            plays = account in players[assignment] or account not in contest.accounts
            if plays and (one := counted_in(assignment, account, choices)) and not one.gone:
                counts_for[one.version, one.number, one.at].append(assignment.name)
        for (version, number, at), names in counts_for.items():
            yield Entry(account, contest.name, is_in_class, version, number, at, tuple(names), teams)


def _of_removed(connection: Connection, contest: Contest) -> Iterator[Entry]:
    """A class is often removed when its term ends, and its work can still be handed down."""
    for student in registry.people(connection, contest.name)[REMOVED]:
        for one in versions.of_account(connection, student.name):
            if one.chosen or one.version in contest.ever_frozen.get(student.name, ()):
                yield Entry(one.bot, contest.name, False, one.version, one.number, one.at)
