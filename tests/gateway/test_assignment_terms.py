"""A hand-in is checked, previewed and played under its assignment's terms."""

from importlib.resources import files

import msgspec
import pytest

from seabattle_engine import ruleset_from_toml
from seabattle_runner.hand_ins.archives import pack
from tests.support.authors import Student, call
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.terminals import at_terminal
from tests.support.timings import SHORT_LEASE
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


@pytest.fixture
def served(tmp_path_factory):
    """Each test has an arena of its own, since assignments that have closed cannot be dropped."""
    with running_arena(SHORT_LEASE, tmp_path_factory.mktemp("served"), ["all"]) as running:
        yield running


def coursework(author):
    return {
        one["name"]: one for one in call(author.url, "GET", f"bots/{author.name}/assignments")["assignments"]
    }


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
    assert verdict(ada, {"bot.py": PRYING.encode()})["status"] == "accepted" and not crashes(ada)

    plan(served, {"name": "warm-up", "rules": [SMALL], "deadline": "2080-01-01", "built_ins": True}, strict)
    open_ladder(served, name="final", contest="main", assignment="final")
    assert verdict(boris, {"bot.py": PRYING.encode()})["status"] == "accepted"
    assert crashes(boris)
    found = verdict(boris, {"bot.py": HEIR})
    (absence,) = found["stays_off"]
    assert found["status"] == "accepted" and "which are forbidden" in absence["check"]["problem"]

    # What was accepted while they were allowed loses them with the next assignment.
    call(boris.url, "POST", f"bots/{boris.name}/versions/1/choose")
    call(served.organiser_url, "POST", "contest/close?contest=main&assignment=warm-up")
    assert not crashes(boris)


def test_every_starter_passes_without_the_built_ins(served):
    plan(served, {"name": "first", "rules": ["traditional"]})
    starters = [one for one in (files("seabattle_runner") / "starters").iterdir() if one.is_file()]
    authors = {one.name: Student(served) for one in starters}
    for one in starters:
        authors[one.name].send({one.name: one.read_bytes()})
    for author in authors.values():
        until(lambda author=author: author.version(1)["status"] in ("accepted", "rejected"), 180)
        assert author.version(1)["rules"] == ["traditional"], author.version(1)["log"]
    assert len(authors) == 6


def test_a_student_sees_her_preview_then_her_points_and_may_still_run_trials(served, laptop):
    checks = [{"rival": "random", "games": 20, "wins": wins, "points": 5} for wins in (1, 20)]
    first = {"name": "m1", "rules": [SMALL], "deadline": "2080-01-01", "built_ins": True, "checks": checks}
    last = first | {"name": "final", "deadline": "2090-01-01", "built_ins": False}
    plan(served, first, last)
    ada = Student(served)
    mine = ("--arena", ada.url)
    gives_up = """
    def fire(self, view):
        assert view.opponent == "check" or view.shots or self.random.random() < 0.5, "unlucky"
        return super().fire(view)"""
    laptop.write("bot.py", HEIR.removesuffix(b" pass") + gives_up.encode())

    said = laptop.out("bot", "submit", "bot.py", "--assignment", "m1", *mine)
    assert "of 20 games, it lost" in said and "by crashing" in said and "Error: unlucky" in said
    easy, hard = coursework(ada)["m1"]["checks"]
    assert easy["preview"]["chance"] > 0.9 and hard["preview"]["chance"] < 0.1
    assert f"winning 1 of 20 gives 5 points. In its preview it won {easy['preview']['wins']} of 20" in said
    assert laptop.json("bot", "submit", "bot.py", *mine)["counts_for"]["checks"] == [easy, hard]
    assert "no assignment 'm2'" in laptop.error("bot", "choose", 1, "--assignment", "m2", *mine)
    said = laptop.out("bot", "assignments", *mine, TZ="Asia/Tokyo")
    assert "JST" in said and "counts, unless you hand in another" in said

    call(served.organiser_url, "POST", "contest/close?contest=main&assignment=m1")
    until(lambda: (found := coursework(ada))["m1"]["points"] is not None and not found["final"]["previewing"])
    said = laptop.out("bot", "assignments", *mine)
    assert "earned 5 of 20 points" in said and "in the match main-t000000001, and earned 5 points" in said
    assert "Version 1 fails its check for final. Under small, it imports the built-in bots" in said
    assert "it won 0 of 20 games, so its chance to pass is under 1%" in said
    assert "imports the built-in bots" in laptop.error("bot", "trial", "random", *mine, code=None)

    verdict(ada, own())
    assert "closed" in laptop.error("bot", "choose", 2, "--assignment", "m1", *mine, code=None)
    call(
        ada.url, "POST", f"bots/{ada.name}/versions?filename=bot.zip&assignment=m1", 409, content=pack(own())
    )
    ruling = ("--as", ada.name, "--assignment", "m1", "--arena", served.organiser_url)
    for act in (("submit", "bot.py"), ("choose", 2)):
        code, said = at_terminal(laptop, "n", "bot", *act, *ruling)
        assert code == 2 and f"takes back the points of {ada.name} in m1 (5)" in said
    assert coursework(ada)["m1"]["hand_in"]["number"] == 1
    laptop.run("bot", "choose", 2, *ruling, "--reason", "sent by e-mail")
    acts = call(served.organiser_url, "GET", "contest/history")["acts"]
    assert [act["reason"] for act in acts if act["ruling"]] == ["sent by e-mail"]
    call(served.organiser_url, "POST", "contest/close?contest=main&assignment=final")
    assert "small" in laptop.out("bot", "trial", "hunter", "--games", 2, *mine)
    until(lambda: coursework(ada)["final"]["points"] is not None)


def test_a_version_that_used_the_built_ins_earns_nothing_where_they_are_forbidden(served):
    checks = [{"rival": "random", "games": 4, "wins": 1, "points": 5}]
    first = {"name": "m1", "rules": [SMALL], "deadline": "2080-01-01", "built_ins": True}
    plan(served, first, {"name": "final", "rules": [SMALL], "deadline": "2090-01-01", "checks": checks})
    verdict(ada := Student(served), {"bot.py": HEIR})
    for name in ("m1", "final"):
        call(served.organiser_url, "POST", f"contest/close?contest=main&assignment={name}")
    until(lambda: coursework(ada)["final"]["points"] is not None)
    (check,) = coursework(ada)["final"]["checks"]
    assert check["won"] == 0
    until(lambda: b"cannot be imported" in call(ada.url, "GET", f"bots/{ada.name}/logs/{check['match']}-1"))


def test_a_preview_gives_way_to_a_newer_version_and_outlives_a_kill(served):
    plan(
        served,
        {"name": "m1", "rules": [SMALL], "checks": [{"rival": "random", "games": 8, "wins": 1, "points": 1}]},
    )
    ada, slow = Student(served), "time.sleep(0 if view.opponent == 'check' else {})"
    for number, seconds in ((1, 0.5), (2, 0.05)):
        found = verdict(ada, own(slow.format(seconds)) | {"remark.txt": b"%d" % number})
        until(lambda found=found: f"preview.{ada.name}.{found['version']}" in served.log("all"))
    assert coursework(ada)["m1"]["previewing"]
    served.restart("all")
    until(lambda: not coursework(ada)["m1"]["previewing"])
    assert coursework(ada)["m1"]["checks"][0]["preview"]["games"] == 8
