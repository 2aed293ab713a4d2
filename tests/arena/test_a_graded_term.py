"""Two contests go through a term side by side, on real servers that are killed while they grade."""

import csv
import io

import pytest

from tests.support.authors import call
from tests.support.cli import Cli
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import small_rules
from tests.support.services import SERVICES, running_arena
from tests.support.timings import SHORT_LEASE
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

ALGORITHMS = """
name = "algorithms"
zone = "Europe/Helsinki"

[[assignments]]
name = "m1"
rules = ["small.toml"]
deadline = "2990-02-01 18:00"
checks = [{ rival = "random", games = 40, wins = 20, points = 10 }]

[[assignments]]
name = "final"
rules = ["small.toml"]
deadline = "2990-05-31 18:00"
checks = [{ rival = "random", games = 40, wins = 20, points = 2.5 }]
ladder = { above = { random = 5 }, games = 60 }
"""
CLUB = """
name = "club"

[[assignments]]
name = "spring"
rules = ["small.toml"]
deadline = "2990-03-01 18:00"
checks = [{ rival = "random", games = 40, wins = 20, points = 7 }]
"""
ROSTERS = {
    "algorithms": "login,full name\nAQuill,Ada Quill\nbreed,Boris Reed\nvlind,Vera Lind\ngashby,Gleb Ashby\n",
    "club": "login,full name\nAQuill,Ada Quill\ndfell,Dina Fell\n",
}
GOOD = """
from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 8

    def fire(self, view):
        beside = [cell for hit in view.hits for cell in view.neighbours(hit)]
        return self.random.choice(beside or [cell for cell in view.unfired if sum(cell) % 2] or view.unfired)
"""
GIVES_UP = GOOD.replace("return", "assert view.opponent == 'check'\n        return")
ORIGINAL = """
from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 8

    def room(self, view, cell):
        total = 0
        for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
            steps = 1
            while steps < 3 and (cell[0] + dx * steps, cell[1] + dy * steps) in self.free:
                steps += 1
            total += steps * steps
        return total + 100 * sum(abs(cell[0] - x) + abs(cell[1] - y) == 1 for x, y in view.hits)

    def fire(self, view):
        self.free = set(view.unfired)
        scored = sorted((self.room(view, cell) + self.random.random(), cell) for cell in view.unfired)
        return scored[-1][1]
"""
COPY = ORIGINAL.replace("room", "space").replace("steps", "n").replace("total = 0", "total = 0  # Ours.\n")
REASON = "in hospital"


def by_login(sheet):
    return {row["login"]: row for row in csv.DictReader(io.StringIO(sheet.removeprefix("\ufeff")))}


class Term:
    def __init__(self, arena, cli):
        self.arena, self.cli, self.accounts = arena, cli, {}
        small_rules(cli)
        for (contest, roster), plan in zip(ROSTERS.items(), (ALGORITHMS, CLUB), strict=True):
            cli.run("contest", "create", cli.write(f"{contest}.toml", plan))
            added = cli.out("bot", "add", "--from", cli.write("class.csv", roster), "--contest", contest)
            self.accounts[contest] = by_login(added)

    def url(self, contest, login):
        return self.arena.url_as(login, self.accounts[contest][login]["password"])

    def ask(self, contest, login, method, path, status=200, **how):
        account = call(url := self.url(contest, login), "GET", "account")["name"]
        return call(url, method, f"bots/{account}/{path}", status, **how)

    def send(self, contest, login, source, status=200):
        return self.ask(contest, login, "POST", "versions?filename=bot.py", status, content=source)

    def hand_in(self, contest, login, source):
        path = f"versions/{self.send(contest, login, source)['number']}"
        until(lambda: self.ask(contest, login, "GET", path)["status"] == "accepted")

    def act(self, contest, assignment, *words):
        return self.cli.run("contest", *words, "--contest", contest, "--assignment", assignment)

    def report(self, contest, assignment):
        found = self.arena.json(f"/api/contests/{contest}")["assignments"]
        return next(one for one in found if one["name"] == assignment)

    def graded(self, contest, assignment):
        until(lambda: (now := self.report(contest, assignment))["graded"] == now["players"], 180)
        sheet = by_login(self.act(contest, assignment, "gradebook").stdout)
        return {
            login: (row[f"{assignment}_points"], row[f"{assignment}_hash"]) for login, row in sheet.items()
        }


def points_of(grades):
    return {login: float(points) for login, (points, _) in grades.items()}


def test_two_contests_side_by_side(servers, tmp_path):
    (tmp_path / "laptop").mkdir()
    with (
        running_arena(servers.fresh() | SHORT_LEASE, tmp_path, [*SERVICES, "worker"]) as arena,
        Cli(tmp_path / "laptop", {"SEABATTLE_ARENA_URL": arena.organiser_url}) as cli,
    ):
        term = Term(arena, cli)
        ladder = until(lambda: term.report("algorithms", "final")["ladder_name"])
        cli.run("ladder", "pause", ladder)  # Its closing round plays all the same.
        for contest, login, source in (
            ("algorithms", "AQuill", GOOD),
            ("algorithms", "breed", GIVES_UP),
            ("club", "AQuill", GIVES_UP),
            ("club", "dfell", GOOD),
        ):
            term.hand_in(contest, login, source)

        # Vera's build cannot end before the deadline, since there is no worker then.
        arena.processes["worker"].kill()
        arena.processes["worker"].wait()
        assert term.send("algorithms", "vlind", GOOD)["status"] == "waiting"
        term.act("algorithms", "m1", "close")
        arena.restart("worker")
        until(
            lambda: term.ask("algorithms", "AQuill", "GET", "assignments")["assignments"][0]["checks"][0][
                "match"
            ]
        )
        for service in ("referee", "director", "query", "worker"):
            arena.restart(service)
        m1 = term.graded("algorithms", "m1")
        assert points_of(m1) == {"AQuill": 10, "breed": 0, "vlind": 10, "gashby": 0}
        assert term.report("club", "spring")["status"] == "open"

        term.hand_in("algorithms", "breed", ORIGINAL)
        term.hand_in("algorithms", "AQuill", GIVES_UP)
        term.act("algorithms", "final", "deadline", "2990-06-30 18:00")
        cli.run("contest", "create", "algorithms.toml")
        term.act("club", "spring", "close")
        spring = term.graded("club", "spring")
        assert points_of(spring) == {"AQuill": 0, "dfell": 7}
        term.send("club", "AQuill", GOOD, status=409)
        assert term.graded("algorithms", "m1") == m1

        term.act("algorithms", "m1", "extend", "gashby", "1h", "--reason", REASON)
        assert term.report("algorithms", "m1")["graded"] == 3
        term.hand_in("algorithms", "gashby", GOOD)
        term.act("algorithms", "m1", "extend", "gashby", "none")
        assert term.graded("algorithms", "m1") == m1
        term.act("algorithms", "m1", "extend", "gashby", "1s")
        ruled = term.graded("algorithms", "m1")
        assert ruled | {"gashby": m1["gashby"]} == m1 and ruled["gashby"][0] == "10"

        assistant = cli.json("contest", "staff", "add", "sam", "--contest", "algorithms")["url"]
        team = cli.json("contest", "team", "add", "vlind", "gashby", "--arena", assistant)["team"]["name"]
        term.hand_in("algorithms", "gashby", COPY)
        term.act("algorithms", "final", "close")
        until(lambda: arena.json(f"/api/ladders/{ladder}")["status"] in ("closing", "closed"))
        arena.restart("director")
        final = term.graded("algorithms", "final")
        assert points_of(final) == {"AQuill": 0, "breed": 7.5, "vlind": 7.5, "gashby": 7.5}
        assert (term.graded("algorithms", "m1"), term.graded("club", "spring")) == (ruled, spring)

        (pair,) = cli.json("contest", "similar", "--assignment", "final", "--arena", assistant)["pairs"]
        assert set(pair["bots"]) == {team, term.accounts["algorithms"]["breed"]["name"]}
        key, table = cli.out("audit", "key").strip(), arena.json(f"/api/ladders/{ladder}")
        cli.run("contest", "disqualify", team, "--reason", "copied from Boris Reed", "--arena", assistant)
        struck = arena.json(f"/api/ladders/{ladder}")
        assert (struck["struck"], len(struck["standings"])) == ([team], len(table["standings"]) - 1)
        assert points_of(term.graded("algorithms", "final")) == {
            "AQuill": 0,
            "breed": 7.5,
            "vlind": 0,
            "gashby": 0,
        }
        assert term.graded("algorithms", "m1") == ruled  # They earned that before they were a team.
        for page in ("contests/algorithms", f"ladders/{ladder}"):
            assert cli.json("audit", "verify", f"{arena.url}/#/{page}", "--key", key)["ladders"] == [struck]
        cli.run("contest", "disqualify", team, "--undo")
        cli.run("contest", "team", "leave", "vlind")
        assert (term.graded("algorithms", "final"), arena.json(f"/api/ladders/{ladder}")) == (final, table)
        assert f"sam disqualified {team}" in cli.out("contest", "history", "--contest", "algorithms")
        assert REASON in cli.out("contest", "history", "--contest", "algorithms")
        assert REASON not in cli.out("contest", "history", "--contest", "club")

        exports = {name: cli.out("contest", "export", "--contest", name) for name in ROSTERS}
        by_address = cli.json("audit", "verify", f"{arena.url}/#/contests/algorithms", "--key", key)
        book = by_login(cli.out("contest", "gradebook", "--contest", "algorithms"))
    with Cli(cli.folder) as auditor:
        audited = auditor.json("audit", "verify", "-", "--key", key, stdin=exports["algorithms"].encode())
    assert audited["contests"] == by_address["contests"]
    (proved,) = audited["contests"]
    assert {
        one["name"]: (one["grades"]["m1"]["points"], one["grades"]["final"]["points"])
        for one in proved["accounts"]
    } == {row["name"]: (float(row["m1_points"]), float(row["final_points"])) for row in book.values()}
    assert [one["by"] for one in proved["rulings"]] == ["organiser", "organiser", 1, "organiser"]
    private = [REASON, "aquill", "breed", "vlind", "gashby", "dfell", "quill", "boris reed"]
    assert not [word for word in private for export in exports.values() if word in export.lower()]
