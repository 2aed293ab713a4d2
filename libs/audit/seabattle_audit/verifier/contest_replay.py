"""Checks that each event of a contest could follow, and says which matches and ladders it rests on."""

from collections.abc import Mapping
from typing import Annotated

import msgspec

from seabattle_competition.contest.decisions import check_event
from seabattle_competition.contest.events import (
    AssignmentSet,
    ContestDescribed,
    ContestEvent,
    ContestSigned,
    GradingRecorded,
    GradingStarted,
    TableRecorded,
)
from seabattle_competition.contest.points import is_outdated, points_to_give
from seabattle_competition.contest.rulings import RulingFinder
from seabattle_competition.contest.state import Contest
from seabattle_competition.events import TournamentStarted
from seabattle_errors import InputError
from seabattle_protocol.contest_stream import CONTEST_EVENTS, check_names, match_id, match_setup, rulesets_in
from seabattle_protocol.entries import Entry

from .errors import Flaw
from .final_table import check_table
from .grades import Ruling, VerifiedContest, report_of, ruling_of
from .ladder_replay import PlayedLadder, PlayedMatch
from .shared_seeds import SharedSeeds

_YEAR_3000 = 32_503_680_000_000


class _Stamp(msgspec.Struct):
    at: Annotated[int, msgspec.Meta(ge=0, lt=_YEAR_3000)]
    hash: str


class ContestReplay:
    is_over = False  # A contest has no receipt.

    def __init__(self, first: Entry, seeds: SharedSeeds, *, is_whole: bool) -> None:
        """Unless it `is_whole`, the file lacks its matches, and only its rulings are of any use."""
        described = CONTEST_EVENTS.decode(first)
        if not isinstance(described, ContestDescribed):
            raise Flaw("a contest must begin with contest_described")
        self.contest = Contest(first.stream, described)
        self.is_whole = is_whole
        self._finder = RulingFinder(self.contest)
        self._seeds = seeds
        self._due: dict[int, TournamentStarted] = {}  # The plan may change while a match plays.
        self._rulings: list[Ruling] = []
        self._retabled: set[str] = set()  # Assignments, since the last signature.
        self._signed_hash, self._signed_seq, self._signed_at = "", 0, 0
        self.signature: ContestSigned | None = None  # The last event, if it is one.
        self.unsigned = 0  # How many later events the export says that it leaves out.

    def take(self, entry: Entry, ladders: Mapping[str, PlayedLadder]) -> tuple[str, PlayedMatch] | None:
        """Give the match that the event records, if it records one. `ladders` are those that are over."""
        contest, event = self.contest, CONTEST_EVENTS.decode(entry)
        self.signature = event if isinstance(event, ContestSigned) else None
        if event is None:
            return None
        stamp = msgspec.json.decode(entry.body, type=_Stamp)
        self._check(event, stamp.at, ladders)
        self._apply(event, entry, stamp.at)
        match event:
            case ContestSigned():
                self._signed_hash, self._signed_seq, self._signed_at = stamp.hash, entry.seq, stamp.at
            case GradingStarted() if self.is_whole:
                self._due[event.number] = match_setup(contest, event)
                grading, task = contest.in_play[event.number]
                draw = contest.name, grading.freeze, task
                self._seeds.expect(match_id(contest.name, event.number), draw, task.rival)
            case GradingRecorded() if self.is_whole:
                played = PlayedMatch(self._due.pop(event.number), event.match_hash, event.score, True)
                return match_id(contest.name, event.number), played
        return None

    def _check(self, event: ContestEvent, at: int, ladders: Mapping[str, PlayedLadder]) -> None:
        try:
            if isinstance(event, AssignmentSet):
                check_names(event.plan)
                rulesets_in(event.plan)
            check_event(self.contest, event, at)
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        if isinstance(event, ContestSigned) and event.after != self._signed_hash:
            raise Flaw("the signature does not follow the one before it")
        if isinstance(event, ContestSigned):
            self._check_follows_rulings()
        if isinstance(event, TableRecorded) and self.is_whole:
            self._retabled.add(event.assignment)
            check_table(self.contest, event, ladders)

    def _check_follows_rulings(self) -> None:
        """A ruling is recorded together with the tables and the points that it changes."""
        for assignment in self.contest.assignments.values():
            if is_outdated(self.contest, assignment):
                raise Flaw(f"the table of {assignment.name} has not been worked out again after a ruling")
            if assignment.name in self._retabled:
                outdated = (
                    points_to_give(self.contest, assignment, anew=True).keys() & assignment.points.keys()
                )
                if outdated:
                    raise Flaw(
                        f"the points of {min(outdated)} in {assignment.name} do not follow its new table"
                    )
        self._retabled.clear()

    def _apply(self, event: ContestEvent, entry: Entry, at: int) -> None:
        if ruled := self._finder.evolve(event, at):
            self._rulings.append(ruling_of(entry, at, event, ruled))

    def report(self) -> VerifiedContest:
        return report_of(self.contest, self._signed_seq, self._signed_at, self.unsigned, self._rulings)
