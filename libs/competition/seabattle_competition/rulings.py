"""What contests' rulings make of a tournament.

They change no event of it, so its table is worked out again.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .contest.state import Contest
from .events import TournamentStarted
from .scoreboard import Scoreboard
from .standings import Rank, ranking
from .tournament import Tournament


@dataclass(frozen=True)
class Rulings:
    """An `annulled` tournament gives no places. The players that are `struck` have been disqualified."""

    annulled: bool = False
    struck: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.annulled or bool(self.struck)


NO_RULINGS = Rulings()


def gives_places(setup: TournamentStarted) -> bool:
    """Say whether rulings bear on it.

    A trial, a person's game, or a ladder's or a grading's match gives none.
    """
    return setup.rated and not (setup.ladder or setup.contest)


def rulings_on(name: str, setup: TournamentStarted, contests: Iterable[Contest]) -> Rulings:
    if not gives_places(setup):
        return NO_RULINGS
    every = list(contests)
    struck = {account for contest in every for account in contest.struck_from(None)}
    return Rulings(
        any(name in contest.annulled for contest in every),
        tuple(one.name for one in setup.players if one.account in struck),
    )


class RuledTable(NamedTuple):
    scoreboard: Scoreboard
    ranks: list[Rank]


def ruled_table(tournament: Tournament, rulings: Rulings) -> RuledTable:
    """Give the table without the bots that are struck.

    Where everybody meets the same rivals, their games count for nobody. In a Swiss, that would cost whoever
    met one a whole round, so she wins those games by forfeit. A knockout's bracket stays as it was played.
    """
    setup, scoreboard = tournament.setup, tournament.scoreboard
    if rulings.struck and setup.format != "knockout":
        scoreboard = scoreboard.without(rulings.struck, as_forfeits=setup.format == "swiss")
    ranks = ranking(scoreboard, setup.format, tournament.decided_rounds, setup.edition, rulings.struck)
    return RuledTable(scoreboard, ranks)
