"""`--arena`, and commands in the home of an embedded `serve all`."""

import json
import signal

import httpx
import msgspec
import pytest

from seabattle_competition.commands import Start
from seabattle_engine import ruleset
from seabattle_protocol.requests import request_body
from seabattle_runner.entrants import entrant_of
from seabattle_tournaments.plans import setup_of
from tests.gateway.sites import on_the_stack
from tests.support.programs_of_bots import moves_by_game
from tests.support.services import running_arena
from tests.support.waiting import until


def test_commands_print_the_same_as_on_the_arenas_machine(site, laptop):
    laptop.env["SEABATTLE_ARENA_URL"] = site.organiser_url
    match = ["match", "anna=hunter", "admiral", "--games", 2, "--seed", 5, "--rules", "salvo:shots=4"]
    there, here = laptop.json(*match)["id"], site.cli.json(*match)["id"]
    assert moves_by_game(laptop.history(there)) == moves_by_game(site.cli.history(here))
    for command in [
        ["tournament", "status", there, "--crosstable"],
        ["tournament", "status", "none-t1"],
        ["tournament", "pause", there],
        ["tournament", "list", "--limit", 2],
        ["game", "list", "--tournament", there, "--json"],
        ["game", "show", f"{there}-2", "--seq", 9],
        ["game", "show", "No/Such"],
        ["game", "show", there],
        ["ratings", "--rules", "salvo:shots=4", "--json"],
        ["audit", "export", there],
        ["game", "export", there, "--table", "shots"],
        ["game", "export", f"{there}-1", "--table", "fleets", "--bot", "anna", "--own"],
        ["tournament", "split", there],
        ["bot", "reset", "nobody"],
    ]:
        remote, local = laptop.run(*command, code=None), site.cli.run(*command, code=None)
        assert (remote.returncode, remote.stdout, remote.stderr) == (
            local.returncode,
            local.stdout,
            local.stderr,
        )
    assert not (laptop.folder / "home/arena.db").exists()


def test_a_roster_and_a_check(served, laptop):
    arena = ["--arena", served.organiser_url]
    roster = laptop.write("class.csv", "name,title\nvera,Вера\nivan,Иван\n")
    made = laptop.json("bot", "add", "--from", roster, *arena)["bots"]
    assert [bot["url"] for bot in made] == [served.url_as(bot["name"], bot["password"]) for bot in made]
    assert "registered already" in laptop.error("bot", "add", "vera", *arena)
    assert laptop.out("bot", "list", *arena) == served.cli.out("bot", "list")
    file = laptop.write("cup.toml", "bots = ['@vera', 'hunter']")
    assert [bot["online"] for bot in laptop.json("tournament", "check", file, *arena)["bots"]] == [
        False,
        True,
    ]


@on_the_stack
def test_a_tournament_goes_on_when_the_laptop_closes(site, laptop):
    name, password = site.add_account()
    file = laptop.write("cup.toml", f"games = 4\nbots = ['@{name}', 'hunter', 'random']")
    process, cup = laptop.begin("tournament", "run", file, "--arena", site.organiser_url)
    until(lambda: site.get(f"/api/tournaments/{cup}").json().get("games"))
    process.send_signal(signal.SIGHUP)
    assert laptop.finish(process, 130)["status"] == "running"
    assert "It goes on in the arena" in (laptop.folder / "spawned.log").read_text()
    laptop.spawn("bot", "run", "random", "--url", site.url_as(name, password))
    until(lambda: site.json(f"/api/tournaments/{cup}")["status"] == "finished")
    report = laptop.json("tournament", "resume", cup, "--arena", site.organiser_url)
    assert (report["games"], report["forfeited"]) == (12, 0)
    until(lambda: not site.metric("worker", "seabattle_worker_jobs"))


@on_the_stack
def test_a_command_line_runs_on_the_laptop_and_needs_the_token(site, laptop):
    laptop.run("bot", "new", "mybot")
    laptop.write(
        "mybot/bot.py", (laptop.folder / "mybot/bot.py").read_text() + "\nopen('ran-here', 'w').close()\n"
    )
    match = ["match", "mybot/bot.py:MyBot", "hunter", "--games", 4, "--arena"]
    for url in (site.url, site.url_as(*site.add_account())):
        assert "needs the organiser's token" in laptop.error(*match, url, code=1)
    report = laptop.json(*match, site.organiser_url)
    assert {reason for row in report["standings"] for reason in row["losses_by_reason"]} == {
        "fleet_destroyed"
    }
    assert list(laptop.folder.rglob("ran-here")) and not list(site.cli.folder.rglob("ran-here"))


def test_the_arena_refuses_a_job_with_a_command_line_and_any_broken_body(served):
    setup = json.loads(
        request_body(Start(setup_of([entrant_of("hunter"), entrant_of("random")], [ruleset("salvo")])))
    )
    job = {"id": "cup-t1", "seed": "1", "entrants": [{"name": "hunter", "command": "touch ran-there"}]}
    hunter = {"name": "hunter", "command": "hunter"}
    bodies = {
        "runs no command line": {"requests": [setup], "job": job},
        "go from 1": {"requests": [setup], "job": job | {"entrants": [hunter], "capacity": 0}},
        "one bot or more": {"requests": [setup], "job": job | {"entrants": [hunter, hunter]}},
        "cannot read this request": {"requests": [setup | {"games": "many"}]},
        "cannot be read": [[[]]],
        "may have 2,": {"requests": ["x" * 3_000_000]},
    }
    partition = httpx.get(f"{served.organiser_url}/api/hosting/director", trust_env=False).json()
    for words, body in bodies.items():
        url = f"{served.organiser_url}/api/hosting/cup-t1/requests?partition={partition}"
        answer = httpx.post(url, content=msgspec.json.encode(body), trust_env=False)
        assert (answer.status_code, words in answer.text) == (422, True), answer.text
    answer = httpx.post(url, json={}, headers={"Origin": "https://other.example"}, trust_env=False)
    assert answer.status_code == 403
    assert served.get("/api/tournaments/cup-t1").status_code == 404


@pytest.mark.parametrize(
    ("url", "code", "words"),
    [
        ("", 2, "looks like http://"),
        ("localhost:8000", 2, "looks like http://"),
        ("http://organiser:SECRET@127.0.0.1:port", 2, "looks like http://"),
        ("http://organiser:SECRET@127.0.0.1:{port}", 1, "password is wrong"),
        ("http://organiser:SECRET@127.0.0.1:{port}/other", 1, "no arena's gateway"),
        ("https://organiser:SECRET@127.0.0.1:{port}", 1, "cannot reach the arena"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(served, laptop, url, code, words):
    said = laptop.error("bot", "list", "--arena", url.format(port=served.ports["all"]), code=code)
    assert words in said and "SECRET" not in said


def test_serve_all_keeps_its_games_across_a_kill_and_other_commands_work_beside_it(tmp_path):
    with running_arena({}, tmp_path, ["all"]) as site:
        cli = site.cli
        cli.spawn("bot", "run", "hunter", "--capacity", 2, "--url", cli.json("bot", "add", "ada")["url"])
        file = cli.write("cup.toml", "games = 100000\nmove_ms = 500\nbots = ['@ada', 'random']")
        process, cup = cli.begin("tournament", "run", file)
        until(lambda: site.get(f"/api/tournaments/{cup}").json().get("playing"))
        own = cli.json("match", "hunter", "random", "--games", 2)
        assert own["games"] == 2
        site.processes["all"].kill()
        until(
            lambda: (
                "cannot reach the arena" in (cli.folder / "spawned.log").read_text().partition("Warning")[2]
            )
        )
        process.kill()
        before = cli.json("tournament", "status", cup)["games"]
        assert "seabattle serve all" in cli.error("tournament", "resume", cup)
        assert "seabattle serve all" in cli.error("match", "@ada", "random")
        site.restart("all")
        until(lambda: site.json(f"/api/tournaments/{cup}")["games"] > before + 4)
        report = cli.json("tournament", "cancel", cup)
        assert {reason for row in report["standings"] for reason in row["losses_by_reason"]} == {
            "fleet_destroyed"
        }
        assert cli.json("audit", "verify", "-", stdin=cli.out("audit", "export", cup).encode())["moves"]
