"""Users' own bots: programs on standard input and output, beside built-ins and beside bare pipes."""

import os
import select
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import partial
from itertools import cycle

from benchmarks.release import FIRST_RELEASE, released_source
from benchmarks.rig import Rig, rate
from benchmarks.table import at_least, in_turns, row

ECHO = """
import json, sys
for line in sys.stdin:
    if "suggestion" in (prompt := json.loads(line)):
        print(json.dumps(prompt["suggestion"]), flush=True)
"""
HELLO = """print('{"type":"hello","games_at_once":128}', flush=True)"""
_BARE_GAMES = 8
_BARE_SECONDS = 3


def run(rig: Rig) -> None:
    _starters(rig)
    _echoes(rig)
    _without_opting_in(rig)


def _match(rig: Rig, *args: object, embedded: bool = True) -> float:
    return rate(rig.match(*args, embedded=embedded))


def _starters(rig: Rig) -> None:
    rig.run("bot", "new", "starter")
    bots = {"random": "random", "the Python starter": "starter/bot.py:MyBot"}
    measures = {
        f"{name} against hunter, {where}": partial(
            _match, rig, bot, "hunter", "--games", 1000, embedded=embedded
        )
        for where, embedded in (("embedded", True), ("on the stack", False))
        for name, bot in bots.items()
    }
    random, starter, random_on_stack, starter_on_stack = in_turns(measures, "moves/s").values()
    at_least("the starter / random, embedded", starter / random, 0.4)
    at_least("the starter / random, on the stack", starter_on_stack / random_on_stack, 0.4)


def _echoes(rig: Rig) -> None:
    echo = rig.write("shared_echo.py", HELLO + ECHO)
    game = rig.match(f"a={echo}", "hunter", "--games", 1, embedded=True)["id"] + "-1"
    prompts = rig.run("game", "prompts", game, "--seat", "a", embedded=True).splitlines(keepends=True)[:-1]
    match = partial(_match, rig, f"a={echo}", f"b={echo}", "--games", 512)
    bare, embedded, stack = in_turns(
        {
            f"echoing programs on bare pipes, {_BARE_GAMES} games": partial(_bare_pipes, rig, echo, prompts),
            "echoing programs, embedded": match,
            "echoing programs, on the stack": partial(match, embedded=False),
        },
        "moves/s",
    ).values()
    at_least("echoing programs, embedded / bare pipes", embedded / bare, 0.2)
    at_least("echoing programs, on the stack / bare pipes", stack / bare, 0.12)


def _bare_pipes(rig: Rig, program: str, prompts: list[bytes]) -> float:
    """Two processes for each game take turns at a real game's prompts. Nothing reads their answers."""
    with ExitStack() as running:
        start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=rig.folder)
        bots = [running.enter_context(start([sys.executable, program])) for _ in range(2 * _BARE_GAMES)]
        pipes = [(bot.stdin.fileno(), bot.stdout.fileno()) for bot in bots if bot.stdin and bot.stdout]
        rival_of = {output: pipes[place ^ 1][0] for place, (_, output) in enumerate(pipes)}
        poll, lines = select.poll(), cycle(prompts)
        for output in rival_of:
            os.read(output, 4096)  # Its hello.
            poll.register(output, select.POLLIN)
        for given, _ in pipes[::2]:
            os.write(given, next(lines))
        moves, began = 0, time.perf_counter()
        while (seconds := time.perf_counter() - began) < _BARE_SECONDS:
            for output, _ in poll.poll():
                if os.read(output, 4096).endswith(b"\n"):
                    os.write(rival_of[output], next(lines))
                    moves += 1
        for bot in bots:
            bot.kill()
    return moves / seconds


def _without_opting_in(rig: Rig) -> None:
    with released_source(FIRST_RELEASE) as source:
        if source is None:
            return
        (folder := rig.folder / "released").mkdir()
        echo = rig.folder / rig.write("echo.py", ECHO)
        measures = {
            f"one game a process, embedded at capacity 8, {name}": partial(
                _match, one, f"a={echo}", f"b={echo}", "--games", 128, "--capacity", 8
            )
            for name, one in (("now", rig), (FIRST_RELEASE, Rig(folder, source)))
        }
        now, then = in_turns(measures, "moves/s").values()
    at_least(f"one game a process, now / {FIRST_RELEASE}", now / then, 1.5)
    row("the same at capacity 1", _match(rig, f"a={echo}", f"b={echo}", "--games", 32), "moves/s")
