"""A tournament as `--json` and the API give it. The same events always give the same report."""

from dataclasses import dataclass, field

from .elo import Difference, Score, difference
from .events import Edition, Format
from .knockout import Tie, bracket
from .plan import rounds_of
from .ratings import Rating, choose_anchor, fit
from .rulings import NO_RULINGS, RuledTable, Rulings, ruled_table
from .scoreboard import Meeting, Scoreboard
from .sprt import BOUND, Sprt
from .tournament import Status, Tournament

# The report is sent whole at each change, so it lists no more pairings than this.
_MOST_PAIRINGS = 5000


@dataclass
class SprtReport:
    elo0: float
    elo1: float
    llr: float
    bound: float
    games: int
    accepted: str | None


@dataclass
class MatchReport(Difference):
    """From the side of `bot`, the first of the two."""

    bot: str
    rival: str
    verdict: str
    sprt: SprtReport | None


def match_report(bot: str, rival: str, score: Score, sprt: Sprt | None) -> MatchReport:
    found = difference(score)
    sentence = _verdict(bot, rival, found)
    test = None
    if sprt:
        test = SprtReport(
            sprt.elo0, sprt.elo1, round(sprt.llr, 3), round(BOUND, 3), sprt.score.games, sprt.accepted
        )
        sentence += _decision(bot, sprt)
    elo, low, high, margin = (
        None if value is None else round(value, 2)
        for value in (found.elo, found.low, found.high, found.margin)
    )
    return MatchReport(elo, low, high, margin, round(found.los, 4), bot, rival, sentence + ".", test)


def _verdict(bot: str, rival: str, found: Difference) -> str:
    elo, low, high = found.elo, found.low, found.high
    if elo is None:
        return "No game was rated, so there is no telling which is stronger"
    if elo < 0:
        bot, rival, elo, low, high = rival, bot, -elo, high and -high, low and -low
    assert low is not None, "the bot that is ahead has scored"
    if low <= 0:
        span = f"{low:+.0f} Elo or more" if high is None else f"between {low:+.0f} and {high:+.0f} Elo"
        return f"These games cannot tell {bot} and {rival} apart: {bot} is {span} against {rival}"
    if high is None:
        return f"{bot} won every game, and is stronger than {rival} by at least {low:.0f} Elo"
    return f"{bot} is stronger than {rival} by about {elo:.0f} Elo (95% interval {low:.0f} to {high:.0f})"


def _decision(bot: str, sprt: Sprt) -> str:
    if not sprt.accepted:
        return "; the SPRT is undecided"
    chosen, other = (sprt.elo1, sprt.elo0) if sprt.accepted == "H1" else (sprt.elo0, sprt.elo1)
    return f"; the SPRT puts {bot} at {chosen:+g} Elo rather than {other:+g} ({sprt.accepted})"


@dataclass
class Standing:
    """`rank` is None in a cancelled or annulled tournament, whose rows are in the order of entry."""

    rank: int | None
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
    """Each of `tiebreaks` has the first and the last number of some games that a level tie needed.

    `rated_as` has each bot that only borrows a built-in's name, with its name in the lists and the ratings.
    The bots that are `struck` have been disqualified, and the standings are worked out without them.
    """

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
    rated_as: dict[str, str] = field(default_factory=dict, kw_only=True)
    annulled: bool = field(default=False, kw_only=True)
    struck: list[str] = field(default_factory=list, kw_only=True)


@dataclass
class Report(Summary):
    anchor: str | None
    standings: list[Standing]
    crosstable: list[Encounter] | None
    bracket: list[list[Tie]] | None
    match: MatchReport | None
    pairings: list[PairedRound] | None = None
    edition: Edition = 1


def summary_of(tournament: Tournament, rulings: Rulings = NO_RULINGS) -> Summary:
    setup, ranks = tournament.setup, ruled_table(tournament, rulings).ranks
    leaders = (
        [] if tournament.cancelled or rulings.annulled else [one.bot for one in ranks[:2] if one.rank == 1]
    )
    return Summary(
        id=tournament.id,
        title=setup.title,
        format=setup.format,
        status=tournament.status,
        rules=[str(rules["name"]) for rules in setup.rules],
        bots=len(setup.players),
        leader=leaders[0] if len(leaders) == 1 else None,
        round=tournament.round.round if tournament.round else 0,
        rounds=rounds_of(setup),
        planned=tournament.planned,
        games=tournament.games,
        forfeited=tournament.scoreboard.forfeited,
        playing=len(tournament.in_play),
        moves=tournament.moves,
        seconds=(tournament.last_end - tournament.first_start) / 1000,
        tiebreaks=list(tournament.tiebreaks),
        rated_as={player.name: player.rated_as for player in setup.players if player.rated_as},
        annulled=rulings.annulled,
        struck=list(rulings.struck),
    )


def report_of(tournament: Tournament, rulings: Rulings = NO_RULINGS, *, crosstable: bool = True) -> Report:
    scoreboard = (table := ruled_table(tournament, rulings)).scoreboard
    played = {pair: score for pair, score in scoreboard.played().items() if _is_among_others(pair, rulings)}
    anchor = choose_anchor(played, tournament.setup.anchor)
    ratings, match = fit(played, anchor) if anchor else {}, None
    if len(scoreboard.records) == 2 and not rulings.struck:
        bot, rival = scoreboard.records
        match = match_report(bot, rival, played.get((bot, rival), Score()), tournament.sprt)
        if anchor and tournament.setup.edition > 2:
            ratings |= _rating_in(match, anchor)
    return Report(
        **vars(summary_of(tournament, rulings)),
        anchor=anchor,
        standings=_standings(
            tournament, table, ratings, has_places=not (tournament.cancelled or rulings.annulled)
        ),
        crosstable=_crosstable(scoreboard, rulings) if crosstable else None,
        bracket=bracket(scoreboard, tournament.decided_rounds)
        if tournament.setup.format == "knockout"
        else None,
        match=match,
        pairings=_pairings(tournament),
        edition=tournament.setup.edition,
    )


def _is_among_others(pair: tuple[str, str], rulings: Rulings) -> bool:
    return pair[0] not in rulings.struck and pair[1] not in rulings.struck


def _rating_in(match: MatchReport, anchor: str) -> dict[str, Rating]:
    """That of the anchor's rival. The fit would give the same games a slightly different interval."""
    assert match.elo is not None, "an anchor has played"
    if anchor == match.rival:
        return {match.bot: Rating(match.elo, match.low, match.high)}
    elo, low, high = match.elo, match.low, match.high
    return {match.rival: Rating(elo and -elo, high and -high, low and -low)}


def _standings(
    tournament: Tournament, table: RuledTable, ratings: dict[str, Rating], *, has_places: bool
) -> list[Standing]:
    players = {player.name: player for player in tournament.setup.players}
    ranks = {rank.bot: rank for rank in table.ranks}
    return [
        Standing(
            rank=rank.rank if has_places else None,
            bot=rank.bot,
            sonneborn_berger=rank.sonneborn_berger,
            buchholz=rank.buchholz,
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
            losses_by_reason=record.losses_by_reason,
            withdrawn=rank.bot in tournament.withdrawn,
        )
        for rank in (table.ranks if has_places else (ranks[bot] for bot in players if bot in ranks))
        for record in [table.scoreboard.records[rank.bot]]
    ]


def _crosstable(scoreboard: Scoreboard, rulings: Rulings) -> list[Encounter]:
    return [
        Encounter(*pair, meeting.half_points / 2, meeting.rival_half_points / 2, *meeting.score)
        for pair, meeting in scoreboard.meetings.items()
        if (meeting.half_points or meeting.rival_half_points) and _is_among_others(pair, rulings)
    ]


def _pairings(tournament: Tournament) -> list[PairedRound] | None:
    def scored(pair: tuple[str, str]) -> Pair:
        meeting = tournament.scoreboard.meetings.get(pair) or Meeting()
        return Pair(list(pair), [meeting.half_points / 2, meeting.rival_half_points / 2])

    rounds = tournament.paired
    if not rounds or sum(len(one.pairs) for one in rounds) > _MOST_PAIRINGS:
        return None
    return [PairedRound(one.round, one.tiebreak, [*map(scored, one.pairs)], list(one.byes)) for one in rounds]
