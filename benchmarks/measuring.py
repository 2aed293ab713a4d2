"""`bot measure` and `bot check` from start to end, beside the same bot's games in memory."""

import multiprocessing
import os
import sys
from functools import partial

from benchmarks.programs import ECHO, HELLO
from benchmarks.rig import Rig, timed
from benchmarks.table import at_least, in_turns, row
from seabattle_bots import Hunter
from seabattle_runner.starters.bot import MyBot
from seabattle_sdk import play

_STARTER = "measured/bot.py:MyBot"
_BOARDS, _DEFAULT_BOARDS, _PROGRAM_BOARDS = 2000, 1000, 500


def run(rig: Rig) -> None:
    rig.run("bot", "new", "measured")
    shared, single = (
        f"echo={sys.executable} {rig.write(name, text)}"
        for name, text in (("many.py", HELLO + ECHO), ("one.py", ECHO))
    )
    measure = partial(_boards_a_second, rig)
    games, starter, by_default, many, one = in_turns(
        {
            "sdk.play of the starter against hunter, on every core": _games_a_second,
            f"the starter, {_BOARDS:,} boards": partial(measure, _STARTER, _BOARDS),
            f"the starter, {_DEFAULT_BOARDS:,} boards": partial(measure, _STARTER, _DEFAULT_BOARDS),
            "an echoing program, many boards at once": partial(measure, shared, _PROGRAM_BOARDS),
            "an echoing program, one board at a time": partial(measure, single, _PROGRAM_BOARDS),
        },
        "boards/s",
    ).values()
    at_least(f"bot measure of the starter / sdk.play, {_BOARDS:,} boards", starter / games, 0.7)
    row(f"the same with {_DEFAULT_BOARDS:,}, which is the default", by_default / games)
    row("bot measure of a program / sdk.play", many / games)
    row("the same, one board at a time", one / games)
    check, least = in_turns(
        {
            "bot check of the starter": partial(_seconds, rig, "check", _STARTER),
            "bot measure of the starter, 2 boards": partial(_seconds, rig, "measure", _STARTER, "--games", 2),
        },
        "s",
    ).values()
    row("bot check / starting the command and the bot", check / least)


def _seconds(rig: Rig, *args: object) -> float:
    return timed(partial(rig.run, "bot", *args, "--json", embedded=True))


def _boards_a_second(rig: Rig, bot: str, boards: int) -> float:
    return boards / _seconds(rig, "measure", bot, "--games", boards)


def _play(seed: int) -> int:
    return play(MyBot, Hunter, seed=seed).shots


def _games_a_second() -> float:
    """The pool's start is not counted."""
    with multiprocessing.get_context("fork").Pool(os.cpu_count()) as pool:
        return _BOARDS / timed(partial(pool.map, _play, range(_BOARDS), 20))
