"""People's games against hand-ins, below the page."""

import sqlite3
from contextlib import closing
from itertools import product

import psutil
import pytest

from seabattle_protocol import limits
from seabattle_tournaments.offers import SHOWN, Candidate, offers_among
from tests.support.authors import Student, call
from tests.support.cli import of_type
from tests.support.platforms import needs_sandbox
from tests.support.services import running_arena
from tests.support.sockets import Guest
from tests.support.waiting import until

RULES = "single-cell"
PLAN = 'name = "main"\nzone = "UTC"\n{}\n[[assignments]]\nname = "main"\nmove_ms = 1500\nbuilt_ins = false\n'
# It misbehaves only against a person, and so passes its check.
BOT = """import importlib, os, time
from seabattle_sdk import Bot

class Mine(Bot):
    def fire(self, view):
        print("a secret of hers")
        if "guest" in view.events[0].players:
            {}
        return view.unfired[0]
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_arena({}, tmp_path_factory.mktemp("people"), ["all"]) as running:
        describe(running, "")
        yield running


def describe(site, line):
    return site.cli.out("contest", "create", site.cli.write("plan.toml", PLAN.format(line).encode()), "--yes")


def author(site, habit="pass"):
    student = Student(site)
    student.hand_in({"bot.py": BOT.format(habit).encode(), "bot.toml": f'rules = ["{RULES}"]'.encode()})
    assert student.version(1)["status"] == "accepted", student.version(1)["log"]
    return student


def sql(site, statement, *values):
    file = site.cli.folder / "home/arena.db"
    with closing(sqlite3.connect(file, timeout=30, isolation_level=None)) as database:
        return database.execute(statement, values).fetchall()


def await_no_sandbox(site):
    until(lambda: not sql(site, "SELECT * FROM seats WHERE tournament LIKE 'play-%'"))


def play_out(guest, made):
    """Fire in reading order until the game ends. Give its last event."""
    cells = product(range(10), repeat=2)
    with guest.sit(made) as seat:
        guest.place(seat, RULES)
        while (line := seat.hears())["type"] != "game_over":
            if line.get("want") == "fire":
                seat.answer(line, cell=next(cells))
        return line["events"][-1]


def why_not(site, name, rules=RULES):
    return site.json("/api/rivals/hand-ins", name=name, rules=rules)["named"]["why"]


def expect_withheld(site, name, why, rules=RULES):
    refused = Guest(site.url).call("POST", "challenges", rules=rules, rival=f"@{name}")
    assert (refused.status_code, refused.json()["values"]["why"]) == (409, why)
    until(lambda: why_not(site, name, rules) == why)
    return refused.text


def test_a_large_class_is_searched_and_never_listed_whole():
    every = [Candidate(f"s{at:03}", f"Ёж {at}", None, "author", None, {}) for at in range(500)]
    found = offers_among(every, RULES, " ёЖ 4", "s007")
    assert (len(found.hand_ins), found.found, found.named.why) == (SHOWN, 111, "author")
    assert [one.name for one in offers_among(every, RULES, "@S499", None).hand_ins] == ["s499"]
    assert offers_among(every, RULES, "", "nobody").hand_ins == []


@pytest.mark.slow
@needs_sandbox
def test_a_whole_game_has_two_clocks_no_rating_and_no_log(site):
    ada, guest = author(site), Guest(site.url)
    made = guest.challenge(f"@{ada.name}", RULES)
    with guest.sit(made) as seat:
        assert 200_000 < seat.hears(want="place_fleet")["time_ms"] <= 240_000
        programs = psutil.Process(site.processes["all"].pid).children(recursive=True)
        assert psutil.Process().nice() + 10 in {one.nice() for one in programs}
    assert play_out(guest, made)["reason"] == "fleet_destroyed"
    until(lambda: site.json(f"/api/tournaments/{made['id']}")["status"] == "finished")
    await_no_sandbox(site)
    export = site.cli.out("audit", "export", made["id"])
    assert site.cli.json("audit", "verify", "-", stdin=export.encode())["moves"] > 2
    (setup,) = of_type(site.json(f"/api/games/{made['game']}/events")["events"], "game_started")
    assert (setup["move_ms"], setup["guest_clocks"]["move_ms"], setup["rated"]) == (1500, 120_000, False)
    assert "a secret of hers" not in export and site.json(f"/api/bots/{ada.name}")["records"] == []
    assert sql(site, "SELECT * FROM bot_logs WHERE account = ?", ada.name) == []


@pytest.mark.slow
@needs_sandbox
@pytest.mark.parametrize(
    ("habit", "ending"),
    [
        ("time.sleep(600)", {"reason": "timeout", "limit_ms": 1500}),
        ("os._exit(1)", {"reason": "crashed"}),
        ("importlib.import_module('seabattle_bots')", {"reason": "crashed"}),
    ],
)
def test_one_that_hangs_crashes_or_wants_the_built_ins_loses(site, habit, ending):
    guest = Guest(site.url)
    assert ending.items() <= play_out(guest, guest.challenge(f"@{author(site, habit).name}", RULES)).items()
    until(lambda: [one["result"] for one in guest.json("GET", "challenges")["finished"]] == ["won"])


@pytest.mark.slow
@needs_sandbox
def test_each_reason_for_which_one_is_not_offered(site):
    ada, empty = author(site), Student(site)
    name, organiser = ada.name, site.organiser_url
    until(lambda: why_not(site, name) is None)
    expect_withheld(site, empty.name, "no_hand_in")
    expect_withheld(site, "nobody", "unknown")

    assert "may not" in site.cli.out("bot", "challenges", "off", "--arena", ada.url)
    call(empty.url, "PUT", f"bots/{name}/challenges", 403, json={"allowed": True})
    expect_withheld(site, name, "author")
    assert site.cli.json("bot", "challenges", "on", "--arena", ada.url)["allowed"]

    assert "may no longer" in describe(site, "challenges = false")
    describe(site, "")  # A file that is silent lifts no ban, and nor does a deadline in another zone.
    call(organiser, "PUT", "contest/deadline", json={"at": 4_000_000_000_000, "zone": "Europe/Helsinki"})
    expect_withheld(site, name, "contest")
    assert "contest forbids" in site.cli.out("bot", "challenges", "--arena", ada.url)
    describe(site, "challenges = true")
    history = site.cli.out("contest", "history")
    assert all(f"{act} people's games" in history for act in ("forbade", "allowed")), history

    sql(site, "UPDATE versions SET rules = replace(rules, 'passed', 'failed') WHERE account = ?", name)
    expect_withheld(site, name, "rules")
    assert why_not(site, name, "salvo") is None

    call(organiser, "POST", f"contest/students/{name}/disqualification", json={"reason": "Copied"})
    assert "Copied" not in expect_withheld(site, name, "disqualified", "salvo")
    call(
        organiser, "POST", "contest/teams", json={"team": "Pair", "members": [empty.name, Student(site).name]}
    )
    expect_withheld(site, empty.name, "idle")
    site.cli.run("bot", "remove", name)
    expect_withheld(site, name, "unknown")


@pytest.mark.slow
@needs_sandbox
def test_games_are_bounded_in_number_and_in_time(site):
    bots = [f"@{author(site).name}" for _ in range(3)]
    await_no_sandbox(site)

    def start(address, rival, guest=None):
        guest = guest or Guest(site.url, f"192.0.2.{address}")
        answer = guest.call("POST", "challenges", rules=RULES, rival=rival).json()
        return answer.get("values", {}).get("why") or answer.get("code") or "started"

    first = Guest(site.url, "192.0.2.1")
    assert [start(1, rival, first) for rival in bots[:2]] == ["started", "guest_hand_in_games"]
    assert [start(1, bots[0]) for _ in range(3)] == ["started", "started", "busy"]
    assert [start(1, bots[1]) for _ in range(2)] == ["started", "address_hand_in_games"]
    assert [start(2, rival) for rival in bots[1:] * 2] == ["started"] * 4
    assert (start(3, bots[2]), start(3, "random")) == ("full", "started")

    late = (limits.HAND_IN_GAME_MINUTES + 1) * 60_000
    until(lambda: first.json("GET", "challenges")["challenges"][0]["status"] == "playing")
    sql(site, "UPDATE challenges SET at = at - ? WHERE version IS NOT NULL", late)
    until(lambda: [one["reason"] for one in first.json("GET", "challenges")["finished"]] == ["aborted"], 90)
    until(lambda: not sql(site, "SELECT * FROM seats WHERE version IS NOT NULL"))
    assert start(1, bots[0], first) == "started"
