"""The real matchmaker and fit, over bots whose strengths we know and whose games are drawn by lot."""

from copy import deepcopy
from random import Random
from statistics import fmean

from msgspec.structs import replace

from seabattle_competition.elo import share_of
from seabattle_competition.ladder.closing import steps_for
from seabattle_competition.ladder.decisions import check_event
from seabattle_competition.ladder.events import (
    ClosingRoundBegan,
    Contender,
    LadderClosed,
    LadderCreated,
    LadderEvent,
    LadderFinished,
    MatchRecorded,
    MatchStarted,
    VersionEntered,
)
from seabattle_competition.ladder.matchmaking import next_match
from seabattle_competition.ladder.pace import games_for, usual_games
from seabattle_competition.ladder.plan import closing_games
from seabattle_competition.ladder.state import Ladder, evolve
from seabattle_competition.ladder.strengths import Strengths, results_of
from seabattle_competition.ladder.table import LadderReport, report_of, summary_of, table_of

SPREAD = 250


class SimulatedLadder:
    def __init__(self, random: Random, *, games: int = 100, width: int = 40, max_games: int = 1000) -> None:
        setup = LadderCreated(({"name": "traditional"},), games, 5000, 3, width, max_games)
        self.ladder = Ladder("simulated", setup, 0)
        self.random = random
        self.true_elo = [0.0]
        self.edges: dict[tuple[str, str], float] = {}  # The Elo that one bot has over another, beyond that.
        self.take(VersionEntered(0, Contender("hunter", "built-in")))

    def take(self, event: LadderEvent) -> None:
        check_event(self.ladder, event)
        evolve(self.ladder, event, len(self.ladder.entries))

    def hand_in(self, bot: str, elo: float | None = None) -> int:
        entry = len(self.true_elo)
        self.true_elo.append(self.random.gauss(0, SPREAD) if elo is None else elo)
        self.take(VersionEntered(entry, Contender(bot, "hand-in", bot, f"{entry:064x}", entry)))
        return entry

    def strengths(self) -> Strengths:
        return Strengths(results_of(self.ladder))

    def report(self) -> LadderReport:
        return report_of(summary_of(self.ladder), table_of(self.ladder, self.strengths()))

    def share(self, entries: tuple[int, int]) -> float:
        """Give the first one's chance of winning a game."""
        one, other = (contender.bot for contender in self.ladder.contenders(entries))
        edge = self.edges.get((one, other), 0) - self.edges.get((other, one), 0)
        return share_of(self.true_elo[entries[0]] - self.true_elo[entries[1]] + edge)

    def record(self, entries: tuple[int, int], wins: int, games: int) -> None:
        """A test may give a score that no one match could have."""
        is_lawful = self.ladder.round or games in range(2, self.ladder.setup.games, 2)
        self.take(MatchStarted(self.ladder.matches + 1, entries, games if is_lawful else None))
        self.take(MatchRecorded(self.ladder.matches, "", (wins, games - wins, 0)))

    def play(self, entries: tuple[int, int], games: int | None = None) -> None:
        share, games = self.share(entries), games or usual_games(self.ladder)
        self.record(entries, sum(self.random.random() < share for _ in range(games)), games)

    def play_next(self) -> tuple[int, int] | None:
        """None once it rests."""
        ladder, strengths = self.ladder, self.strengths()
        if entries := next_match(ladder, strengths, dict.fromkeys(ladder.listed(), 1)):
            self.play(entries, games_for(ladder, strengths, entries, quick=entries))
        return entries

    def begin_round(self, seed: int = 0) -> None:
        ladder = self.ladder
        assert ladder.closed and ladder.closed.games
        ring = sorted(ladder.closing_field(), key=lambda entry: ladder.entries[entry].contender.bot)
        Random(seed).shuffle(ring)
        self.take(ClosingRoundBegan(tuple(ring), steps_for(len(ring), ladder.closed.games)))

    def play_round(self, seed: int = 0) -> LadderReport:
        """Play the closing round out. The luck of a pairing depends on the seed and the two names alone."""
        ladder = self.ladder
        assert ladder.round
        for pairing in ladder.round.among(ladder.listed()):
            luck = Random(str([seed, *(one.bot for one in ladder.contenders(pairing.entries))]))
            share = self.share(pairing.entries)
            while games := pairing.next_games:
                self.record(pairing.entries, sum(luck.random() < share for _ in range(games)), games)
        self.take(LadderFinished())
        return self.report()

    def close(self, seed: int = 0, games: int | None = None) -> LadderReport:
        self.take(LadderClosed(closing_games(self.ladder.setup, games)))
        self.begin_round(seed)
        return self.play_round(seed)


def newcomers_errors(newcomers: int, marks: tuple[int, ...] = (200, 600)) -> dict[int, float]:
    """RMS Elo after each number of games. Each meets 50 bots of known strength."""
    random, errors = Random(1), {games: list[float]() for games in marks}
    known = SimulatedLadder(random, width=1, max_games=max(marks))
    for number in range(1, 50):
        entry = known.hand_in(f"bot{number}")
        known.record((entry, 0), round(10**7 * share_of(known.true_elo[entry])), 10**7)
    for _ in range(newcomers):
        simulated = deepcopy(known, {id(random): random})
        entry = simulated.hand_in("newcomer")
        for games in marks:
            simulated.ladder.setup = replace(known.ladder.setup, max_games=games)
            while simulated.play_next():
                pass
            errors[games].append(simulated.strengths().ratings[entry].elo - simulated.true_elo[entry])
    return {games: fmean(error**2 for error in found) ** 0.5 for games, found in errors.items()}
