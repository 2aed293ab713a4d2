"""The sandboxes in which a ladder plays a hand-in."""

from collections import defaultdict
from functools import partial

import pytest

from seabattle_tournaments.saved_runs import PROCESSES
from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

GAMES = 40  # For each of five bots.
RULES = "width = 5\nheight = 5\nfleet = [{size = 2}]"
# It plays one game at a time, and says in each which process that is, and what it found as it started.
BOT = """
import os
from seabattle_sdk import Bot

ballast = b"x" * {megabytes} * 2**20
own, found = os.urandom(8).hex(), os.path.exists("/tmp/notes")
open("/tmp/notes", "w").close()

class MyBot(Bot):
    def place_fleet(self, view):
        print(own, found)
        return super().place_fleet(view)
"""


def processes_by_match(site, author):
    """Gives, for each of her matches of the full size, what its processes said."""
    said, games = (
        defaultdict(list),
        site.cli.json("game", "list", "--bot", author.name, "--limit", 1000)["games"],
    )
    for game in (one["id"] for one in games):
        log = until(partial(call, author.url, "GET", f"bots/{author.name}/logs/{game}"))
        said[game.rpartition("-")[0]].append(tuple(log.split()))
    return [set(lines) for lines in said.values() if len(lines) == GAMES // 4]


def test_each_match_has_new_sandboxes_and_a_large_bot_has_few(served):
    served.cli.run("ladder", "create", "term", "--rules", served.cli.write("rules.toml", RULES))
    call(served.organiser_url, "POST", "ladders/term/pause")
    light, large = Student(served), Student(served)
    for author, megabytes in ((light, 0), (large, 70)):
        author.hand_in({"bot.py": BOT.format(megabytes=megabytes).encode()})
    served.cli.run("ladder", "close", "term", "--games", GAMES, "--wait")
    many, few = processes_by_match(served, light), processes_by_match(served, large)
    assert len(many) == len(few) == 4
    processes = [one for match in many + few for one in match]
    assert len(set(processes)) == len(processes), "no process plays in two matches"
    assert {found for _, found in processes} == {b"False"}, "none finds what another has left"
    assert (max(map(len, few)), max(map(len, many))) == (2, PROCESSES)
