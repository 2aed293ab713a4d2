import json

import pytest

from tests.support.cli import of_type
from tests.support.platforms import needs_sandbox
from tests.support.programs_of_bots import echo_bot, small_rules

pytestmark = [pytest.mark.slow, needs_sandbox]

# Each has a bound of its own, so that a sandbox which failed would not take the machine down.
HABITS = {
    "forks": ("processes", "for _ in range(8): os.fork()\ntime.sleep(30)"),
    "threads": (
        "processes",
        "import threading\nfor _ in range(200): threading.Thread(target=time.sleep, args=(30,)).start()",
    ),
    "fills": ("scratch", "for n in range(200): open(f'/tmp/{n}', 'wb').write(bytes(2**20))"),
    "eats": ("memory", "kept = [b'x' * 2**20 for _ in range(900)]\ntime.sleep(30)"),
    "shares": ("memory", "os.fork(); os.fork()\nkept = b'x' * 60 * 2**20\ntime.sleep(30)"),
    "reserves": ("memory", "bytearray(2**40)"),
    "prints": (None, "while True: print('chatter ' * 20)"),
}
SMALL_MEMORY = {"SEABATTLE_SANDBOX_MEMORY_MB": "128"}


def test_a_bot_that_passes_a_limit_loses_alone_and_is_told_which(user):
    (user.folder / "handin").mkdir()
    for name, (_, habit) in HABITS.items():
        indented = habit.replace("\n", "\n    ")
        echo_bot(user, f"handin/{name}", each=f"if shots:\n    {indented}")
    # It is within every limit, though not by much.
    within = (
        "kept = b'x' * 90 * 2**20; open('/tmp/big', 'wb').write(bytes(2**20)); os.truncate('/tmp/big', 0)"
    )
    echo_bot(user, "steady", start=within)
    rules, bots = small_rules(user), ["steady.py", "handin/*"]
    cup = f"format = 'gauntlet'\ngames = 1\nmove_ms = 2000\ncapacity = 8\nrules = '{rules}'\nbots = {bots}"
    report = user.json("tournament", "run", user.write("cup.toml", cup), "--sandbox", **SMALL_MEMORY)

    history = user.history(report["id"])
    players = {game["game"]: game["players"] for game in of_type(history, "game_started")}
    ends = {players[end["game"]][1 - end["winner"]]: end for end in of_type(history, "game_finished")}
    assert {loser: (end["reason"], end.get("limit")) for loser, end in ends.items()} == {
        name: ("crashed" if limit else "timeout", limit) for name, (limit, _) in HABITS.items()
    }
    logs = {name: user.folder / f"home/runs/{report['id']}/{ends[name]['game']}.{name}.log" for name in ends}
    assert "passed its limit of 128 MB of memory" in logs["eats"].read_text()
    assert "passed its limit of 64 processes" in logs["forks"].read_text()
    assert "passed its limit of 64 MB of scratch" in logs["fills"].read_text()
    assert logs["prints"].stat().st_size < 600_000


def test_a_build_has_the_same_limits_and_one_of_time(user):
    words = {
        "forks": "64 processes",
        "fills": "64 MB of scratch",
        "eats": "128 MB of memory",
        "prints": "2 s",
    }
    for name in words:
        (user.folder / "handin" / name).mkdir(parents=True)
        user.write(f"handin/{name}/habit.py", f"import os, time\n{HABITS[name][1]}")
        user.write(f"handin/{name}/bot.toml", 'build = "python habit.py"\nrun = "./bot"')
    cup = user.write("cup.toml", "bots = ['handin/*']\non_broken = 'forfeit'")
    said = user.run("tournament", "check", cup, "--json", **SMALL_MEMORY, SEABATTLE_SANDBOX_BUILD_SECONDS="2")
    problems = {bot["bot"]: bot["problem"] for bot in json.loads(said.stdout)["bots"]}
    for name, limit in words.items():
        assert f"The build passed its limit of {limit}" in problems[name]
    assert len(problems["prints"]) < 40_000


def test_the_built_ins_can_be_imported_unless_they_are_forbidden(cli):
    cli.write("copy.py", "from seabattle_bots import Hunter\nclass Copy(Hunter): pass")
    check = ("bot", "check", "copy.py", "--sandbox", "--rules", small_rules(cli))
    assert cli.json(*check)["ok"]
    assert "forbidden" in cli.error(*check, SEABATTLE_SANDBOX_BUILT_INS="off")


@pytest.mark.parametrize(("value", "words"), [("lots", "a whole number"), ("1", "goes from 16 to")])
def test_a_wrong_limit_is_refused_by_name(cli, value, words):
    echo_bot(cli)
    said = cli.error("bot", "check", "mine.py", "--sandbox", SEABATTLE_SANDBOX_MEMORY_MB=value)
    assert "SEABATTLE_SANDBOX_MEMORY_MB" in said and words in said
