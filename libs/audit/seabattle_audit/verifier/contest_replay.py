"""Checks that each event of a contest could follow, and says which matches and ladders it rests on."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from seabattle_competition.contest.decisions import check_event
from seabattle_competition.contest.events import (
    AssignmentDropped,
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    ContestSigned,
    DeadlineExtended,
    DeadlineSet,
    GradingRecorded,
    GradingStarted,
    HandInsClosed,
    TableRecorded,
    VersionAdmitted,
)
from seabattle_competition.contest.plan import terms_of
from seabattle_competition.contest.points import as_float
from seabattle_competition.contest.state import Contest, evolve
from seabattle_competition.events import TournamentStarted
from seabattle_errors import InputError
from seabattle_protocol.contest_stream import CONTEST_EVENTS, check_names, match_id, match_setup, rulesets_in
from seabattle_protocol.entries import Entry

from .errors import Flaw
from .final_table import check_table
from .grades import Ruling, VerifiedContest, report_of
from .ladder_replay import PlayedLadder, PlayedMatch
from .shared_seeds import SharedSeeds

_YEAR_3000 = 32_503_680_000_000


class _Stamp(msgspec.Struct):
    at: Annotated[int, msgspec.Meta(ge=0, lt=_YEAR_3000)]
    hash: str


class ContestReplay:
    is_over = False  # A contest has no receipt.

    def __init__(self, first: Entry, seeds: SharedSeeds) -> None:
        described = CONTEST_EVENTS.decode(first)
        if not isinstance(described, ContestDescribed):
            raise Flaw("a contest must begin with contest_described")
        self._contest = Contest(first.stream, described)
        self._seeds = seeds
        self._due: dict[int, TournamentStarted] = {}  # The plan may change while a match plays.
        self._rulings: list[Ruling] = []
        self._reopened: set[str] = set()  # Assignments.
        self._signed_hash, self._signed_seq, self._signed_at = "", 0, 0
        self.signature: ContestSigned | None = None  # The last event, if it is one.
        self.unsigned = 0  # How many later events the export says that it leaves out.

    def take(self, entry: Entry, ladders: Mapping[str, PlayedLadder]) -> tuple[str, PlayedMatch] | None:
        """Give the match that the event records, if it records one. `ladders` are those that are over."""
        contest, event = self._contest, CONTEST_EVENTS.decode(entry)
        self.signature = event if isinstance(event, ContestSigned) else None
        if event is None:
            return None
        stamp = msgspec.json.decode(entry.body, type=_Stamp)
        self._check(event, stamp.at, ladders)
        self._apply(event, entry, stamp.at)
        match event:
            case ContestSigned():
                self._signed_hash, self._signed_seq, self._signed_at = stamp.hash, entry.seq, stamp.at
            case GradingStarted():
                self._due[event.number] = match_setup(contest, event)
                grading, task = contest.in_play[event.number]
                draw = contest.name, grading.freeze, task
                self._seeds.expect(match_id(contest.name, event.number), draw, task.rival)
            case GradingRecorded():
                played = PlayedMatch(self._due.pop(event.number), event.match_hash, event.score, True)
                return match_id(contest.name, event.number), played
        return None

    def _check(self, event: ContestEvent, at: int, ladders: Mapping[str, PlayedLadder]) -> None:
        try:
            if isinstance(event, AssignmentSet):
                check_names(event.plan)
                rulesets_in(event.plan)
            check_event(self._contest, event, at)
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        if isinstance(event, ContestSigned) and event.after != self._signed_hash:
            raise Flaw("the signature does not follow the one before it")
        if isinstance(event, TableRecorded):
            check_table(self._contest, event, ladders)

    def _apply(self, event: ContestEvent, entry: Entry, at: int) -> None:
        """Apply an event, and note it if it is a ruling. Only by one can a grade be played for again."""
        contest, name, changes_terms = self._contest, "", False
        match event:
            case DeadlineSet() | HandInsClosed() | DeadlineExtended() | VersionAdmitted():
                name = event.assignment
            case AssignmentDropped():
                name, changes_terms = event.assignment, True
            case AssignmentSet() if old := contest.assignments.get(event.plan.name):
                name, changes_terms = old.name, terms_of(event.plan) != terms_of(old.plan)
        assignment = contest.assignments.get(name)
        had = {one: assignment.points.get(one) for one in assignment.frozen} if assignment else {}
        evolve(contest, event, at)
        reopened = (
            {one: as_float(had[one]) for one in sorted(had.keys() - assignment.frozen)} if assignment else {}
        )
        if reopened or (changes_terms and name in self._reopened):
            self._reopened.add(name)
            self._rulings.append(Ruling(entry.seq, at, event.by, entry.type, name, reopened))

    def report(self) -> VerifiedContest:
        return report_of(self._contest, self._signed_seq, self._signed_at, self.unsigned, self._rulings)
