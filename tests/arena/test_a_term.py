"""A contest from its roster to its audit, and the `ladder` commands, run from another machine."""

import json
import zipfile

import jsonschema
import pytest

from seabattle_protocol.schema import json_schema
from tests.support.cli import Cli, rows_of
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import small_rules
from tests.support.services import SERVICES, running_arena
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, needs_sandbox]

ROSTER = "name;full name\nada;Ада Л.\nboris;Борис П.\nvera;Вера И.\ngleb;Глеб У.\n"
BLIND = """
from seabattle_sdk import Bot

class Mine(Bot):
    games_at_once = 16

    def fire(self, view):
        return self.random.choice(view.unfired)
"""
GIVES_UP = BLIND.replace("return", "assert view.opponent == 'check'\n        return")


def table(cli):
    return {row["bot"]: row for row in cli.json("ladder", "status", "term")["standings"]}


def await_rest(arena, versions):
    def rests():
        report = arena.json("/api/ladders/term")
        return (report["status"], report["versions"]) == ("resting", versions)

    until(rests, 180)


@pytest.mark.journey
def test_a_contest_from_its_roster_to_its_audit(servers, tmp_path):
    (tmp_path / "laptop").mkdir()
    with (
        running_arena(servers.fresh(), tmp_path, [*SERVICES, "worker"]) as arena,
        Cli(tmp_path / "laptop", {"SEABATTLE_ARENA_URL": arena.organiser_url}) as cli,
    ):
        accounts = rows_of(cli.out("bot", "add", "--from", cli.write("class.csv", ROSTER)))

        def hand_in(name, source, code=0):
            url = arena.url_as(name, accounts[name]["password"])
            return cli.run("bot", "submit", cli.write("bot.py", source), "--arena", url, code=code)

        rules = small_rules(cli)
        cli.run("ladder", "create", "term", "--rules", rules, "--games", 8, "--max-games", 24)
        hand_in("ada", GIVES_UP)
        hand_in("boris", BLIND)
        assert "SyntaxError" in hand_in("vera", "def fire(:", code=1).stdout
        until(lambda: arena.json("/api/ladders/term")["playing"])
        arena.restart("director")
        await_rest(arena, versions=5)
        before = table(cli)
        assert before.keys() == {"ada", "boris", "random", "hunter", "admiral"}
        assert (before["ada"]["rank"], before["ada"]["wins"], before["ada"]["low"]) == (5, 0, None)
        assert before["hunter"]["elo"] == 0

        hand_in("ada", BLIND + "# Mended.\n")
        await_rest(arena, versions=6)
        ada = table(cli)["ada"]
        assert ada["number"] == 2 and ada["games"] >= 24 and ada["elo"] > before["ada"]["elo"]

        cli.run("contest", "deadline", "2020-05-31 18:00")
        assert "hand-ins closed" in hand_in("vera", BLIND, code=2).stderr
        cli.run("contest", "deadline", "none")
        cli.run("contest", "close")
        cli.run("contest", "extend", "vera", "1h")
        boris = ("--arena", arena.url_as("boris", accounts["boris"]["password"]))
        assert "only the organiser" in cli.error("ladder", "leave", "term", *boris)
        cli.run("ladder", "leave", "term", "--as", "boris")
        provisional = rows_of(cli.out("contest", "gradebook", "--ladder", "term"))
        assert provisional["boris"]["ladder_rank"] == "taken off"
        assert "only the organiser" in cli.error("ladder", "join", "term", *boris)
        cli.run("ladder", "join", "term", "--as", "boris")
        hand_in("vera", BLIND)
        assert "hand-ins closed" in hand_in("boris", GIVES_UP, code=2).stderr
        await_rest(arena, versions=7)
        assert "2 to 24 games" in cli.error("ladder", "close", "term", "--games", 26)
        forecast = cli.json("ladder", "close", "term", "--games", 11, "--dry-run")
        assert (forecast["games_each"], forecast["bots"], forecast["games"]) == (10, 6, 30)
        assert forecast["with_time"] == ["vera"]
        assert cli.json("ladder", "close", "term", "--games", 10)["status"] == "closing"
        closed = until(lambda: (found := arena.json("/api/ladders/term"))["status"] == "closed" and found)
        assert {(row["games"], row["provisional"]) for row in closed["standings"]} == {(10, False)}
        assert cli.json("ladder", "close", "term", "--wait") == closed
        assert "takes nobody new" in cli.error("ladder", "join", "term", "--as", "gleb")
        standings = {row["bot"]: row for row in closed["standings"]}

        cup = f'format = "knockout"\nrules = "{rules}"\ngames = 3\nbots = ["@vera", "@boris", "@ada"]'
        final = cli.json("tournament", "run", cli.write("final.toml", cup), "--seed-from", "term")
        assert cli.out("contest", "history").count(f"started the tournament {final['id']}") == 1
        seeds = [player["name"] for player in cli.history(final["id"])[0]["players"]]
        assert [standings[bot]["rank"] for bot in seeds] == sorted(standings[bot]["rank"] for bot in seeds)

        grades = rows_of(cli.out("contest", "gradebook", "--ladder", "term", "--tournament", final["id"]))
        assert {
            name: (row["hand_in"], row["version"], row["identical_to"]) for name, row in grades.items()
        } == {
            "ada": ("accepted", "2", ""),
            "boris": ("accepted", "1", "vera"),
            "vera": ("accepted", "2", "boris"),
            "gleb": ("none", "", ""),
        }
        assert grades[final["standings"][0]["bot"]]["place"] == "1"
        assert (grades["gleb"]["full_name"], grades["gleb"]["place"]) == ("Глеб У.", "")
        assert (provisional["ada"]["ladder_provisional"], grades["ada"]["ladder_provisional"]) == ("yes", "")
        assert int(grades["ada"]["elo"]) == round(standings["ada"]["elo"])
        cli.run("contest", "code")
        with zipfile.ZipFile(cli.folder / "hand-ins.zip") as code:
            assert code.read("ada/bot.py").endswith(b"# Mended.\n")

        matches = {row.split(",")[1] for row in cli.out("game", "export", "term").splitlines()[1:]}
        assert len(matches) > 1 and all(match.startswith("term-m") for match in matches)

        key = cli.out("audit", "key").strip()
        assert cli.json("audit", "verify", f"{arena.url}/#/ladders/term", "--key", key)["ladders"] == [closed]
        history = "".join(cli.out("audit", "export", stream, "--proofs") for stream in ("term", final["id"]))
        cli.write("term.jsonl", history.encode())
    with Cli(cli.folder) as auditor:
        audited = auditor.json("audit", "verify", "term.jsonl", "--key", key)
    assert (audited["ladders"], audited["tournaments"]) == ([closed], [final["id"]])
    assert audited["in_log"]
    validator = jsonschema.Draft202012Validator(json_schema())
    for line in {(line["type"], *line): line for line in map(json.loads, history.splitlines())}.values():
        validator.validate(line)


def test_an_embedded_ladder_needs_serve_all_and_outlives_it(tmp_path):
    with running_arena({}, tmp_path, []) as arena:
        cli = arena.cli
        assert "serve all" in cli.error("ladder", "create", "term")
        assert "an even number" in cli.error("ladder", "create", "term", "--games", 3)
        assert "no ladders yet" in cli.out("ladder", "list")
        arena.start("all")
        arena.await_ready()
        cli.run("ladder", "create", "term", "--rules", small_rules(cli), "--games", 4, "--max-games", 16)
        assert cli.json("ladder", "pause", "term")["status"] == "paused"
        assert "paused already" in cli.error("ladder", "pause", "term")
        cli.run("ladder", "resume", "term")
        until(lambda: arena.json("/api/ladders/term")["playing"])
        arena.restart("all")

        name, password = arena.add_account()
        own = ("--arena", arena.url_as(name, password))
        cli.spawn("bot", "run", "hunter", "--url", own[1])
        await_rest(arena, versions=4)
        assert table(cli)[name]["kind"] == "connection" and table(cli)[name]["games"] >= 16
        assert "organiser" in cli.error("ladder", "close", "term", *own, code=1)
        assert cli.json("ladder", "leave", "term", *own)["opted_out"] == [name]
        assert name not in table(cli)
        cli.run("ladder", "join", "term", *own)
        cli.run("ladder", "leave", "term", "--as", name)
        assert "only she can undo" in cli.error("ladder", "join", "term", *own)
        cli.run("ladder", "join", "term", "--as", name)
        closed = cli.out("ladder", "close", "term")
        assert name in closed and "provisional" in closed

        arena.processes["all"].terminate()
        arena.processes["all"].wait()
        assert [one["status"] for one in cli.json("ladder", "list")["ladders"]] == ["closed"]
        assert "no ladder 'spring'" in cli.error("ladder", "status", "spring")
        verdict = cli.out("audit", "verify", cli.write("term.jsonl", cli.out("audit", "export", "term")))
        assert (
            "the table of term" in verdict and cli.out("ladder", "status", "term").split("\n\n")[1] in verdict
        )
