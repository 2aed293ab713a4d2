"""The ladder: how well and how soon it places a newcomer, and how fast it gives a large table."""

import asyncio
import json
import time
from functools import partial
from itertools import count
from random import Random
from statistics import fmean, quantiles
from typing import Any

from benchmarks.rig import Rig, timed
from benchmarks.simulated_ladder import SimulatedLadder, newcomers_errors
from benchmarks.table import at_most, in_turns, row
from seabattle_competition.ladder.table import summary_of, table_of
from seabattle_store import ladders
from seabattle_store.postgres import Postgres

_STUDENTS = 27
_PATIENCE_SECONDS = 1800
# The starter, made better or worse as students make it.
_STUDENT = """
from seabattle_sdk import Bot

class MyBot(Bot):
    games_at_once = {games_at_once}

    def fire(self, view):
        cells = view.unfired
        if self.random.random() < {tidy}:
            wrecks = [(x, y) for y, row in enumerate(view.enemy) for x, mark in enumerate(row) if mark == "#"]
            barred = {{(x + dx, y + dy) for x, y in wrecks for dx in (-1, 0, 1) for dy in (-1, 0, 1)}}
            barred |= {{(x + dx, y + dy) for x, y in view.hits for dx in (-1, 1) for dy in (-1, 1)}}
            cells = [cell for cell in cells if cell not in barred] or cells
        beside = [cell for hit in view.hits for cell in view.neighbours(hit) if cell in cells]
        if beside and self.random.random() < {eager}:
            return self.random.choice(beside)
        return self.random.choice(cells)
"""


def run(rig: Rig) -> None:
    _simulated()
    _large_table(rig)
    _newcomers(rig)


def _simulated() -> None:
    for (games, error), target in zip(newcomers_errors(400).items(), (30, 18), strict=True):
        at_most(f"a newcomer's error after {games} games, among known bots", error, target, "Elo")
    errors, inside, games_each = [], [], []
    for seed in range(20):
        simulated = SimulatedLadder(Random(seed))
        entries = [simulated.hand_in(f"bot{number}") for number in range(29)]
        while simulated.play_next():
            pass
        ratings = simulated.strengths().ratings
        for entry in entries:
            rating, true = ratings[entry], simulated.true_elo[entry]
            errors.append((rating.elo - true) ** 2)
            inside.append(
                (rating.low is None or rating.low <= true) and (rating.high is None or true <= rating.high)
            )
            games_each.append(simulated.ladder.entries[entry].score.games)
    row("30 unknown bots, until it rests: the error", fmean(errors) ** 0.5, "Elo")
    row("the share of true strengths inside their intervals", fmean(inside))
    row("games for each", fmean(games_each))


def _large_table(rig: Rig) -> None:
    """Each of 100 bots has 10 versions, and each version plays 50 matches against the others of its day."""
    simulated = SimulatedLadder(random := Random(0))
    ladder = simulated.ladder
    for number in range(1, 1000):
        entry = simulated.hand_in(f"bot{number % 100}")
        rivals = [one for one in ladder.listed() if one != entry]
        while ladder.games < 1000 * (number + 1):
            simulated.play((entry, random.choice(rivals)))
    row(
        f"fitting {len(ladder.entries):,} versions to {ladder.games:,} results",
        timed(simulated.strengths),
        "s",
    )

    async def write() -> None:
        database = Postgres(rig.env["SEABATTLE_DATABASE_URL"])
        try:
            await database.write(ladders.save, summary_of(ladder), table_of(ladder, simulated.strengths()))
            results = list(ladder.meetings.items())
            for start in range(0, len(results), 2000):
                await database.write(ladders.add_results, ladder.name, results[start : start + 2000])
        finally:
            await database.close()

    def fetch(path: str) -> None:
        rig.http.get(f"{rig.url()}/api/ladders/{ladder.name}{path}").raise_for_status()

    asyncio.run(write())
    for what, path in (("its table", ""), ("one bot's versions and rivals", "/bots/bot7")):
        times = [timed(partial(fetch, path)) for _ in range(40)]
        at_most(f"{what}, at p95", 1000 * quantiles(times, n=20)[-1], 100, "ms")


def hand_in_a_class(rig: Rig, students: int) -> None:
    """Hand in `student0` and so on. Their files stay in the rig's folder."""
    random = Random(0)
    for number in range(students):
        habits = {"tidy": random.random() ** 2, "eager": 1 - random.random() ** 2}
        file = rig.write(
            f"student{number}.py", _STUDENT.format(games_at_once=128 if number % 3 else 1, **habits)
        )
        rig.run("bot", "add", f"student{number}", "--json")
        rig.run("bot", "submit", file, "--as", f"student{number}", "--json")


def _newcomers(rig: Rig) -> None:
    def table() -> dict[str, Any]:
        found: dict[str, Any] = rig.http.get(f"{rig.url()}/api/ladders/term").raise_for_status().json()
        return found

    def await_rest() -> None:
        began = time.monotonic()
        while table()["status"] != "resting":
            if time.monotonic() - began > _PATIENCE_SECONDS:
                raise SystemExit("the ladder does not come to rest")
            time.sleep(0.5)

    def hand_in_a_starter() -> float:
        name = f"newcomer{next(numbers)}"
        rig.run("bot", "add", name, "--json")
        rig.run("bot", "new", name)
        began = time.monotonic()
        rig.run("bot", "submit", name, "--as", name, "--json")
        while True:
            (own,) = (one for one in table()["standings"] if one["bot"] == name)
            if None not in (own["low"], own["high"]) and own["high"] - own["low"] <= 100:
                break
            if own["settled"]:
                raise SystemExit(f"a starter has played all its games, and is not within 50 Elo: {own}")
            time.sleep(0.25)
        seconds = time.monotonic() - began
        games.append(own["games"])
        await_rest()
        rig.run("ladder", "leave", "term", "--as", name)
        return seconds

    numbers, games = count(1), list[int]()
    hand_in_a_class(rig, _STUDENTS)
    rig.run("ladder", "create", "term", "--hand-ins-only")
    took, rested = timed(await_rest), table()
    row(f"a new ladder of {rested['bots']} bots rests after {rested['games']:,} games", took, "s")
    (median,) = in_turns({"from `bot submit` of the starter to ± 50 Elo": hand_in_a_starter}, "s").values()
    row("its games by then", fmean(games))
    at_most("a starter is placed in", median, 60, "s")
    if json.loads(rig.run("ladder", "close", "term", "--now", "--json"))["status"] != "closed":
        raise SystemExit("the ladder does not close")
