"""A contest's stream, and the matches that it calls for."""

import re
from typing import Annotated

import msgspec

from seabattle_competition.contest.decisions import check_event
from seabattle_competition.contest.events import (
    AssignmentPlan,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    ContestSigned,
    GradingStarted,
)
from seabattle_competition.contest.plan import STRIKES
from seabattle_competition.contest.points import games_of
from seabattle_competition.contest.state import Contest, Task
from seabattle_competition.contest.transitions import evolve
from seabattle_competition.events import Player, TournamentStarted
from seabattle_competition.plan import PlanError
from seabattle_engine import Ruleset
from seabattle_errors import InputError

from . import names
from .codec import Codec, EventError
from .entries import Entry, hash_of, read_stamp
from .hashing import seal
from .signing import Signer

CONTEST_EVENTS = Codec[ContestEvent](ContestEvent)
_PREFIX = "contest."
# No ladder's name ends so, and other tournaments' ids have eight digits.
_MATCH_ID = re.compile(r"(.+)-t([0-9]{9})")


class UnsignedLine(msgspec.Struct, tag_field="type", tag="unsigned"):
    """Ends an export that leaves out so many of a contest's `events`, since they are not signed yet."""

    contest: str
    events: Annotated[int, msgspec.Meta(ge=1, lt=2**31)]


class RulingsLine(msgspec.Struct, tag_field="type", tag="rulings"):
    """Says that a contest's events follow without their matches, for its rulings on what came before."""

    contest: str


def stream_id(contest: str) -> str:
    """Give the id of a contest's stream. The dot keeps it apart from every ladder and tournament."""
    return _PREFIX + contest


def match_id(contest: str, number: int) -> str:
    """Give a graded match's id. It follows from the stream, so that a second run would show in the log."""
    return f"{contest}-t{number:09}"


def contest_and_number(match: str) -> tuple[str, int]:
    """The name is empty if no graded match could have that id."""
    found = _MATCH_ID.fullmatch(match)
    return (found[1], int(found[2])) if found else ("", 0)


def match_setup(contest: Contest, started: GradingStarted) -> TournamentStarted:
    """Give what the arena plays for the event that was applied last, and what the audit holds that to."""
    assignment, (grading, task) = contest.assignments[started.assignment], contest.in_play[started.number]
    versions = {row.bot: row.version for row in grading.rivals or ()}
    return TournamentStarted(
        format="round-robin",
        players=(
            Player(names.listed_account(grading.account), local=True, version=grading.version),
            Player(task.rival, local=True, version=versions.get(task.rival)),
        ),
        rules=assignment.plan.rules,
        games=games_of(contest, assignment, grading, Task(started.rival, started.check)),
        move_ms=assignment.plan.move_ms,
        strikes=STRIKES,
        wait_ms=0,
        game_ms=assignment.plan.game_ms,
        edition=3,
        rated=False,
        contest=contest.name,
    )


def rulesets_in(plan: AssignmentPlan) -> list[Ruleset]:
    return msgspec.convert(plan.rules, list[Ruleset])


def check_names(plan: AssignmentPlan) -> None:
    """Raise `InputError` for a name or a title in a plan that cannot be one."""
    names.check_name(plan.name, "assignment")
    names.check_title(plan.title)
    for rival in (*(check.rival for check in plan.checks), *(plan.ladder.above if plan.ladder else ())):
        if rival not in names.BUILT_INS:
            raise PlanError("rival", f"{rival[:50]!r} is no built-in; give {', '.join(names.BUILT_INS)}")


def _sealed(contest: str, seq: int, previous: str, event: ContestEvent, at: int) -> tuple[str, Entry]:
    fields = msgspec.to_builtins(event)
    digest, body = seal(previous, fields | {"contest": contest, "seq": seq, "at": at})
    return digest, Entry(stream_id(contest), seq, fields["type"], body)


def first_entry(contest: str, described: ContestDescribed, at: int) -> Entry:
    return _sealed(contest, 1, "", described, at)[1]


class ContestStream:
    """The contest as it stands after the entry `seq`, whose hash is `hash`."""

    def __init__(self, first: Entry) -> None:
        described = CONTEST_EVENTS.expect(first, ContestDescribed)
        self.contest = Contest(first.stream.removeprefix(_PREFIX), described)
        self.seq = first.seq
        self.hash = hash_of(first)
        self._signed = ""  # The hash of its last signature.

    def take(self, entries: list[Entry]) -> None:
        """Apply stored entries. After an `EventError` the stream is half changed, and must be dropped."""
        CONTEST_EVENTS.check_known(entries)
        for entry, event in CONTEST_EVENTS.decode_all(entries):
            try:
                self.apply(event, read_stamp(entry.body).at)
            except InputError as misfit:
                raise EventError(entry, str(misfit)) from None
            self._signed = hash_of(entry) if isinstance(event, ContestSigned) else self._signed
        if entries:
            self.seq, self.hash = entries[-1].seq, hash_of(entries[-1])

    def apply(self, event: ContestEvent, at: int) -> None:
        """Change the contest alone. An event that may not come next raises `InputError` first."""
        if isinstance(event, AssignmentSet):
            check_names(event.plan)
        check_event(self.contest, event, at)
        evolve(self.contest, event, at)

    def append(self, event: ContestEvent, at: int) -> Entry:
        """Add a new event to the chain."""
        self.apply(event, at)
        self.seq += 1
        self.hash, entry = _sealed(self.contest.name, self.seq, self.hash, event, at)
        self._signed = self.hash if isinstance(event, ContestSigned) else self._signed
        return entry

    def signature(self, signer: Signer) -> ContestSigned:
        return ContestSigned(signer.key, signer.signature(self.hash), self._signed)
