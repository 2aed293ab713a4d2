"""A ladder as `--json` and the API give it. The same events always give the same standings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, TypeAlias

from ..elo import Score
from ..events import MAIN
from ..ratings import USUAL_ANCHOR
from .events import Contender, Kind
from .plan import match_games
from .state import Entry, Ladder
from .strengths import Strengths, closing_results, is_settled, rated_entries

LadderStatus: TypeAlias = Literal["running", "resting", "waiting", "paused", "closing", "closed"]

_UNEXPLAINED = 10


@dataclass
class ClosingProgress:
    """A closing round of `games_each` for each bot, of whose `games` so many are `played`.

    `awaited` has the bots that it is waiting for: each lacks a verdict, or a worker that can run it.
    """

    games_each: int
    games: int
    played: int
    begun: bool
    paused: bool
    awaited: list[str]


@dataclass
class LadderSummary:
    """It is `resting` when all that can play are settled, and `waiting` for a worker, a rival or its turn.

    Its table is `provisional` unless a closing round has been played out.
    """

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
    _: KW_ONLY
    max_seconds: int | None = None
    provisional: bool = False
    closing_round: ClosingProgress | None = None
    contest: str = MAIN
    assignment: str | None = None


@dataclass
class RatedVersion:
    """`elo` is null before its first games. An end of the 95% interval that no games bound is null.

    A `provisional` rating is from play, and not from the closing round. `game_ms` is the time that it uses
    on the workers for a game.
    """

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
    provisional: bool = False
    game_ms: int | None = None


@dataclass
class LadderStanding(RatedVersion):
    """Only a settled version has a `rank`, and in a final table only one that played the closing round."""

    rank: int | None = None


@dataclass
class UnexplainedPairing:
    """`bot` took far more `points` from `rival` than their ratings lead one to expect."""

    bot: str
    rival: str
    games: int
    points: float
    expected: float


@dataclass
class RatedApart:
    """A version that counts for an account in place of any in the final table. It moves nobody else.

    `elo` is from `games` of its own against that table, and is null unless those have been played.
    """

    account: str
    number: int
    version: str
    elo: float | None
    games: int


@dataclass
class LadderReport(LadderSummary):
    """`taken_off` has those of `opted_out` that only the organiser can bring back.

    The accounts that are `struck` have been disqualified, and their games count for nobody.
    """

    standings: list[LadderStanding]
    opted_out: list[str]
    taken_off: list[str]
    unexplained: list[UnexplainedPairing]
    struck: list[str] = field(default_factory=list)
    rated_apart: list[RatedApart] = field(default_factory=list)


@dataclass
class Table:
    """What is stored beside the summary: all that the reports are made from."""

    versions: list[RatedVersion]
    current: dict[str, int]
    opted_out: list[str]
    removed: list[int]
    lost: dict[str, list[tuple[int, int]]]
    taken_off: list[str] = field(default_factory=list)
    unexplained: list[UnexplainedPairing] = field(default_factory=list)
    games_left: dict[str, int] = field(default_factory=dict)  # Each bot's, in the closing round.
    struck: list[str] = field(default_factory=list)


def summary_of(
    ladder: Ladder, at_work: LadderStatus = "running", awaited: Sequence[str] = ()
) -> LadderSummary:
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
        max_seconds=setup.max_seconds,
        provisional=_is_provisional(ladder),
        closing_round=_progress(ladder, awaited),
        contest=setup.contest,
        assignment=setup.assignment,
    )


def _is_provisional(ladder: Ladder) -> bool:
    is_from_before_rounds = ladder.closed and not (ladder.closed.games or ladder.closed.now)
    return not (is_from_before_rounds or (ladder.over and ladder.round))


def _progress(ladder: Ladder, awaited: Sequence[str]) -> ClosingProgress | None:
    if not (ladder.closed and (each := ladder.closed.games) and (ladder.round or ladder.awaits_round)):
        return None
    games, played = len(ladder.closing_field()) * each // 2, 0
    if ladder.round:
        pairings, rulesets = list(ladder.round.among(ladder.listed())), len(ladder.setup.rules)
        games = rulesets * sum(one.games for one in pairings)
        played = rulesets * sum(one.played for one in pairings)
    return ClosingProgress(each, games, played, bool(ladder.round), ladder.paused, list(awaited))


def unplayed(entry: int, one: Contender, entered_at: int) -> RatedVersion:
    named = (one.bot, one.account, one.title, one.kind, one.version, one.number)
    return RatedVersion(entry, *named, entered_at, provisional=True)


def table_of(ladder: Ladder, in_play: Strengths) -> Table:
    """Give the table. Once a closing round is over, those who played it are rated by its games alone."""
    final, closing_scores = None, defaultdict[int, Score](Score)
    if ladder.over and ladder.round:
        final = Strengths(results := closing_results(ladder))
        for (one, other), score in results.meetings.items():
            closing_scores[one] = closing_scores[one].plus(score)
            closing_scores[other] = closing_scores[other].plus(score.for_rival())
    is_provisional = bool(final) or _is_provisional(ladder)

    def rated(number: int, entry: Entry) -> RatedVersion:
        row, strengths, score = unplayed(number, entry.contender, entry.entered_at), in_play, entry.score
        row.settled, row.provisional = is_settled(ladder, in_play, number), is_provisional
        if final and number in closing_scores:
            strengths, score, row.settled, row.provisional = final, closing_scores[number], True, False
        if rating := strengths.ratings.get(number):
            row.elo, row.low, row.high = rating.elo, rating.low, rating.high
        row.games, (row.wins, row.losses, row.draws) = score.games, score
        row.game_ms = None if row.kind == "connection" else entry.used_ms_a_game
        return row

    numbers = rated_entries(ladder)
    left = ladder.round.unplayed(ladder.listed()) if ladder.round else {}
    return Table(
        [rated(number, ladder.entries[number]) for number in numbers],
        dict(ladder.current),
        sorted(ladder.opted_out | ladder.taken_off),
        [number for number in numbers if ladder.entries[number].removed],
        {bot: list(lost) for bot, lost in ladder.lost.items()},
        sorted(ladder.taken_off),
        _unexplained(ladder, final or in_play),
        {ladder.entries[one].contender.bot: games * len(ladder.setup.rules) for one, games in left.items()},
    )


def _unexplained(ladder: Ladder, strengths: Strengths) -> list[UnexplainedPairing]:
    return [
        UnexplainedPairing(one.bot, other.bot, score.games, score.points, round(expected, 1))
        for _, entries, score, expected in strengths.misfits
        if all(map(ladder.is_listed, entries))
        for one, other in [ladder.contenders(entries)]
    ][:_UNEXPLAINED]


def report_of(summary: LadderSummary, table: Table) -> LadderReport:
    def has_rank(row: RatedVersion) -> bool:
        return row.elo is not None and (row.settled if summary.provisional else not row.provisional)

    out = {*table.opted_out, *table.struck}
    standings = [
        LadderStanding(**vars(one))
        for one in table.versions
        if table.current.get(one.bot) == one.entry and one.account not in out
    ]
    standings.sort(key=lambda one: (not has_rank(one), one.elo is None, -(one.elo or 0), one.bot))
    for place, one in enumerate(filter(has_rank, standings)):
        one.rank = standings[place - 1].rank if place and standings[place - 1].elo == one.elo else place + 1
    return LadderReport(
        **vars(replace(summary, bots=len(standings))),
        standings=standings,
        opted_out=table.opted_out,
        taken_off=table.taken_off,
        unexplained=table.unexplained,
        struck=table.struck,
    )
