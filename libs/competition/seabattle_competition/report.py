"""A tournament as `--json` and the API give it. The same events always give the same report."""

from dataclasses import dataclass, field

from .elo import Score
from .events import Format
from .knockout import Tie, bracket
from .plan import rounds_of
from .ratings import Rating, choose_anchor, fit
from .scoreboard import Meeting
from .tournament import Status, Tournament
from .verdict import MatchReport, match_report

# The report is sent whole at each change, so it lists no more pairings than this.
_MOST_PAIRINGS = 5000


@dataclass
class Standing:
    rank: int
    bot: str
    title: str | None
    points: float
    wins: int
    losses: int
    draws: int
    forfeit_wins: int
    forfeit_losses: int
    byes: int
    sonneborn_berger: float
    buchholz: float
    rating: Rating | None
    losses_by_reason: dict[str, int]
    withdrawn: bool
    version: str | None = None


@dataclass
class Encounter:
    """One cell of the crosstable, from the side of `bot`. Points include forfeits."""

    bot: str
    rival: str
    points: float
    rival_points: float
    wins: int
    losses: int
    draws: int


@dataclass
class Pair:
    """`points` are all that the two have scored against each other."""

    bots: list[str]
    points: list[float]


@dataclass
class PairedRound:
    """`tiebreak` counts from 1 where a knockout's level ties play on within the same round."""

    round: int
    tiebreak: int
    pairs: list[Pair]
    byes: list[str]


@dataclass
class Summary:
    """Each of `tiebreaks` has the first and the last number of some games that a level tie needed."""

    id: str
    title: str | None
    format: Format
    status: Status
    rules: list[str]
    bots: int
    leader: str | None
    round: int
    rounds: int
    planned: int
    games: int
    forfeited: int
    playing: int
    moves: int
    seconds: float
    tiebreaks: list[tuple[int, int]] = field(default_factory=list, kw_only=True)


@dataclass
class Report(Summary):
    anchor: str | None
    standings: list[Standing]
    crosstable: list[Encounter] | None
    bracket: list[list[Tie]] | None
    match: MatchReport | None
    pairings: list[PairedRound] | None = None


def summary_of(tournament: Tournament) -> Summary:
    setup, ranks = tournament.setup, tournament.ranking()
    return Summary(
        id=tournament.id,
        title=setup.title,
        format=setup.format,
        status=tournament.status,
        rules=[str(rules["name"]) for rules in setup.rules],
        bots=len(setup.players),
        leader=ranks[0].bot if ranks[1].rank > 1 else None,
        round=tournament.round.round if tournament.round else 0,
        rounds=rounds_of(setup),
        planned=tournament.planned,
        games=tournament.games,
        forfeited=tournament.scoreboard.forfeited,
        playing=len(tournament.in_play),
        moves=tournament.moves,
        seconds=(tournament.last_end - tournament.first_start) / 1000,
        tiebreaks=list(tournament.tiebreaks),
    )


def report_of(tournament: Tournament, *, crosstable: bool = True) -> Report:
    scoreboard, played = tournament.scoreboard, tournament.scoreboard.played()
    anchor = choose_anchor(played, tournament.setup.anchor)
    match = None
    if len(scoreboard.records) == 2:
        bot, rival = scoreboard.records
        match = match_report(bot, rival, played.get((bot, rival), Score()), tournament.sprt)
    return Report(
        **vars(summary_of(tournament)),
        anchor=anchor,
        standings=_standings(tournament, fit(played, anchor) if anchor else {}),
        crosstable=_crosstable(tournament) if crosstable else None,
        bracket=bracket(scoreboard, tournament.decided_rounds)
        if tournament.setup.format == "knockout"
        else None,
        match=match,
        pairings=_pairings(tournament),
    )


def _standings(tournament: Tournament, ratings: dict[str, Rating]) -> list[Standing]:
    players = {player.name: player for player in tournament.setup.players}
    return [
        Standing(
            **rank._asdict(),
            title=players[rank.bot].title,
            version=players[rank.bot].version,
            points=record.half_points / 2,
            wins=record.wins,
            losses=record.losses,
            draws=record.draws,
            forfeit_wins=record.forfeit_wins,
            forfeit_losses=record.forfeit_losses,
            byes=record.byes,
            rating=ratings.get(rank.bot),
            losses_by_reason=dict(sorted(record.losses_by_reason.items())),
            withdrawn=rank.bot in tournament.withdrawn,
        )
        for rank in tournament.ranking()
        for record in [tournament.scoreboard.records[rank.bot]]
    ]


def _crosstable(tournament: Tournament) -> list[Encounter]:
    return [
        Encounter(*pair, meeting.half_points / 2, meeting.rival_half_points / 2, *meeting.score)
        for pair, meeting in tournament.scoreboard.meetings.items()
        if meeting.half_points or meeting.rival_half_points
    ]


def _pairings(tournament: Tournament) -> list[PairedRound] | None:
    def scored(pair: tuple[str, str]) -> Pair:
        meeting = tournament.scoreboard.meetings.get(pair) or Meeting()
        return Pair(list(pair), [meeting.half_points / 2, meeting.rival_half_points / 2])

    rounds = tournament.paired
    if not rounds or sum(len(one.pairs) for one in rounds) > _MOST_PAIRINGS:
        return None
    return [PairedRound(one.round, one.tiebreak, [*map(scored, one.pairs)], list(one.byes)) for one in rounds]
