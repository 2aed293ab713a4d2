"""What the public lists answer with. It is apart from the queries, so that a client loads no SQLAlchemy."""

from dataclasses import dataclass, field

from seabattle_competition.ratings import Rating
from seabattle_competition.report import Summary
from seabattle_protocol.entries import Cause

CURSOR = r"^[0-9]{1,15}:[a-z0-9_-]{1,80}$"
GAMES_AT_ONCE = 20  # Whole histories, in one read or one answer.


@dataclass
class GameRow:
    """A game in a list. `stopped` marks an unfinished game of a tournament that nothing is playing.

    Where a player only borrows a built-in's name, `rated_as` has the names that the filters know the two by.
    Where both failed to place, `causes` says how each did.
    """

    id: str
    tournament: str
    rules: str
    players: list[str]
    started_at: int
    finished_at: int | None
    winner: int | None
    loser: str | None
    reason: str | None
    moves: int | None
    rated: bool
    stopped: bool = False
    breaks_tie: bool = False
    rated_as: tuple[str, str] | None = None
    causes: tuple[Cause, Cause] | None = None


@dataclass
class GamePage:
    games: list[GameRow]
    next: str | None


@dataclass
class TournamentRow(Summary):
    """A tournament in a list.

    `stopped` marks an unfinished one whose director or the host of its bots has gone.
    """

    started_at: int
    stopped: bool = False


@dataclass
class TournamentPage:
    tournaments: list[TournamentRow]
    next: str | None


@dataclass
class RatedBot(Rating):
    bot: str
    games: int
    anchor: str  # The list's own, unless no chain of games leads there from this bot.


@dataclass
class RatingList:
    """The bots that are `struck` have been disqualified, and their games count for nobody."""

    rules: str
    anchor: str | None
    ratings: list[RatedBot]
    struck: list[str] = field(default_factory=list)
