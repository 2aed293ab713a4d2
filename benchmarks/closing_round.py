"""The closing round in a simulated class of 30: how right its table is, and what each trick gains there.

A trick's gain is against the same class with the same luck, played honestly.
"""

from collections.abc import Callable, Iterable
from itertools import permutations
from random import Random
from statistics import fmean
from typing import NamedTuple

from benchmarks.simulated_ladder import SimulatedLadder
from benchmarks.table import at_most, row
from seabattle_competition.elo import Score
from seabattle_competition.ladder.events import LadderClosed, MatchRecorded, MatchStarted, VersionEntered
from seabattle_competition.ladder.strengths import Results, Strengths
from seabattle_competition.ladder.table import LadderReport

STUDENTS = 30
HER = "bot0"
_RESIGNS = 10_000  # In Elo.
_RING_EDGE = 150


def a_class(seed: int) -> SimulatedLadder:
    simulated = SimulatedLadder(Random(seed))
    for number in range(STUDENTS):
        simulated.hand_in(f"bot{number}")
    return simulated


def in_a_ring(simulated: SimulatedLadder) -> None:
    """Give the students three ways of hiding, each of which beats the next."""
    for one, other in permutations(range(STUDENTS), 2):
        if (other - one) % 3 == 1:
            simulated.edges[f"bot{one}", f"bot{other}"] = _RING_EDGE


class Accuracy(NamedTuple):
    error: float  # The root of the mean square, in Elo.
    held: float  # The share of intervals that hold the truth.
    alarms: float  # The share of tables that show a pairing as unexplained.


def accuracy(seeds: range, change: Callable[[SimulatedLadder], None] = lambda _: None) -> Accuracy:
    """The truth is what endless games between all would give, which is there even with no single order."""
    errors, held, alarms = [], [], []
    for seed in seeds:
        change(simulated := a_class(seed))
        entries = simulated.ladder.listed()
        wins = {
            pair: round(10**6 * simulated.share(pair))
            for pair in permutations(entries, 2)
            if pair[0] < pair[1]
        }
        endless = {pair: Score(won, 10**6 - won) for pair, won in wins.items()}
        truth, report = Strengths(Results(endless, frozenset(entries), 0)).ratings, simulated.close(seed)
        alarms.append(bool(report.unexplained))
        for one in report.standings:
            if one.kind == "hand-in" and one.elo is not None:
                true = truth[one.entry].elo
                errors.append((one.elo - true) ** 2)
                held.append((one.low is None or one.low <= true) and (one.high is None or true <= one.high))
    return Accuracy(fmean(errors) ** 0.5, fmean(held), fmean(alarms))


def _her_elo(report: LadderReport) -> float:
    return next(one.elo or 0 for one in report.standings if one.bot == HER)


def _until_it_rests(simulated: SimulatedLadder) -> None:
    while simulated.play_next():
        pass


def stall(simulated: SimulatedLadder) -> None:
    """Win a few games with a new version, and hold the others back until the ladder closes."""
    entry = simulated.hand_in(HER, simulated.true_elo[1])
    simulated.take(MatchStarted(number := simulated.ladder.matches + 1, (entry, 0)))
    simulated.take(LadderClosed(simulated.ladder.setup.max_games))
    simulated.take(MatchRecorded(number, "", (7, 0, 0)))


def shop(versions: int, play: Callable[[SimulatedLadder], object]) -> Callable[[SimulatedLadder], None]:
    """Hand in versions that differ by a comment, let each play so much, and go back to the luckiest."""

    def trick(simulated: SimulatedLadder) -> None:
        entries = []
        for _ in range(versions):
            entries.append(simulated.hand_in(HER, simulated.true_elo[1]))
            play(simulated)
        ratings = simulated.strengths().ratings
        best = max(ratings.keys() & entries, key=lambda entry: ratings[entry].elo)
        simulated.take(VersionEntered(best, simulated.ladder.entries[best].contender))

    return trick


TRICKS_OF_PLAY = {
    "stalling": stall,
    "30 versions of one match each": shop(30, SimulatedLadder.play_next),
    "15 settled versions": shop(15, _until_it_rests),
}


def gain_from_play(trick: Callable[[SimulatedLadder], None], seed: int) -> tuple[float, float]:
    """Give what she gains in the table from play, over her true strength, and in the final one."""
    _until_it_rests(simulated := a_class(seed))
    trick(simulated)
    from_play = _her_elo(simulated.report())
    if not simulated.ladder.closed:
        simulated.take(LadderClosed(simulated.ladder.setup.max_games))
    simulated.begin_round(seed)
    final = _her_elo(simulated.play_round(seed))
    return from_play and from_play - simulated.true_elo[1], final - _her_elo(a_class(seed).close(seed))


def gain_from_accounts(seed: int, leads: Iterable[float]) -> tuple[float, bool]:
    """Give her gain from accounts, each so many Elo stronger, that resign to her, and whether that shows."""
    honest, cheating = a_class(seed), a_class(seed)
    for number, lead in enumerate(leads):
        for simulated in (honest, cheating):
            simulated.hand_in(f"other{number}", simulated.true_elo[1] + lead)
        cheating.edges[HER, f"other{number}"] = _RESIGNS
    report = cheating.close(seed)
    is_shown = any(one.bot == HER and one.rival.startswith("other") for one in report.unexplained)
    return _her_elo(report) - _her_elo(honest.close(seed)), is_shown


def run(_: object = None) -> None:
    for what, change in (("one order", lambda _: None), ("three ways of hiding in a ring", in_a_ring)):
        found = accuracy(range(1000), change)
        at_most(f"{what}: the final table's error", found.error, 22, "Elo")
        row("the share of true strengths inside their intervals", found.held)
        row("the share of tables with an unexplained pairing", found.alarms)
    for what, trick in TRICKS_OF_PLAY.items():
        from_play, final = zip(*(gain_from_play(trick, seed) for seed in range(20)), strict=True)
        row(f"{what}: gained in the table from play", fmean(from_play), "Elo")
        at_most("in the final table, at most", max(map(abs, final)), 0, "Elo")
    for what, leads in (
        ("a copy of her bot", [0]),
        ("a bot 400 Elo stronger", [400]),
        ("three copies", [0] * 3),
    ):
        gains, shown = zip(*(gain_from_accounts(seed, leads) for seed in range(200)), strict=True)
        at_most(f"other accounts resign to her, {what}: gained", fmean(gains), 25, "Elo")
        row("the share of tables that show it", fmean(shown))
