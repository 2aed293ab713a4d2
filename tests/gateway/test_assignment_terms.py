"""A hand-in is checked and played under its assignment's terms."""

from importlib.resources import files

import msgspec
import pytest

from seabattle_engine import ruleset_from_toml
from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

SMALL = msgspec.to_builtins(
    ruleset_from_toml('name = "small"\nwidth = 5\nheight = 5\nfleet = [{size = 3}, {size = 2}]')
)
HEIR = b"from seabattle_bots import Hunter\nclass Mine(Hunter): pass"
OWN = """
import time
from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 16

    def fire(self, view):
        {}
        return self.random.choice(view.unfired)
"""
# It gives up wherever it can read the built-ins, but for its check.
PRYING = """
import importlib.util, pathlib
(folder,) = importlib.util.find_spec("seabattle_bots").submodule_search_locations
SEES = len(list(pathlib.Path(folder).rglob("*"))) > 1
""" + OWN.format("assert not SEES or view.opponent == 'check'")


def own(each="", claim=None):
    return {
        "bot.py": OWN.format(each).encode(),
        "bot.toml": f'rules = ["{claim}"]'.encode() if claim else b"",
    }


def plan(site, *assignments, contest="main"):
    call(site.organiser_url, "PUT", "contest", json={"name": contest, "assignments": assignments})


def verdict(author, sent):
    return author.version(author.hand_in(sent)["number"])


def open_ladder(site, **form):
    call(site.organiser_url, "POST", "ladders", json=form)
    call(site.organiser_url, "POST", f"ladders/{form['name']}/pause")


def test_it_must_pass_its_assignments_rules_and_clocks_and_no_other_contests(served, laptop):
    ada = Student(served)
    plan(served, {"name": "m1", "rules": [SMALL], "game_ms": 400})
    plan(served, {"name": "volley", "rules": ["salvo"], "built_ins": True}, contest="club")
    open_ladder(served, name="clubs", rules=["salvo"], contest="club")

    found = verdict(ada, own("assert view.rules.width > 5", claim="traditional"))
    assert found["status"] == "rejected" and "passes small, whatever its bot.toml claims" in found["log"]
    found = verdict(ada, own("time.sleep(0.1)"))
    assert found["status"] == "rejected" and "used up the 0.4 s that it has for a whole game" in found["log"]
    # A bot that goes by its clock is shown the true one.
    found = verdict(ada, own("time.sleep(view.time_ms / 10_000)"))
    assert (found["status"], found["rules"], found["stays_off"]) == ("accepted", ["small"], [])
    assert "clubs" not in found["log"]

    said = " ".join(laptop.out("bot", "toolchains", "--arena", ada.url).split())
    assert "for m1 must pass small. It has 5,000 ms for a move and 400 ms for a game" in said
    offer = served.json("/api/toolchains", contest="club")
    assert (offer["rules"], offer["ladders"]) == (["salvo"], {"clubs": ["salvo"]})
    assert offer["limits"]["built_ins"] and "may not be imported" in said


def test_the_built_ins_are_hidden_wherever_its_assignment_or_the_ladders_says(served):
    ada, boris = Student(served), Student(served)

    def crashes(author):
        trial = {"rival": "random", "rules": "single-cell", "games": 2}
        match = call(author.url, "POST", f"bots/{author.name}/trials", json=trial)["id"]

        def endings():
            games = served.json("/api/games", tournament=match)["games"]
            return len(found := [one["reason"] for one in games if one["reason"]]) == 2 and found

        return "crashed" in until(endings)

    strict = {"name": "final", "rules": [SMALL], "deadline": "2090-01-01"}
    plan(served, strict)
    found = verdict(ada, {"bot.py": HEIR})
    assert found["status"] == "rejected" and "The assignment final forbids the built-in bots" in found["log"]
    assert verdict(ada, {"bot.py": PRYING.encode()})["status"] == "accepted"

    plan(served, {"name": "warm-up", "rules": [SMALL], "deadline": "2080-01-01", "built_ins": True}, strict)
    open_ladder(served, name="final", contest="main", assignment="final")
    assert verdict(boris, {"bot.py": PRYING.encode()})["status"] == "accepted"
    assert (crashes(ada), crashes(boris)) == (False, True)
    found = verdict(boris, {"bot.py": HEIR})
    (absence,) = found["stays_off"]
    assert found["status"] == "accepted" and "forbidden there" in absence["check"]["problem"]


def test_every_starter_passes_without_the_built_ins(served):
    plan(served, {"name": "first", "rules": ["traditional"]})
    starters = [one for one in (files("seabattle_cli") / "starters").iterdir() if one.is_file()]
    authors = {one.name: Student(served) for one in starters}
    for one in starters:
        authors[one.name].send({one.name: one.read_bytes()})
    for author in authors.values():
        until(lambda author=author: author.version(1)["status"] in ("accepted", "rejected"), 180)
        assert author.version(1)["rules"] == ["traditional"], author.version(1)["log"]
    assert len(authors) == 6
