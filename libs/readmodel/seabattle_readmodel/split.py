"""How much of the lead in a match comes from firing, and how much from hiding.

A match alone cannot tell, since each bot fires only at the other's fleets. So an imitation of either
bot clears both fleets of each game. What it needs for one more than for the other is hiding, and the rest of
the lead is firing. The loser's imitation also finishes its board, so that both bots have a count of shots.

One fixed shooter would not do: ships along the edges are hard for some shooters to find, and easy for others.
"""

import os
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from seabattle_competition.means import estimate
from seabattle_competition.tournament import Tournament
from seabattle_engine import Board, Cell, Fire, FireSalvo, Game, SalvoFired, ShotFired, attempt, evolve, start
from seabattle_errors import ConflictError
from seabattle_protocol.codec import GAME_EVENTS
from seabattle_protocol.entries import Entry, is_over
from seabattle_service.offload import offload

from .answers import GAMES_AT_ONCE
from .boards import setup_of
from .rulesets import ruleset_key

if TYPE_CHECKING:  # It brings numpy, which must not load before `serve` has limited its threads.
    from seabattle_bots.imitation import Manner, Study

History: TypeAlias = list[Entry]
Histories: TypeAlias = Callable[[Sequence[str]], Awaitable[dict[str, History]]]

_FEWEST_GAMES = 10
_SAMPLE_CELLS = 20_000  # Two seconds' work, or so.
# An imitation is not the bot. With less room than this, bots that fire alike were said to differ in firing.
_ERROR_OF_LEAD = 0.1  # A share of it.
_ERROR_OF_PART = 0.5  # In shots.
_QUICK_EVENTS = 3000
_PLAYED_OUT = ("fleet_destroyed", "accuracy")


@dataclass
class Shots:
    """A mean number of shots in a game.

    The range is the 95% interval of the mean, widened by the error of imitation.
    """

    mean: float
    low: float
    high: float


@dataclass
class Split:
    """How many shots `bot` is ahead of `rival`. `lead` is the sum of `firing` and `hiding`."""

    bot: str
    rival: str
    games: int
    lead: Shots
    firing: Shots
    hiding: Shots


def _is_a_race(movable: bool, rounds: int | None) -> bool:
    """Say whether a ruleset's games are races to clear a board.

    A Dutchman's moves answer one shooter's hits alone, and in rounds nobody need clear a board.
    """
    return not movable and rounds is None


def _races_of(tournament: Tournament) -> list[dict[str, Any]]:
    return [rules for rules in tournament.setup.rules if _is_a_race(rules["movable"], rules["rounds"])]


def sample_size(tournament: Tournament) -> int:
    """Say how many of a match's first games a report looks at."""
    cells = max((int(rules["width"] * rules["height"]) for rules in _races_of(tournament)), default=100)
    return _SAMPLE_CELLS // max(cells, 100)


def has_sample(tournament: Tournament) -> bool:
    """Say whether the games that a report looks at are over, in a match that goes on."""
    sample = sample_size(tournament)
    if len(tournament.setup.players) != 2 or tournament.games < sample:
        return False
    to_come = [pairing.next_number for pairing in tournament.waiting.values()]
    return all(number > sample for number in [*to_come, *(one.number for one in tournament.in_play.values())])


async def _games_of(tournament: Tournament, histories: Histories, most: int | None) -> AsyncIterator[History]:
    """Yield a match's first finished games by number, since those that end first are the short ones."""
    if len(tournament.setup.players) != 2:
        raise ConflictError(f"{tournament.id} is no match: it has {len(tournament.setup.players):,} bots")
    if not _races_of(tournament):
        raise ConflictError("a split needs rules in which no ship moves, and no `rounds` are set")
    numbers = range(1, min(tournament.numbered, most or tournament.numbered) + 1)
    for done in range(0, len(numbers), GAMES_AT_ONCE):
        found = await histories(ids := [f"{tournament.id}-{n}" for n in numbers[done : done + GAMES_AT_ONCE]])
        for game in ids:
            if game in found and is_over(found[game]):
                yield found[game]


class _Played(NamedTuple):
    """One game of a match.

    The pairs have the match's first bot first. A bot's shots are at the other's board.
    """

    number: str
    game: Game
    boards: tuple[Board, Board]
    shots: tuple[list[tuple[Board, Cell]], ...]


class Splitter:
    """Splits a match's lead into firing and hiding.

    It studies the bots in the first `sample_size` games, so the rest need no more memory.
    """

    def __init__(self, tournament: Tournament) -> None:
        self._bot, self._rival = (player.name for player in tournament.setup.players[:2])
        self._sample = sample_size(tournament)
        self._waiting: list[_Played] = []
        self._studies: dict[str, tuple[Study, Study]] = {}
        self._manners: dict[str, list[Manner]] = {}
        self._lead, self._firing, self._hiding = Counter[int](), Counter[int](), Counter[int]()

    def add(self, history: History) -> None:
        from seabattle_runner.processes.program import ONE_THREAD

        os.environ.setdefault(*ONE_THREAD)  # On a busy machine, NumPy's threads make this many times slower.
        from seabattle_bots.imitation import Study

        if not (played := _played(history, self._bot)):
            return
        self._waiting.append(played._replace(shots=()))
        if (key := ruleset_key(rules := played.game.rules)) not in self._manners:
            studies = self._studies.setdefault(key, (Study(rules), Study(rules)))
            for study, shots in zip(studies, played.shots, strict=True):
                study.add_game(shots)
        if len(self._waiting) >= self._sample:
            self._count_waiting()

    def split(self, histories: Iterable[History] = ()) -> Split:
        """Give the split over the games that were added, and these."""
        for history in histories:
            self.add(history)
        self._count_waiting()
        if (games := self._lead.total()) < _FEWEST_GAMES:
            raise ConflictError(f"a split needs {_FEWEST_GAMES} games that were played out, and has {games}")
        error = _ERROR_OF_LEAD * abs(estimate(self._lead)[0])
        parts = (_shots(part, error + _ERROR_OF_PART) for part in (self._firing, self._hiding))
        return Split(self._bot, self._rival, games, _shots(self._lead, error), *parts)

    def _count_waiting(self) -> None:
        while self._studies:
            key, studies = self._studies.popitem()
            self._manners[key] = [study.manner() for study in studies]
        for number, game, (own, other), _ in self._waiting:
            ours, theirs = self._manners[ruleset_key(game.rules)]
            # Not seeded by the id, which differs between two runs of one seed.
            cleared = partial(_cleared, game, random := Random(number))
            lead, either = cleared(theirs, own) - cleared(ours, other), random.choice((ours, theirs))
            hiding = cleared(either, _unhurt(own)) - cleared(either, _unhurt(other))
            self._lead[lead] += 1
            self._firing[lead - hiding] += 1
            self._hiding[hiding] += 1
        self._waiting.clear()


async def split_of(tournament: Tournament, histories: Histories, most: int | None) -> Split:
    """Split a match's lead, or raise `ConflictError` with the reason why it cannot be split."""
    splitter = Splitter(tournament)
    async for history in _games_of(tournament, histories, most):
        splitter.add(history)
    return splitter.split()


async def split_aside(tournament: Tournament, histories: Histories) -> Split:
    """Split the lead in a match's first `sample_size` games, without holding this process up."""
    games = [history async for history in _games_of(tournament, histories, sample_size(tournament))]
    is_quick = sum(map(len, games)) < _QUICK_EVENTS
    return await offload(partial(Splitter(tournament).split, games), is_quick=is_quick)


def _played(history: History, bot: str) -> _Played | None:
    game, shots = start(setup_of(history)), (list[tuple[Board, Cell]](), list[tuple[Board, Cell]]())
    if not _is_a_race(game.rules.movable, game.rules.rounds):
        return None
    for _, event in GAME_EVENTS.decode_all(history[1:]):
        if isinstance(event, ShotFired):
            shots[event.seat].append((game.boards[1 - event.seat], event.cell))
        elif isinstance(event, SalvoFired):
            shots[event.seat].extend((game.boards[1 - event.seat], cell) for cell in event.cells)
        game = evolve(game, event)
    if not game.outcome or game.outcome.reason not in _PLAYED_OUT:
        return None
    seat, number = game.setup.players.index(bot), history[0].stream.rpartition("-")[2]
    return _Played(number, game, (game.boards[seat], game.boards[1 - seat]), (shots[seat], shots[1 - seat]))


def _shots(values: Counter[int], error: float) -> Shots:
    mean, margin = estimate(values)
    return Shots(*(round(value, 2) for value in (mean, mean - margin - error, mean + margin + error)))


def _unhurt(board: Board) -> Board:
    return Board(placed=True, units=board.units, afloat=sum(board.units))


def _cleared(played: Game, random: Random, manner: "Manner", board: Board) -> int:
    """Count the shots that the board has had once an imitator has sunk what is left on it."""
    from seabattle_bots.imitation import Imitator

    rules, own = played.rules, Board(placed=True)
    imitator = Imitator(rules, manner, random)
    while board.afloat:
        game = Game(played.setup, rules, (own, board), 0)
        cells = imitator.aim(board, game.salvo_size(0))
        event = attempt(game, 0, Fire(cells[0]) if rules.shots == 1 else FireSalvo(tuple(cells)))[0]
        board = evolve(game, event).boards[1]
    return board.fired.bit_count()
