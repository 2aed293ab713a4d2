"""What happens on a ladder. Its stream adds `ladder`, `seq`, `at` and `hash` to each event."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from ..events import MAIN

Kind: TypeAlias = Literal["built-in", "hand-in", "connection"]


class _Event(Struct, frozen=True, tag_field="type", omit_defaults=True, gc=False):
    pass


class Contender(Struct, frozen=True, omit_defaults=True):
    """One version of one bot."""

    bot: str  # Its name in the table. That is its account's, unless a built-in has that name.
    kind: Kind
    account: str | None = None
    version: str | None = None  # A hand-in's hash, or a connection's own word.
    number: int | None = None  # A hand-in's, among its account's.
    title: str | None = None

    @property
    def player(self) -> str:
        """Its name in a match."""
        return self.account or self.bot


class LadderCreated(_Event, frozen=True, tag="ladder_created"):
    rules: tuple[dict[str, Any], ...]
    games: int  # The most in a match, for each ruleset.
    move_ms: int
    strikes: int
    width: int  # A version is settled once its interval reaches no more than this many Elo either way,
    max_games: int  # or once it has played this many games,
    max_seconds: int = 900  # or once it has had this much of the workers' time.
    game_ms: int | None = None
    games_at_once: int | None = None
    hand_ins_only: bool = False
    closes_at: int | None = None
    title: str | None = None
    contest: str = MAIN  # Only its accounts take part.
    assignment: str | None = None  # If it is an assignment's, it closes with the versions frozen there.
    built_ins: bool | None = None  # Whether hand-ins may import them, if its assignment says.


class VersionEntered(_Event, frozen=True, tag="version_entered"):
    """It now plays for its bot. One that has played before comes back under its old `entry`."""

    entry: int
    contender: Contender


class BotRemoved(_Event, frozen=True, tag="bot_removed"):
    """Its account is removed, and it leaves the table with all its versions."""

    bot: str


class BotRestored(_Event, frozen=True, tag="bot_restored"):
    """Its removal is undone, and its versions have their games again."""

    bot: str


class MatchStarted(_Event, frozen=True, tag="match_started"):
    number: int
    entries: tuple[int, int]  # The one that the match is played for, and its rival.
    games: int | None = None  # For each ruleset, if that is not the ladder's `games`.


class MatchRecorded(_Event, frozen=True, tag="match_recorded"):
    number: int
    match_hash: str
    score: tuple[int, int, int]  # The first entry's wins, losses and draws.
    used_ms: tuple[int, int] | None = None  # Each one's time on the workers, in its turn or not.


class ClosingRoundBegan(_Event, frozen=True, tag="closing_round_began"):
    """The versions that are frozen, in a ring drawn by lot, and their whole schedule. See `closing`."""

    entries: tuple[int, ...]
    steps: tuple[tuple[int, int], ...]


# These five are an organiser's or an author's requests too, as they stand.
class LadderPaused(_Event, frozen=True, tag="ladder_paused"):
    pass


class LadderResumed(_Event, frozen=True, tag="ladder_resumed"):
    pass


class LadderClosed(_Event, frozen=True, tag="ladder_closed"):
    """It asks for a closing round of `games` for each bot, or with `now` for none.

    One with neither is from before there were closing rounds, and makes the table from play final.
    """

    games: int | None = None
    now: bool = False


class OptedOut(_Event, frozen=True, tag="ladder_opted_out"):
    account: str
    by_organiser: bool = False


class OptedIn(_Event, frozen=True, tag="ladder_opted_in"):
    account: str
    by_organiser: bool = False


class LadderFinished(_Event, frozen=True, tag="ladder_finished"):
    """It is closed, its closing round is played out, and its last matches are recorded."""


class LadderSigned(_Event, frozen=True, tag="ladder_signed"):
    """The arena's signature on the hash before, so that a ladder can be verified while it is open."""

    key: str
    signature: str


LadderAction: TypeAlias = LadderPaused | LadderResumed | LadderClosed | OptedOut | OptedIn
LadderEvent: TypeAlias = (
    LadderCreated
    | VersionEntered
    | BotRemoved
    | BotRestored
    | MatchStarted
    | MatchRecorded
    | ClosingRoundBegan
    | LadderAction
    | LadderFinished
    | LadderSigned
)
