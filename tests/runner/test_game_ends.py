"""What a local bot is told when a game ends, and what its author is told when it goes wrong."""

import json

import pytest

from seabattle_bots import Hunter
from seabattle_engine import FleetPlaced
from seabattle_runner.processes.bot_output import near_miss
from seabattle_sdk import play
from tests.support.cli import of_type
from tests.support.programs_of_bots import echo_bot, endings, small_rules
from tests.support.timings import SHORT_OVERTIME
from tests.support.waiting import until

CRASH = "sys.exit(3)"
RECORD = 'open("heard", "a").write(line)'


def match(cli, *bots, games=2, options=()):
    return cli.json("match", *bots, "--rules", small_rules(cli), "--games", games, *options)


def heard(cli):
    return [json.loads(line) for line in (cli.folder / "heard").read_text().splitlines()]


def test_two_bots_that_crash_in_placing_score_nothing_and_are_not_rated(cli):
    report = match(cli, echo_bot(cli, "a", each=CRASH), echo_bot(cli, "b", each=CRASH), games=10)
    assert set(endings(cli, report["id"]).values()) == {(None, "crashed")}
    assert [row["points"] for row in report["standings"]] == [0, 0] and cli.json("ratings")["ladders"] == []
    assert "10 of them not rated" in cli.out("tournament", "status", report["id"])
    cli.run("audit", "verify", "-", stdin=cli.out("audit", "export", report["id"]).encode())


def test_a_bot_that_is_slower_than_its_rivals_crash_hears_every_end(cli):
    match(cli, echo_bot(cli, each="time.sleep(0.3)", over=RECORD), echo_bot(cli, "b", each=CRASH))
    assert [over["events"][-1]["winner"] for over in heard(cli)] == [0, 0]


def test_a_bot_that_is_late_hears_the_end_too(cli):
    match(
        cli,
        echo_bot(cli, each="time.sleep(0.6 * bool(shots))", over=RECORD),
        "random",
        options=["--move-ms", 200],
    )
    assert [over["events"][-1]["reason"] for over in heard(cli)] == ["timeout"] * 2


def test_a_bot_that_is_thinking_when_its_game_is_aborted_hears_the_end(cli):
    think = 'open("thinking", "w").close(); time.sleep(3)'
    process, _ = cli.begin("match", echo_bot(cli, each=think, over=RECORD), "random")
    until((cli.folder / "thinking").exists)
    process.terminate()
    cli.finish(process, code=130)
    assert [over["events"][-1]["reason"] for over in heard(cli)] == ["aborted"]


def test_time_spent_on_the_end_of_a_game_is_given_and_not_charged(cli):
    report = match(cli, echo_bot(cli, over=f"time.sleep(2.5); {RECORD}"), "random")
    assert len(heard(cli)) == 2
    assert max(event["elapsed_ms"] for event in of_type(cli.history(report["id"]), "fleet_placed")) < 2000


def test_the_end_reveals_the_rivals_fleet_and_moves(cli):
    source = """
        import json
        from seabattle_sdk import Bot
        class Curious(Bot):
            def game_over(self, view):
                seen = [getattr(event.secret, "by", None) or event.secret.units for event in view.revealed]
                open("seen", "w").write(json.dumps(seen))
    """
    rules = cli.write("moving.toml", "width = 5\nheight = 5\nfleet = [{size = 3}]\nmovable = true")
    bots = f"{cli.write('curious.py', source)}:Curious", echo_bot(cli, over=RECORD)
    history = cli.history(cli.json("match", *bots, "--rules", rules, "--games", 1)["id"])
    secrets = [[event for event in history if "secret" in event and event["seat"] == seat] for seat in (0, 1)]
    assert heard(cli)[0]["revealed"] == secrets[0] and len(secrets[0] + secrets[1]) > 3
    seen = (cli.folder / "seen").read_text()
    assert json.loads(seen) == [event["secret"].get("by") or event["secret"]["units"] for event in secrets[1]]


def test_a_practice_game_reveals_them_too():
    view = play(Hunter, Hunter).view
    (placed,) = view.revealed
    decks = {cell for unit in placed.secret.units for cell in unit}
    assert isinstance(placed, FleetPlaced) and placed.seat == 1
    assert all((shot.cell in decks) == (shot.result != "miss") for shot in view.shots)


def test_a_command_on_the_same_line_as_chatter_gets_a_hint(cli):
    cli.env |= SHORT_OVERTIME
    bot = echo_bot(cli, each='if shots: print("thinking...", end="")')
    done = cli.run("match", bot, "random", "--games", 2, "--move-ms", 200, "--json")
    assert done.stderr.count("on the same line") == 1
    assert "on the same line" in cli.out("game", "log", f"{json.loads(done.stdout)['id']}-2", "mine")


@pytest.mark.parametrize(
    ("output", "errors", "hint"),
    [
        ('...{"type": "fire", "cell": [1, 2]}\n', "", "after other text"),
        ('ok\n> {"cell": [1, 2], "type": "fire"}\n', "", "after other text"),
        ('{"type": "fire", "cell": [1, 2]} done\n', "", "other text after it"),
        ("{'type': 'fire', 'cell': (1, 2)}\n", "", "Python dict"),
        ('{\n  "type": "fire",\n  "cell": [1, 2]\n}\n', "", "several lines"),
        ('{"type": "fire", "cell": [1, 2], "turn": 0}\n', "", "another game or turn"),
        ('{"cell": [1, 2]}\n', "", 'no "type"'),
        ("", '{"type": "fire", "cell": [1, 2]}\n', "standard error"),
        ("thinking\n", "", None),
        ("", "", None),
    ],
)
def test_what_was_meant_as_an_answer_is_recognised(output, errors, hint):
    found = near_miss(output.encode(), errors.encode())
    assert hint in found if hint else found is None


def test_a_program_from_the_path_that_hides_a_file_here_is_named(cli):
    cli.write("test", "#!/bin/sh\n")
    error = cli.error("match", "m=test", "random")
    assert "/test, from the PATH" in error and "write m=./test" in error


def test_a_class_behind_a_launcher_gets_a_command_that_works(cli):
    cli.run("bot", "new", "mine")
    error = cli.error("match", "m=env mine/bot.py:MyBot", "random")
    assert "'env mine/bot.py' was read as one file's name" in error and "write m=mine/bot.py:MyBot" in error
    assert match(cli, error.split("'")[-2], "random")["moves"] > 4


def test_a_class_that_is_run_as_a_script_gets_its_right_spelling(cli):
    cli.run("bot", "new", "mine")
    done = cli.run("match", "m=python mine/bot.py", "random", "--games", 1, code=None)
    assert "which is written m=mine/bot.py:MyBot" in done.stderr


def test_why_a_later_process_could_not_load_is_in_its_games_log(cli):
    cli.write("once.py", "import os, seabattle_sdk\nos.mkdir('first')\nclass Once(seabattle_sdk.Bot): pass")
    report = match(cli, "once.py:Once", "random", options=["--capacity", 2])
    assert any("FileExistsError" in cli.out("game", "log", f"{report['id']}-{n}", "once") for n in (1, 2))
