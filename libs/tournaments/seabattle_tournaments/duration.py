"""How long a tournament takes, from each bot's pace. It does no I/O.

Games that may all start together last as long as their slowest chain: a bot's processes, which think for
one game at a time, a bot's room for games, the cores, or the arena. Rounds that wait for each other add up.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from seabattle_competition.events import TournamentStarted
from seabattle_competition.plan import pairing_games, rounds_of
from seabattle_competition.rounds import berger_round, needs_results

# Round figures for two cores: the arena's share of one move, its moves a second, and its pause for a round.
_MOVE_SECONDS = 0.004
_MOVES_A_SECOND = 12_000
_ROUND_SECONDS = 0.1

_Pairs = Sequence[tuple[str, str]]


class Load(NamedTuple):
    """A bot's seconds of thinking in one game, and of CPU. Then its room for games, and its processes."""

    thinking: float
    cpu: float
    capacity: int
    processes: int


def seconds_of(setup: TournamentStarted, loads: Mapping[str, Load], moves: float, cores: int) -> float:
    """`loads` has only the bots that will play. `moves` are both sides' in one game."""
    return sum(
        _stage_seconds([pair for pair in pairs if {*pair} <= loads.keys()], loads, setup, moves, cores)
        for pairs in _stages(setup, loads)
    )


def _stages(setup: TournamentStarted, loads: Mapping[str, Load]) -> Iterator[_Pairs]:
    """Give the pairs that play side by side. A Swiss's are not known, so a fixed table stands in for them."""
    bots = [player.name for player in setup.players]
    if setup.format == "gauntlet":
        yield [(bots[0], rival) for rival in bots[1:]]
    elif setup.format == "knockout":
        yield from _knockout_rounds(bots, loads)
    elif needs_results(setup):
        yield from (berger_round(bots, number)[0] for number in range(1, rounds_of(setup) + 1))
    else:
        yield list(combinations(bots, 2))


def _knockout_rounds(bots: list[str], loads: Mapping[str, Load]) -> Iterator[_Pairs]:
    """The slower bot of each pair is taken to go through."""

    def slowness(bot: str) -> float:
        return loads[bot].thinking / loads[bot].processes if bot in loads else -1

    while len(bots) > 1:
        places = 1 << (len(bots) - 1).bit_length()
        byes = places - len(bots)
        yield (pairs := [(bots[seed], bots[places - 1 - seed]) for seed in range(byes, places // 2)])
        bots = [*bots[:byes], *(max(pair, key=slowness) for pair in pairs)]


def _stage_seconds(
    pairs: _Pairs, loads: Mapping[str, Load], setup: TournamentStarted, moves: float, cores: int
) -> float:
    each, rivals, waiting = pairing_games(setup), Counter[str](), defaultdict[str, float](float)
    for pair in pairs:
        for bot, rival in (pair, pair[::-1]):
            rivals[bot] += 1
            waiting[bot] += loads[rival].thinking
    chains = [len(pairs) * each * moves / _MOVES_A_SECOND]
    for bot, met in rivals.items():
        load, games = loads[bot], met * each
        game = moves * _MOVE_SECONDS + load.thinking + waiting[bot] / met
        chains += [math.ceil(games / load.capacity) * game, games * load.thinking / load.processes]
    cpu = sum(met * each * loads[bot].cpu for bot, met in rivals.items()) / cores
    return _ROUND_SECONDS + max(*chains, chains[0] + cpu)
