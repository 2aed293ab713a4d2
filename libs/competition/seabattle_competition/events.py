"""What happens in a tournament. Its stream adds `tournament`, `seq`, `at` and `hash` to each event."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

MAIN = "main"  # The contest that every arena has, and its first assignment.

Format: TypeAlias = Literal["round-robin", "swiss", "knockout", "gauntlet"]
Bye: TypeAlias = Literal["full", "half"]

# A tournament is continued and audited under the edition of the rules that its first event names. From the
# second, a withdrawn bot is paired no more, and first shots are balanced over the whole tournament. From the
# third, a knockout is ordered by the round reached, a cancelled tournament's last event lists nobody, and a
# match's table has the interval of its verdict.
Edition: TypeAlias = Literal[1, 2, 3]
LATEST_EDITION: Edition = 3


class _Event(Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    pass


class Player(Struct, frozen=True, omit_defaults=True):
    name: str
    local: bool  # Started by the run itself, not registered.
    title: str | None = None
    rated_as: str | None = None  # Its name in the ratings over all history, if that is not `name`.
    guest: bool = False  # A person in a browser.
    version: str | None = None  # The SHA-256 of the files that play for it, in a sandbox.
    owner: str | None = None  # The account whose version it is, if it plays under another name.

    @property
    def account(self) -> str | None:
        """A built-in, a guest or a program of the organiser's has none, whatever its name."""
        return (self.owner or self.name) if not self.guest and (self.version or not self.local) else None


class TournamentStarted(_Event, frozen=True, tag="tournament_started"):
    format: Format
    players: tuple[Player, ...]
    rules: tuple[dict[str, Any], ...]
    games: int  # For each pairing and ruleset.
    move_ms: int
    strikes: int
    wait_ms: int
    game_ms: int | None = None
    rounds: int | None = None
    title: str | None = None
    anchor: str | None = None
    sprt: tuple[str, str] | None = None  # Decimals as text, since events hold no floats.
    bye: Bye | None = None  # A Swiss bye's share of the points. Full unless set.
    edition: Edition = 1
    rated: bool = True  # Whether its games count in records and ratings over all history.
    ladder: str | None = None  # The one whose match this is.
    contest: str | None = None  # The one whose graded match this is.
    guest_ms: tuple[int, int] | None = None  # A guest's own time, for a move and for a game.


class RoundPaired(_Event, frozen=True, tag="round_paired"):
    round: int
    pairs: tuple[tuple[str, str], ...]
    games: int  # For each pair, over all rulesets.
    byes: tuple[str, ...] = ()
    tiebreak: int = 0
    walkovers: tuple[tuple[str, str], ...] = ()  # Pairs with a withdrawn bot, which forfeits all their games.


class GameScheduled(_Event, frozen=True, tag="game_scheduled"):
    number: int
    game_id: str
    partition: int
    players: tuple[str, str]
    ruleset: int  # A place in the tournament's `rules`.
    first: int


class GameRecorded(_Event, frozen=True, tag="game_recorded"):
    number: int
    game_id: str
    game_hash: str
    winner: int | None
    reason: str
    moves: int
    started_at: int
    finished_at: int


class GameForfeited(_Event, frozen=True, tag="game_forfeited"):
    """A game that was never started."""

    number: int
    players: tuple[str, str]
    missing: tuple[str, ...]


class TournamentPaused(_Event, frozen=True, tag="tournament_paused"):
    pass


class TournamentResumed(_Event, frozen=True, tag="tournament_resumed"):
    pass


class BotWithdrawn(_Event, frozen=True, tag="bot_withdrawn"):
    bot: str


class TournamentCancelled(_Event, frozen=True, tag="tournament_cancelled"):
    pass


class Placing(Struct, frozen=True):
    bot: str
    wins: int
    losses: int
    draws: int
    half_points: int


class TournamentFinished(_Event, frozen=True, tag="tournament_finished"):
    standings: tuple[Placing, ...]


Event: TypeAlias = (
    TournamentStarted
    | RoundPaired
    | GameScheduled
    | GameRecorded
    | GameForfeited
    | TournamentPaused
    | TournamentResumed
    | BotWithdrawn
    | TournamentCancelled
    | TournamentFinished
)
