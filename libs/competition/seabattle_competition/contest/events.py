"""What happens in a contest. Its stream adds `contest`, `seq`, `at` and `hash` to each event.

The stream is public, so no event holds a person's name, a login or a reason. Points are decimals, which are
written as text, since events hold no floats.
"""

from decimal import Decimal
from typing import Any, Literal, TypeAlias

from msgspec import Struct

# Who did it. An author acts only by signing up. A number is one of the staff, whose names are private.
Actor: TypeAlias = Literal["organiser", "author", "arena"] | int
Deed: TypeAlias = Literal[
    "password_reset",
    "details_changed",
    "link_made",
    "link_revoked",
    "sign_up_refused",
    "house_rules_set",
    "tournament_started",
    "tournament_paused",
    "tournament_resumed",
    "tournament_cancelled",
    "bot_withdrawn",
    "ladder_created",
    "ladder_paused",
    "ladder_resumed",
    "ladder_closed",
    "ladder_left",
    "ladder_joined",
]


class _Part(Struct, frozen=True, omit_defaults=True):
    pass


class GradedCheck(_Part, frozen=True):
    """It gives `points` for `wins` or more, in `games` against a built-in."""

    rival: str
    games: int
    wins: int
    points: Decimal


class Marks(_Part, frozen=True):
    """The points for ending `above` each built-in, in a closing round of `games` for each bot."""

    above: dict[str, Decimal]
    games: int


class AssignmentPlan(_Part, frozen=True):
    """With no `rules` it has no points. A `built_ins` of null leaves that to the arena's setting."""

    name: str
    title: str | None = None
    rules: tuple[dict[str, Any], ...] = ()
    opens: int | None = None
    deadline: int | None = None
    move_ms: int = 5000
    game_ms: int | None = None
    built_ins: bool | None = None
    checks: tuple[GradedCheck, ...] = ()
    ladder: Marks | None = None


class Counted(_Part, frozen=True):
    """The version that counts. One that is `gone` was accepted, but its files had been pruned."""

    version: str
    number: int
    handed_in_at: int
    status: Literal["accepted", "rejected", "gone"] = "accepted"


class FinalRow(_Part, frozen=True):
    """A bot that has played a closing round. A built-in has neither an account nor a version."""

    bot: str
    elo: Decimal
    account: str | None = None
    version: str | None = None


class _Event(Struct, frozen=True, tag_field="type", omit_defaults=True, kw_only=True):
    by: Actor = "arena"


class ContestDescribed(_Event, frozen=True, tag="contest_described"):
    """The first event, and any change of these. Deadlines are typed, and days counted, in `zone`.

    `challenges` says whether people may play against its hand-ins.
    """

    title: str | None = None
    zone: str | None = None
    challenges: bool = True


class AccountsChanged(_Event, frozen=True, tag="accounts_changed"):
    """One that was removed is restored by being added again."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    erased: tuple[str, ...] = ()


class StaffChanged(_Event, frozen=True, tag="staff_changed"):
    """One of the staff is appointed, under the next number, or is `dismissed`."""

    number: int
    dismissed: bool = False


class TeamChanged(_Event, frozen=True, tag="team_changed"):
    """People, who are known by their own accounts, join a team or leave it.

    It has no bearing on an assignment whose deadline has passed, unless that is among the `regraded`.
    """

    team: str
    joined: tuple[str, ...] = ()
    left: tuple[str, ...] = ()
    regraded: tuple[str, ...] = ()


class AssignmentSet(_Event, frozen=True, tag="assignment_set"):
    """It makes an assignment or changes one. The deadline moves only if the plan's own has changed."""

    plan: AssignmentPlan


class AssignmentDropped(_Event, frozen=True, tag="assignment_dropped"):
    assignment: str


class DeadlineSet(_Event, frozen=True, tag="deadline_set"):
    """One that is still to come, or none, also undoes `hand_ins_closed`."""

    assignment: str
    deadline: int | None = None


class HandInsClosed(_Event, frozen=True, tag="hand_ins_closed"):
    """It brings the deadline forward, to `since`."""

    assignment: str
    since: int


class DeadlineExtended(_Event, frozen=True, tag="deadline_extended"):
    """With no `until`, the account has everybody's deadline again."""

    assignment: str
    account: str
    until: int | None = None


class VersionAdmitted(_Event, frozen=True, tag="version_admitted"):
    """The staff have handed it in or chosen it. Or it was sent in time, and stored after the freeze."""

    assignment: str
    account: str
    version: str


class ChoiceUndone(_Event, frozen=True, tag="choice_undone"):
    """The staff's choices among an account's versions no longer count."""

    assignment: str
    account: str


class AccountDisqualified(_Event, frozen=True, tag="account_disqualified"):
    """It is struck from one assignment, or with none from the whole contest. An `undo` leaves any other."""

    account: str
    assignment: str | None = None
    undo: bool = False


class TournamentAnnulled(_Event, frozen=True, tag="tournament_annulled"):
    name: str
    undo: bool = False


class DeedNoted(_Event, frozen=True, tag="deed_noted"):
    """It says who did something that is private, or that another stream records. It changes nothing.

    `subject` is the tournament or the ladder, or the SHA-256 of the house rules.
    """

    deed: Deed
    account: str | None = None
    subject: str | None = None


class VersionsFrozen(_Event, frozen=True, tag="versions_frozen"):
    """What counts for each of these accounts, or null. They are graded under the same seeds."""

    assignment: str
    counted: dict[str, Counted | None]


class GradingStarted(_Event, frozen=True, tag="grading_started"):
    """A match begins, for the check in this place of the plan. With none, it is for a late rating."""

    number: int
    assignment: str
    account: str
    rival: str
    check: int | None = None


class GradingRecorded(_Event, frozen=True, tag="grading_recorded"):
    number: int
    match_hash: str
    score: tuple[int, int, int]  # The account's wins, losses and draws.


class LadderAttached(_Event, frozen=True, tag="ladder_attached"):
    assignment: str
    name: str


class TableRecorded(_Event, frozen=True, tag="table_recorded"):
    """The final table of the assignment's ladder, best first. It is empty if no closing round was played.

    It is worked out without the accounts that are `struck`, and is recorded again whenever those change.
    """

    assignment: str
    ladder_hash: str
    games_each: int
    rows: tuple[FinalRow, ...]
    taken_off: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()


class PointsGiven(_Event, frozen=True, tag="points_given"):
    """What each account's games have earned. It replaces any points that a new table has outdated."""

    assignment: str
    points: dict[str, Decimal]


class ContestSigned(_Event, frozen=True, tag="contest_signed"):
    """The arena's signature on the hash before. A contest never ends, so it has no receipt.

    `after` is the hash of the last such event, so that a fork shows in the public log, which has only these.
    """

    key: str
    signature: str
    after: str = ""


ContestEvent: TypeAlias = (
    ContestDescribed
    | AccountsChanged
    | StaffChanged
    | TeamChanged
    | AssignmentSet
    | AssignmentDropped
    | DeadlineSet
    | HandInsClosed
    | DeadlineExtended
    | VersionAdmitted
    | ChoiceUndone
    | AccountDisqualified
    | TournamentAnnulled
    | DeedNoted
    | VersionsFrozen
    | GradingStarted
    | GradingRecorded
    | LadderAttached
    | TableRecorded
    | PointsGiven
    | ContestSigned
)
