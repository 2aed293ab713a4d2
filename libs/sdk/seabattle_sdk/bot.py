"""The class that a bot's author subclasses, and the step from its answers to commands."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cached_property
from itertools import count
from operator import index
from random import Random
from typing import Any, ClassVar

from seabattle_engine import (
    Cell,
    Command,
    Fire,
    FireSalvo,
    MoveDutchman,
    PlaceFleet,
    Shift,
    parse_cell,
    random_fleet,
)
from seabattle_engine.masks import random_cell

from .showing import check_kind, viewer
from .view import View

# While a game's bot is made or thinks: the seed of that step, and a number for each bot that begins to draw.
# It cannot be an argument, since `__init__` is the author's, who may also keep other bots as helpers.
_step: ContextVar[tuple[int, Iterator[int]] | None] = ContextVar("step", default=None)
# Games of the first edition were played with `Random(0)` until a bot's first prompt, and must repeat so.
first_edition = ContextVar("first_edition", default=False)


class Bot:
    """Each game gets a new instance. Every method has a default that plays legally, at random."""

    # How many games one process may play. They take turns, so they share the file's variables.
    games_at_once: ClassVar[int] = 1

    @cached_property
    def random(self) -> Random:
        """The game's own, in `__init__` too. Each prompt seeds it anew, so a restart changes nothing."""
        step = None if first_edition.get() else _step.get()
        return Random(f"{step[0]}/{next(step[1])}" if step else 0)

    def place_fleet(self, view: View) -> Sequence[Sequence[Cell]]:
        return random_fleet(view.rules, self.random)

    def fire(self, view: View) -> Cell:
        state = view.state
        return random_cell(state.rules.board_mask ^ state.boards[1 - view.seat].fired, self.random)

    def fire_salvo(self, view: View) -> Sequence[Cell]:
        """By default `fire` is asked for each cell, and sees those already chosen as `?`."""
        cells = []
        for _ in range(view.salvo_size):
            cells.append(cell := _pair(self.fire(view), "fire"))
            view = view._aimed_at(cell) if view.can_fire(cell) else view
        return cells

    def move_dutchman(self, view: View) -> Shift:
        return self.random.choice(view.shifts)

    def game_over(self, view: View) -> None:
        """Called once, when the game ends."""

    def show(self, numbers: Any) -> None:
        """Show a number for each cell, which the debugger draws as a heat map under this move.

        Give rows, as in `rows[y][x]`, a two-dimensional array, or a dict such as `{(x, y): number}`. A cell
        that has None, or is not in the dict, is left blank. A move keeps the last map that it shows.
        """
        check_kind(numbers)
        if look := viewer.get():
            look(numbers)


def new_bot(make: Callable[[], Bot], seed: int) -> Bot:
    """Make the bot for the game that has this seed."""
    before = _step.set((seed << 16, count()))
    try:
        return make()
    finally:
        _step.reset(before)


def think(bot: Bot, view: View, seed: int, turn: int) -> Command:
    bot.random.seed(step := seed << 16 | turn)
    before = _step.set((step, count()))
    try:
        return _command(bot, view)
    finally:
        _step.reset(before)


def unheard_methods(kind: type[Bot]) -> str | None:
    """Say where the defaults will play in the place of what a class's author probably meant."""
    wanted = ("fire", "place_fleet", "fire_salvo", "move_dutchman", "game_over")
    defaults = {name.replace("_", ""): name for name in wanted if getattr(kind, name) is getattr(Bot, name)}
    said = [
        f"rename {name} to {meant}, or it is never called"
        for name in dir(kind)
        if (meant := defaults.get(name.replace("_", "").lower())) and name != meant and name[0] != "_"
        if callable(getattr(kind, name, None))
    ]
    if {"fire", "firesalvo"} <= defaults.keys():
        said.insert(0, f"{kind.__name__} has no method fire, so it fires at random")
    return "; ".join(said) or None


def asked_method(bot: Bot, view: View) -> object:
    """Give the bot's own method that answers this view."""
    want = view.state.wants(view.seat) or "place_fleet"
    return bot.fire if getattr(type(bot), want) is Bot.fire_salvo else getattr(bot, want)


def _command(bot: Bot, view: View) -> Command:
    match view.state.wants(view.seat):
        case "fire":
            return Fire(_pair(bot.fire(view), "fire"))
        case "fire_salvo":
            return FireSalvo(tuple(_pair(cell, "fire_salvo") for cell in bot.fire_salvo(view)))
        case "move_dutchman":
            return MoveDutchman(_pair(bot.move_dutchman(view), "move_dutchman"))
        case _:
            units = bot.place_fleet(view)
            return PlaceFleet(tuple(tuple(_pair(cell, "place_fleet") for cell in unit) for unit in units))


def _pair(answer: Any, method: str) -> Cell:
    """Lists, numpy's integers and names such as `b7` will all do."""
    if isinstance(answer, str):
        return parse_cell(answer)
    try:
        x, y = answer
        return index(x), index(y)
    except (TypeError, ValueError):
        raise TypeError(f"{method} gave {answer!r} where two whole numbers, (x, y), were expected") from None
