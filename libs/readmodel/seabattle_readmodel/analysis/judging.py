"""Goes through a game's shots, and marks the worst. docs/bots.md has the rules of the marks."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from seabattle_bots.admiral.positions import Array, flags_of
from seabattle_engine import (
    Board,
    Cell,
    Event,
    GameStarted,
    Ruleset,
    SalvoFired,
    ShotFired,
    evolve,
    seen_by,
    start,
)
from seabattle_engine.masks import bit, cells_of, mask_of
from seabattle_sdk import View

from .answers import Analysis, Gap, JudgedMove, JudgedShot, Mark, SideSummary
from .chances import BUDGET, Chances, Weigher
from .proofs import is_open

# The chance that a shot gave away. It must also have had no more than half of the better cell's.
_MISTAKE, _BLUNDER = 0.2, 0.45
# The likeliest cell is not always the best. A shot whose worth is this near the admiral's own is not marked.
_AS_GOOD = 0.4
_DIGITS = 4


def analyse(
    game: str, setup: GameStarted, events: Sequence[tuple[int, Event]], budget: int = BUDGET
) -> Analysis:
    """Analyse a game from the events after its first, each with its `seq`."""
    rules, moves = setup.rules, list[JudgedMove]()
    weighers = Weigher(rules, budget), Weigher(rules, budget)
    judges = _Judge(rules), _Judge(rules)
    # The odds are made from `public` alone. `whole` only tells which cells of a salvo hit.
    whole = public = start(setup)
    told = list[Event]()
    for seq, event in events:
        if isinstance(event, (ShotFired, SalvoFired)):
            cells = event.cells if isinstance(event, SalvoFired) else (event.cell,)
            chances, target = weighers[event.seat].chances(View(public, event.seat, told)), 1 - event.seat
            shots = [
                JudgedShot(cell, bool(bit(cell) & whole.boards[target].afloat), None, None, None, None)
                for cell in cells
            ]
            judges[event.seat].judge(shots, public.boards[target], chances)
            moves.append(JudgedMove(seq, event.seat, shots, _as_bytes(chances)))
        told.append(seen_by(event, None))
        whole, public = evolve(whole, event), evolve(public, told[-1])
    sides = [
        _summary([shot for move in moves if move.seat == seat for shot in move.shots], weigher.gap)
        for seat, weigher in enumerate(weighers)
    ]
    return Analysis(game, sides, moves)


class _Judge:
    """Judges one seat's moves, in their order."""

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._empty = 0  # The cells that are proved to hold no ship, where that is done one by one.
        # Each cell's chance when a shot was marked for passing it over. One oversight gets one mark.
        self._passed = np.zeros(rules.width * rules.height)

    def judge(self, shots: list[JudgedShot], board: Board, chances: Chances | None) -> None:
        """Fill in the shots of one move."""
        wasted = [shot for shot in shots if not self._is_open(board, shot.cell, chances)]
        # A salvo must be full, so its shots are no waste once every cell that is open is in it.
        if wasted:
            others = cells_of(self._rules.board_mask & ~board.fired & ~mask_of(shot.cell for shot in shots))
            better = (cell for cell in others if self._is_open(board, cell, chances))
            for shot, _ in zip(wasted, better, strict=False):
                shot.mark = "wasted"
        if chances is None:
            return
        for shot, best in self._pairs(shots, board, chances):
            shot.chance = round(float(chances.chance[self._index(shot.cell)]), _DIGITS)
            shot.best_chance = round(float(chances.chance[best]), _DIGITS)
            shot.best = (best % self._rules.width, best // self._rules.width)
            if len(shots) > 1:
                choices = np.arange(len(self._passed)) == best
            else:  # The rest of a ship whose place is known can be sunk at any time, and tells nothing new.
                choices = chances.open if chances.settled is None else ~chances.settled
            if not shot.mark and not shot.hit:  # Whoever hit may have known the rival better than the odds.
                shot.mark = self._mark(shot.cell, choices, chances)

    def _index(self, cell: Cell) -> int:
        return cell[1] * self._rules.width + cell[0]

    def _is_open(self, board: Board, cell: Cell, chances: Chances | None) -> bool:
        if self._rules.movable:  # A cell that was empty need not stay so.
            return is_open(self._rules, board, cell)
        if chances:
            return bool(chances.open[self._index(cell)])
        if not bit(cell) & self._empty and not is_open(self._rules, board, cell):
            self._empty |= bit(cell)
        return not bit(cell) & self._empty

    def _pairs(
        self, shots: list[JudgedShot], board: Board, chances: Chances
    ) -> Iterator[tuple[JudgedShot, int]]:
        """Pair the worst shot with the best cell left out, and so on. One as good is its own best."""
        chance = chances.chance.round(_DIGITS)
        taken = flags_of(self._rules, board.fired | mask_of(shot.cell for shot in shots))
        ranked = np.argsort(-chance, kind="stable")
        others = iter(ranked[~taken[ranked]].tolist())
        for shot in sorted(shots, key=lambda shot: (chance[self._index(shot.cell)], not shot.mark)):
            own = self._index(shot.cell)
            other = next(others, own)
            yield shot, other if chance[other] > chance[own] else own

    def _mark(self, cell: Cell, choices: Array, chances: Chances) -> Mark | None:
        """Mark a shot that passed over one of `choices` which was far likelier."""
        chance, own = chances.chance, self._index(cell)
        better = choices & (chance >= max(chance[own] + _MISTAKE, 2 * chance[own]))
        news = chance[better & (chance >= self._passed + _MISTAKE)]
        if not len(news):
            return None
        if chances.worth and (worth := chances.worth())[own] >= worth[chances.open].max() - _AS_GOOD:
            return None
        self._passed[better] = np.maximum(self._passed, chance)[better]
        # A Dutchman's high chances come from a few outlines of a sample, and seldom come true.
        return "blunder" if news.max() - chance[own] >= _BLUNDER and not self._rules.movable else "mistake"


def _as_bytes(chances: Chances | None) -> bytes | None:
    if chances is None:
        return None
    scaled: bytes = np.rint(255 * chances.chance / (chances.chance.max() or 1)).astype(np.uint8).tobytes()
    return scaled


def _summary(shots: Sequence[JudgedShot], gap: Gap | None) -> SideSummary:
    weighed, marks = [shot for shot in shots if shot.best], Counter(shot.mark for shot in shots)
    expected, best = (
        sum(shot.chance or 0 for shot in weighed),
        sum(shot.best_chance or 0 for shot in weighed),
    )
    return SideSummary(
        shots=len(shots),
        hits=sum(shot.hit for shot in shots),
        weighed=len(weighed),
        weighed_hits=sum(shot.hit for shot in weighed),
        expected_hits=round(expected, 2),
        mean_chance=round(expected / len(weighed), _DIGITS) if weighed else None,
        mean_best_chance=round(best / len(weighed), _DIGITS) if weighed else None,
        mistakes=marks["mistake"],
        blunders=marks["blunder"],
        wasted=marks["wasted"],
        gap=gap,
    )
