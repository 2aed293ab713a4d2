"""Large tournaments."""

import json
import time
from random import Random

from benchmarks.rig import Rig
from benchmarks.table import at_most, row
from seabattle_competition.scoreboard import Meeting, Scoreboard
from seabattle_competition.swiss import swiss_round

_BOTS = 1024
_ROUNDS = 10


def run(rig: Rig) -> None:
    at_most(f"the slowest of {_ROUNDS} Swiss rounds of {_BOTS:,} bots", _swiss(), 5, "s")
    (small, _), (large, memory) = (play_tiny_games(rig, games) for games in (10_000, 100_000))
    row("the director's time for a game, 100,000 / 10,000", large / small)
    at_most("the director's memory", memory, 500, "MB")


def _swiss() -> float:
    scoreboard, random, slowest = Scoreboard(f"bot{n}" for n in range(_BOTS)), Random(0), 0.0
    for _round in range(_ROUNDS):
        began = time.perf_counter()
        pairs, _ = swiss_round(scoreboard)
        slowest = max(slowest, time.perf_counter() - began)
        for pair in pairs:
            scoreboard.meetings[pair] = Meeting()
            for _ in range(4):
                scoreboard.add_played(pair, random.randrange(2), "fleet_destroyed")
    return slowest


def play_tiny_games(rig: Rig, games: int) -> tuple[float, float]:
    """A round robin of five. A game of a few moves costs the director as much as any."""
    rules = rig.write("tiny.toml", "width = 2\nheight = 1\nfleet = [{size = 1}]")
    text = f'rules = "{rules}"\ngames = {games // 10}\ncapacity = 400\nbots = {["random"] * 5}'
    before, memory = rig.cpu_seconds()["director"], 0.0
    running = rig.start("tournament", "run", rig.write("large.toml", text), "--json")
    while running.poll() is None:
        memory = max(memory, rig.megabytes("director"))
        time.sleep(0.2)
    assert json.loads(rig.finish(running))["games"] == games
    spent = rig.cpu_seconds()["director"] - before
    return row(f"the director's CPU for a game, of {games:,}", spent / games * 1e6, "µs"), memory
