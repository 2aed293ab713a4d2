"""A Swiss round: the pairing with the least squared difference in points, and no rematch or second bye."""

from itertools import islice

import rustworkx

from .scoreboard import Scoreboard

_RIVALS = 6


def swiss_round(scoreboard: Scoreboard) -> tuple[list[tuple[str, str]], list[str]]:
    """One always exists while fewer rounds than half the field have been played (Dirac's theorem)."""
    ranked = sorted(scoreboard.records, key=lambda bot: -scoreboard.records[bot].half_points)
    rivals = _RIVALS
    # Each bot is offered its nearest rivals first, since a complete graph of 1,024 takes minutes.
    while 2 * len(matched := _match(scoreboard, ranked, rivals)) < len(ranked):
        if rivals > len(ranked):
            raise ValueError("no pairing is left without a rematch")
        rivals *= 4
    pairs = [(ranked[one], ranked[other]) for one, other in matched if other < len(ranked)]
    return pairs, [ranked[one] for one, other in matched if other == len(ranked)]


def _match(scoreboard: Scoreboard, ranked: list[str], rivals: int) -> list[tuple[int, int]]:
    """Pairs of ranks. In an odd field the rank after the last stands for the bye."""
    size = len(ranked)
    points = [scoreboard.records[bot].half_points for bot in ranked]
    points.append(points[-1] - 1)
    edges: list[tuple[int, int]] = []
    for one, bot in enumerate(ranked):
        new = (other for other in range(one + 1, size) if not scoreboard.have_met(bot, ranked[other]))
        edges += [(one, other) for other in islice(new, rivals)]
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
