"""Checks that each event of a ladder could follow, and works its table out again."""

from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from seabattle_competition.contest.points import rated_apart
from seabattle_competition.contest.state import Contest
from seabattle_competition.elo import Score
from seabattle_competition.events import TournamentStarted
from seabattle_competition.ladder.decisions import check_event
from seabattle_competition.ladder.events import LadderCreated, LadderSigned, MatchRecorded, MatchStarted
from seabattle_competition.ladder.plan import check_ladder, match_id, match_setup
from seabattle_competition.ladder.state import Ladder, evolve
from seabattle_competition.ladder.strengths import Strengths, closing_results, results_of
from seabattle_competition.ladder.striking import without
from seabattle_competition.ladder.table import (
    LadderReport,
    LadderSummary,
    Table,
    report_of,
    summary_of,
    table_of,
)
from seabattle_engine import Ruleset
from seabattle_errors import InputError
from seabattle_protocol.entries import Entry, read_stamp
from seabattle_protocol.ladder_stream import LADDER_EVENTS

from .errors import Flaw


class PlayedMatch(NamedTuple):
    """All that a ladder or a contest takes from one of its matches."""

    settings: TournamentStarted
    hash: str
    score: tuple[int, int, int]
    is_whole: bool  # Every game was played out. In its record: it must have been.

    @property
    def owner(self) -> str:
        return "ladder" if self.settings.ladder else "contest"

    def unlike(self, due: "PlayedMatch") -> str | None:
        """Name what first differs from its record."""
        if self.settings == due.settings:
            return "hash" if self.hash != due.hash else "score" if self.score != due.score else None
        players, fixed = self.settings.players, due.settings.players
        if [one.name for one in players] != [one.name for one in fixed]:
            return "settings, which have another player or rival"
        if [one.version for one in players] != [one.version for one in fixed]:
            return "settings, which have another version"
        said, meant = asdict(self.settings), asdict(due.settings)
        return f"settings, which differ in {next(key for key in said if said[key] != meant[key])}"


class PlayedLadder(NamedTuple):
    """All that a contest takes from a ladder, or rules on."""

    settings: LadderCreated
    hash: str
    summary: LadderSummary
    table: Table
    meetings: dict[tuple[int, int], Score]
    has_hand_ins: bool
    has_round: bool  # A closing round, which was played out.

    def report(self, contest: Contest | None) -> LadderReport:
        """Give its table as that contest's rulings leave it."""
        struck = contest.struck_from(self.settings.assignment) if contest else ()
        report = report_of(self.summary, without(self.summary, self.table, self.meetings, struck))
        report.rated_apart = rated_apart(contest, report.name) if contest else []
        return report


class LadderReplay:
    def __init__(self, first: Entry) -> None:
        setup = LADDER_EVENTS.decode(first)
        if not isinstance(setup, LadderCreated):
            raise Flaw("a ladder must begin with ladder_created")
        try:
            check_ladder(setup)
            msgspec.convert(setup.rules, list[Ruleset])
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        self._ladder = Ladder(first.stream, setup, read_stamp(first.body).at)
        self._due: dict[int, TournamentStarted] = {}  # A contender's title may change while it plays.
        self.signature: LadderSigned | None = None  # The last event, if it is one.

    @property
    def is_over(self) -> bool:
        return self._ladder.over

    def take(self, entry: Entry) -> tuple[str, PlayedMatch] | None:
        """The match that the event records, if it records one."""
        ladder, event = self._ladder, LADDER_EVENTS.decode(entry)
        self.signature = event if isinstance(event, LadderSigned) else None
        if event is None:
            return None
        try:
            check_event(ladder, event)
        except InputError as refusal:
            raise Flaw(str(refusal)) from None
        is_whole = isinstance(event, MatchRecorded) and bool(
            ladder.round and ladder.in_play[event.number].counts
        )
        evolve(ladder, event, read_stamp(entry.body).at)
        if isinstance(event, MatchStarted):
            pair = ladder.contenders(event.entries)
            self._due[event.number] = match_setup(ladder.name, ladder.setup, pair, event.games)
        if not isinstance(event, MatchRecorded):
            return None
        played = PlayedMatch(self._due.pop(event.number), event.match_hash, event.score, is_whole)
        return match_id(ladder.name, event.number), played

    def played(self, last_hash: str) -> PlayedLadder:
        ladder = self._ladder
        table = table_of(ladder, Strengths(results_of(ladder)))
        meetings = closing_results(ladder).meetings if ladder.over and ladder.round else ladder.meetings
        return PlayedLadder(
            ladder.setup,
            last_hash,
            summary_of(ladder),
            table,
            meetings,
            bool(ladder.closing_field()),
            bool(ladder.round),
        )
