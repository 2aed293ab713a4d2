import re
import shlex
import shutil
import subprocess

import pytest

from seabattle_engine import VARIANTS
from tests.support.cli import ROOT, of_type
from tests.support.programs import compiler, program
from tests.support.programs_of_bots import echo_bot, small_rules
from tests.support.timings import SHORT_OVERTIME

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("language", ["python", "javascript", "cpp"])
def test_a_starter_plays_all_five_variants(cli, language):
    cli.env["PATH"] += f":{program('node', 'nodejs').parent}"
    steps = [
        shlex.split(line) for line in cli.out("bot", "new", "my bot", "--lang", language).splitlines()[1:]
    ]
    if language == "cpp":
        subprocess.run([compiler(), *steps.pop(0)[1:]], cwd=cli.folder, check=True)
    assert re.search(r"ok +8 games at once.*\n.* is ready to play", cli.out(*steps[0][1:]))
    cup = cli.write("cup.toml", f"rules = {list(VARIANTS)}\ngames = 1\nbots = {[steps[0][-1], 'hunter']}")
    history = cli.history(cli.json("tournament", "run", cup)["id"])
    assert sorted(game["reason"] for game in of_type(history, "game_finished")) == [
        "accuracy",
        *["fleet_destroyed"] * 4,
    ]
    assert not of_type(history, "command_rejected")
    assert "exists already" in cli.error("bot", "new", "my bot", "--lang", language)


@pytest.mark.parametrize(
    ("habit", "words"),
    [
        (
            "if shots: print(prompt['suggestion']); continue",
            r"(?s)no answer in 0.3 s: it printed a Python dict.*\{'type': 'fire'",
        ),
        ("if shots: continue", r"no answer in 0.3 s: does it flush its output\?"),
        (
            "if shots: answer = json.dumps({'type': 'fire', 'cell': [0, 0]})",
            r"A1, \[0, 0\], was fired at before",
        ),
        (
            "if shots: answer = json.dumps({'type': 'fire', 'cell': 'b7'})",
            r'looks like \{"type":"fire","cell":\[3,4\]\}',
        ),
        (
            "assert prompt['want'] != 'move_dutchman'",
            "(?s)crashed when it was asked for move_dutchman.*AssertionError",
        ),
    ],
)
def test_bot_check_says_what_is_wrong(cli, habit, words):
    cli.env |= SHORT_OVERTIME
    said = cli.out(
        "bot", "check", echo_bot(cli, each=habit), "--rules", "flying-dutchman", "--move-ms", 300, code=1
    )
    assert re.search(words, said), said


def test_a_person_plays_in_russian_and_mistakes_cost_nothing(cli):
    typed = ["zz", "", "й1", "z9", "а1", "A 1"] * 2 + [f"{x}-{y}" for x in "абвгд" for y in range(1, 6)]
    fleet = cli.write("fleet.txt", "д3-д5\nа5 б5")
    options = ["--rules", small_rules(cli), "--fleet", fleet, "--lang", "ru", "--seed", 3]
    said = cli.out("play", "random", *options, stdin="\n".join(typed).encode())
    assert all(word in said for word in ("Мимо", "Ранил", "Убил", "Сюда вы уже стреляли", "флот потоплен"))
    assert " 5  S S . . S" in said


@pytest.mark.parametrize(
    ("rules", "typed", "words"),
    [
        ("salvo:shots=3", "a1 a2\na1, 2 A, a-3\n", ["needs exactly 3", "You, A1 A2 A3: "]),
        ("land-and-sea", "v14\nquit\n", ["You, V14: ", "|", "hunter wins: by resignation"]),
        (
            "flying-dutchman",
            "".join(f"{x}{y}\n1 0\n\n" for x in "abcdefghij" for y in range(1, 21)),
            ["You are hit"],
        ),
    ],
    ids=["salvo", "land-and-sea", "flying-dutchman"],
)
def test_a_person_plays_the_other_variants(cli, rules, typed, words):
    said = cli.out("play", "hunter", "--rules", rules, "--seed", 1, stdin=typed.encode())
    assert all(word in said for word in words), said[-500:]


def test_the_guides_snippets_run(cli):
    """A block that starts with a file's name is saved under it, and each `sh` block is run."""
    cli.env["PATH"] += f":{program('node', 'nodejs').parent}"
    shutil.copytree(ROOT / "examples/wrapped", cli.folder / "wrapped")
    guide = (ROOT / "docs/writing-a-bot.md").read_text().partition("## Play in someone else's arena")[0]
    blocks = re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL)
    assert len(blocks) >= 6
    script = ""
    for language, code in blocks:
        if language == "sh":
            script += code
        elif language != "text":
            name = re.match(r"(?:#|//) (\S+)\n", code)[1]
            script += f"cat > {name} <<'END'\n{code}END\n"
    done = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", script],
        cwd=cli.folder,
        env=cli.env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    assert "crashed" not in done.stdout and "illegal" not in done.stdout


def test_a_starter_named_by_its_folder_or_without_its_class_gets_a_suggestion(cli):
    cli.run("bot", "new", "mybot")
    for written in ("mybot/bot.py", "mybot/", "mine=mybot"):
        assert "did you mean mybot/bot.py:MyBot?" in cli.error("bot", "check", written)
    assert cli.out("game", "list", "--bot", "hunetr") == "No game fits --bot hunetr.\n"
