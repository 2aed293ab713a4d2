"""A game's analysis in the terminal."""

from collections.abc import Sequence

from seabattle_engine import cell_name
from seabattle_readmodel.analysis.answers import Analysis, Gap, Mark

from .output import count, plain, print_table

_MARKS: dict[Mark | None, str] = {
    None: "",
    "mistake": "? mistake",
    "blunder": "?? blunder",
    "wasted": "wasted: no ship could be there",
}
_GAPS: dict[Gap, str] = {
    "rules": "this fleet can lie in too many ways to weigh",
    "effort": "they need more work than an analysis may take",
    "tangle": "the admiral could not explain the hits",
}


def print_analysis(analysis: Analysis, players: Sequence[str], seq: int) -> None:
    """Print the shots up to the event `seq`, and then the whole game's summary."""
    if not analysis.moves:
        print("\nNo shot was fired, so there is nothing to analyse.")
        return
    shots = [
        [
            move.seq,
            players[move.seat],
            cell_name(shot.cell),
            "hit" if shot.hit else "miss",
            _percent(shot.chance),
            _percent(shot.best_chance),
            shot.best and cell_name(shot.best),
            _MARKS[shot.mark],
        ]
        for move in analysis.moves
        if move.seq <= seq
        for shot in move.shots
    ]
    print("\nEach shot's chance of a hit, by the admiral's odds from what the shooter knew:\n")
    print_table([">seq", "player", "cell", "result", ">chance", ">best", "at", "mark"], shots)
    print()
    print_table(
        [
            "whole game",
            ">shots",
            ">hits",
            ">expected",
            ">chance",
            ">best",
            ">mistakes",
            ">blunders",
            ">wasted",
        ],
        (
            [
                name,
                side.shots,
                side.hits,
                f"{side.expected_hits:.1f}" if side.weighed else None,
                _percent(side.mean_chance),
                _percent(side.mean_best_chance),
                side.mistakes,
                side.blunders,
                side.wasted,
            ]
            for name, side in zip(players, analysis.sides, strict=True)
        ),
    )
    print(
        "\nThe chances are means for a shot. More hits than expected are luck, or a good guess at the rival."
    )
    for name, side in zip(players, analysis.sides, strict=True):
        if side.gap:
            rest = f" The expected hits are of the rest, which made {side.weighed_hits}." * bool(side.weighed)
            without = count(side.shots - side.weighed, "shot")
            print(f"There are no odds for {without} of {plain(name)}, since {_GAPS[side.gap]}.{rest}")


def _percent(chance: float | None) -> str | None:
    return None if chance is None else f"{chance:.1%}"
