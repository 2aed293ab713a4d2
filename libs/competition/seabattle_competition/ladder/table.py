"""A ladder as `--json` and the API give it. The same events always give the same standings."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ..ratings import USUAL_ANCHOR
from .events import Contender, Kind
from .plan import match_games
from .state import Entry, Ladder
from .strengths import Strengths, is_settled, rated_entries

LadderStatus: TypeAlias = Literal["running", "resting", "waiting", "paused", "closing", "closed"]


@dataclass
class LadderSummary:
    """It is `resting` when all that can play are settled, and `waiting` for a worker, a rival or its turn."""

    name: str
    title: str | None
    status: LadderStatus
    rules: list[str]
    anchor: str
    bots: int
    versions: int
    matches: int
    playing: int
    games: int
    match_games: int
    move_ms: int
    width: int
    max_games: int
    hand_ins_only: bool
    created_at: int
    closes_at: int | None


@dataclass
class RatedVersion:
    """`elo` is null before its first games. An end of the 95% interval that no games bound is null."""

    entry: int
    bot: str
    account: str | None
    title: str | None
    kind: Kind
    version: str | None
    number: int | None
    entered_at: int
    elo: float | None = None
    low: float | None = None
    high: float | None = None
    games: int = 0
    wins: int = 0
    losses: int = 0
    draws: int = 0
    settled: bool = False


@dataclass
class LadderStanding(RatedVersion):
    rank: int | None = None


@dataclass
class LadderReport(LadderSummary):
    standings: list[LadderStanding]
    opted_out: list[str]


@dataclass
class Table:
    """What is stored beside the summary: all that the reports are made from."""

    versions: list[RatedVersion]
    current: dict[str, int]
    opted_out: list[str]
    removed: list[int]
    lost: dict[str, list[tuple[int, int]]]


def summary_of(ladder: Ladder, at_work: LadderStatus = "running") -> LadderSummary:
    """`at_work` is its status unless it is paused or closed. Only the director knows who can play."""
    setup = ladder.setup
    stopped: LadderStatus = "closed" if ladder.over else "closing" if ladder.closed else "paused"
    return LadderSummary(
        name=ladder.name,
        title=setup.title,
        status=stopped if ladder.closed or ladder.paused else at_work,
        rules=[str(rules["name"]) for rules in setup.rules],
        anchor=USUAL_ANCHOR,
        bots=len(ladder.listed()),
        versions=len(ladder.entries),
        matches=ladder.matches - len(ladder.in_play),
        playing=len(ladder.in_play),
        games=ladder.games,
        match_games=match_games(setup),
        move_ms=setup.move_ms,
        width=setup.width,
        max_games=setup.max_games,
        hand_ins_only=setup.hand_ins_only,
        created_at=ladder.created_at,
        closes_at=setup.closes_at,
    )


def unplayed(entry: int, one: Contender, entered_at: int) -> RatedVersion:
    return RatedVersion(entry, one.bot, one.account, one.title, one.kind, one.version, one.number, entered_at)


def table_of(ladder: Ladder, strengths: Strengths) -> Table:
    def rated(number: int, entry: Entry) -> RatedVersion:
        row = unplayed(number, entry.contender, entry.entered_at)
        if rating := strengths.ratings.get(number):
            row.elo, row.low, row.high = rating.elo, rating.low, rating.high
        row.games, (row.wins, row.losses, row.draws) = entry.score.games, entry.score
        row.settled = is_settled(ladder, strengths, number)
        return row

    numbers = rated_entries(ladder)
    return Table(
        [rated(number, ladder.entries[number]) for number in numbers],
        dict(ladder.current),
        sorted(ladder.opted_out),
        [number for number in numbers if ladder.entries[number].removed],
        {bot: list(lost) for bot, lost in ladder.lost.items()},
    )


def report_of(summary: LadderSummary, table: Table) -> LadderReport:
    out = set(table.opted_out)
    standings = [
        LadderStanding(**vars(one))
        for one in table.versions
        if table.current.get(one.bot) == one.entry and one.account not in out
    ]
    standings.sort(key=lambda one: (one.elo is None, -(one.elo or 0), one.bot))
    for place, one in enumerate(standings):
        if one.elo is not None:
            one.rank = (
                standings[place - 1].rank if place and standings[place - 1].elo == one.elo else place + 1
            )
    counted = replace(summary, bots=len(standings))
    return LadderReport(**vars(counted), standings=standings, opted_out=table.opted_out)
