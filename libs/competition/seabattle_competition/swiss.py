"""A Swiss round: the pairing with the least squared difference in points, and no rematch or second bye."""

from collections.abc import Iterator
from itertools import chain, islice

import rustworkx

from .scoreboard import Scoreboard

_RIVALS = 6
_MOST_OPENINGS = 2


def swiss_round(scoreboard: Scoreboard) -> tuple[list[tuple[str, str]], list[str]]:
    """A whole one exists while fewer rounds than half the field have been played (Dirac's theorem).

    After withdrawals there may be none, and then each bot that is left over has a bye.
    """
    ranked = sorted(scoreboard.remaining, key=lambda bot: -scoreboard.records[bot].half_points)
    for balanced in (True, False):
        rivals = _RIVALS
        # Each bot is offered its nearest rivals first, since a complete graph of 1,024 takes minutes.
        while True:
            matched = _match(scoreboard, ranked, rivals, balanced)
            if (whole := 2 * len(matched) >= len(ranked)) or rivals >= len(ranked):
                break
            rivals *= 4
        if whole:
            break
    pairs = [(ranked[one], ranked[other]) for one, other in matched if other < len(ranked)]
    paired = set(chain(*pairs))
    return pairs, [bot for bot in ranked if bot not in paired]


def _may_meet(scoreboard: Scoreboard, bot: str, rival: str, balanced: bool) -> bool:
    """`balanced` keeps apart two bots that are both owed the first shot, or both the second."""
    openings = scoreboard.records[bot].openings + scoreboard.records[rival].openings
    return not scoreboard.have_met(bot, rival) and not (balanced and abs(openings) >= 2 * _MOST_OPENINGS)


def _match(scoreboard: Scoreboard, ranked: list[str], rivals: int, balanced: bool) -> list[tuple[int, int]]:
    """Pairs of ranks. In an odd field the rank after the last stands for the bye."""
    size = len(ranked)
    points = [scoreboard.records[bot].half_points for bot in ranked]
    points.append(points[-1] - 1)
    edges: list[tuple[int, int]] = []
    for one, bot in enumerate(ranked):
        new = (other for other in range(one + 1, size) if _may_meet(scoreboard, bot, ranked[other], balanced))
        edges += [(one, other) for other in islice(new, rivals)]
    if balanced and rivals > _RIVALS:
        edges = list(dict.fromkeys([*edges, *_far_edges(scoreboard, ranked)]))
    if size % 2:
        unrested = (one for one in reversed(range(size)) if not scoreboard.records[ranked[one]].byes)
        edges += [(one, size) for one in islice(unrested, rivals)]
    # Distance in rank only chooses between pairings that are as good on points.
    costs = [(points[one] - points[other]) ** 2 * size * size + other - one for one, other in edges]
    ceiling = max(costs, default=0) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size + size % 2))
    graph.add_edges_from([(*edge, ceiling - cost) for edge, cost in zip(edges, costs, strict=True)])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)


def _far_edges(scoreboard: Scoreboard, ranked: list[str]) -> Iterator[tuple[int, int]]:
    """Where the first shot decides games, the bots that are owed the same one crowd an end of the table.

    They would all be offered the same few rivals, so each also gets some of its own, further in.
    """
    for sign in (1, -1):
        openings = [sign * scoreboard.records[bot].openings for bot in ranked]
        places = sorted(range(len(ranked)), reverse=sign < 0)
        others = [place for place in places if openings[place] < _MOST_OPENINGS]
        for nth, one in enumerate(place for place in places if openings[place] >= _MOST_OPENINGS):
            for other in others[nth : nth + _RIVALS]:
                if not scoreboard.have_met(ranked[one], ranked[other]):
                    yield min(one, other), max(one, other)
