"""Referee, director and query service as separate processes, over real RabbitMQ and Postgres."""

import csv
import io
import json
import socket
import sys

import pytest

from seabattle_engine import VARIANTS
from tests.support.cli import ROOT, of_type
from tests.support.programs_of_bots import echo_bot, endings, hello, small_rules
from tests.support.waiting import until

pytestmark = pytest.mark.slow

PLAYED_OUT = {"fleet_destroyed", "accuracy"}
HOLD = 'while shots == 3 and not os.path.exists("{}"): time.sleep(0.02)'


def test_a_round_robin_in_five_variants_is_watched_exported_and_verified(arena):
    cli = arena.cli
    bots = json.dumps([echo_bot(cli, each=HOLD.format("watched")), "hunter", "random"])
    cup = cli.write(
        "five.toml", f"rules = {list(VARIANTS)}\ngames = 1\nmove_ms = 60000\ncapacity = 4\nbots = {bots}"
    )
    process, tournament = cli.begin("tournament", "run", cup)
    game = until(lambda: arena.json("/api/games", tournament=tournament, bot="mine", live=True)["games"])[0][
        "id"
    ]

    stream = arena.events(f"/api/games/{game}/stream")
    watched = [next(stream) for _ in range(4)]
    assert "secret" not in json.dumps(watched) and arena.json(f"/api/games/{game}")["live"]
    cli.write("watched", "")
    watched += stream
    assert (
        [seq for seq, _ in watched]
        == [event["seq"] for _, event in watched]
        == list(range(1, len(watched) + 1))
    )
    assert watched[-1][1]["type"] == "game_finished"

    report = cli.finish(process)
    assert (report["games"], report["status"]) == (15, "finished")
    assert list(arena.events(f"/api/tournaments/{tournament}/stream"))[-1][1] == report
    export = cli.out("audit", "export", tournament)
    assert arena.get(f"/api/tournaments/{tournament}/export").text == export
    found = cli.json(
        "audit", "verify", cli.write("five.jsonl", export), "--key", arena.json("/api/key")["key"]
    )
    assert (found["games"], found["moves"], found["signer_verified"]) == (15, report["moves"], True)
    assert {reason for _, reason in endings(cli, tournament).values()} == PLAYED_OUT

    logged = [json.loads(line) for line in arena.log("referee").splitlines()]
    assert any((line.get("game"), line.get("tournament")) == (game, tournament) for line in logged)


@pytest.mark.parametrize(("options", "capacity"), [([], 1), (["--games-at-once", 4], 4)])
def test_a_remote_bot_shares_a_process_only_if_its_author_asks(arena, options, capacity):
    cli, (name, url) = arena.cli, arena.register("sharing")
    running = cli.spawn(
        "bot", "run", echo_bot(cli, name, start=hello(games_at_once=9)), "--url", url, *options
    )
    report = cli.json("match", f"@{name}", "random", "--rules", small_rules(cli), "--games", 6)
    assert {reason for _, reason in endings(cli, report["id"]).values()} == {"fleet_destroyed"}
    assert [bot["capacity"] for bot in cli.json("bot", "list")["bots"] if bot["name"] == name] == [capacity]
    running.terminate()


def test_a_plain_amqp_client_finishes_games_in_all_five_variants(arena):
    cli, (name, url) = arena.cli, arena.register("raw")
    assert (
        "import seabattle" not in (source := (ROOT / "examples/amqp_bot.py").read_text())
        and "seabattle_" not in source
    )
    bot = cli.spawn(ROOT / "examples/amqp_bot.py", program=[sys.executable], SEABATTLE_BOT_URL=url)
    cup = cli.write("raw.toml", f'rules = {list(VARIANTS)}\ngames = 1\nbots = ["@{name}", "hunter"]')
    history = cli.history(cli.json("tournament", "run", cup)["id"])
    bot.kill()
    assert len(of_type(history, "game_finished")) == 5 and not of_type(history, "command_rejected")
    assert {game["reason"] for game in of_type(history, "game_finished")} == PLAYED_OUT


def test_a_remote_bot_restarts_while_holding_12_games(arena):
    cli, (name, url) = arena.cli, arena.register()
    command = [
        "bot",
        "run",
        echo_bot(cli, "held", each=HOLD.format("restarted")),
        "--url",
        url,
        "--capacity",
        12,
    ]
    bot = cli.spawn(*command, "--version", "sha256:0")
    process, tournament = cli.begin("match", f"@{name}", "random", "--games", 12, "--move-ms", 60_000)

    def held():
        views = (arena.get(f"/api/games/{tournament}-{number}").json() for number in range(1, 13))
        return all("boards" in view and "".join(view["boards"][1]["rows"]).count(".") == 98 for view in views)

    until(held)
    listed = next(row for row in cli.json("bot", "list")["bots"] if row["name"] == name)
    assert (listed["online"], listed["capacity"], listed["version"]) == (True, 12, "sha256:0")
    bot.kill()
    cli.write("restarted", "")
    bot = cli.spawn(*command)
    assert cli.finish(process)["games"] == 12
    assert {reason for _, reason in endings(cli, tournament).values()} == {"fleet_destroyed"}
    # A bot's own word never passes for a hand-in's hash.
    assert "claims sha256:0" in cli.history(f"{tournament}-1")[0]["versions"]
    bot.terminate()
    assert bot.wait(10) == 0


def test_an_sdk_bot_that_hangs_or_throws_harms_no_other_game(arena):
    cli, (name, url) = arena.cli, arena.register()
    source = """
        import itertools, time
        from seabattle_sdk import Bot, run
        born = itertools.count()
        class Moody(Bot):
            def __init__(self):
                self.mood = next(born)
            def fire(self, view):
                time.sleep(600 * (self.mood == 0))
                assert self.mood != 1
                return view.unfired[0]
        run(Moody, capacity=4)
    """
    bot = cli.spawn(
        cli.write("moody.py", source), program=[sys.executable], log="moody.log", SEABATTLE_BOT_URL=url
    )
    report = cli.json(
        "match", f"@{name}", "random", "--games", 6, "--move-ms", 1500, "--rules", small_rules(cli)
    )
    bot.kill()
    assert sorted(reason for _, reason in endings(cli, report["id"]).values()) == [
        "crashed",
        *["fleet_destroyed"] * 4,
        "timeout",
    ]


def test_a_class_is_registered_reset_and_removed(arena):
    cli = arena.cli
    roster = cli.write("class.csv", "Имя;Название\r\nClass-a;=Анна()\r\nclass-b;Борис\r\n".encode("cp1251"))
    rows = list(csv.DictReader(io.StringIO(cli.out("bot", "add", "--from", roster).lstrip("\ufeff"))))
    assert [(row["name"], row["title"]) for row in rows] == [("class-a", "'=Анна()"), ("class-b", "Борис")]
    assert [bot["url"] for bot in cli.json("bot", "add", "--from", roster)["bots"]] == [None, None]
    assert cli.json("bot", "reset", "class-a")["url"] != rows[0]["url"]
    assert "refused the name or the password" in cli.error(
        "bot", "run", "hunter", "--url", rows[0]["url"], code=1
    )
    cli.run("bot", "remove", "class-b")
    assert "not registered" in cli.error("match", "@class-b", "hunter")
    report = cli.json("match", "@class-a", "hunter", "--games", 3, "--wait-ms", 100)
    assert (report["games"], report["forfeited"], report["standings"][1]["title"]) == (0, 3, "=Анна()")


def test_a_broker_that_is_down_gets_one_message_and_starts_nothing(arena):
    before = arena.cli.json("tournament", "list")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"amqp://seabattle:sesame@127.0.0.1:{unheard.getsockname()[1]}/"
        assert "cannot reach RabbitMQ" in arena.cli.error(
            "match", "random", "hunter", code=1, SEABATTLE_BROKER_URL=url
        )
    assert arena.cli.json("tournament", "list") == before
