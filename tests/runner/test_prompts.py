"""The bridge's short cuts give what the plain way would."""

import json
import shutil
import subprocess
from itertools import pairwise
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_engine import PRESETS, VARIANTS, random_command
from seabattle_protocol.messages import Prompt, encode
from seabattle_runner.processes.prompts import Prompter
from seabattle_sdk.seat import Seat
from tests.support.cli import ROOT, of_type
from tests.support.games import logged_game
from tests.support.programs import compiler, program
from tests.support.rulesets import rulesets


def plain_prompt(seat, prompt, seed):
    """In the order and the spelling of 53f3e10, made from nothing but the SDK's view."""
    view = seat.view()
    seen = {"enemy": view.enemy, "own": view.own, "sunk": view.sunk}
    seen["salvos"] = [salvo._asdict() for salvo in view.salvos]
    if prompt.want == "move_dutchman":
        seen |= {"outline": view.outline, "shifts": view.shifts}
    suggestion = random_command(seat.state, seat.number, Random(seed << 16 | prompt.turn))
    fields = {"type": "prompt"} | msgspec.structs.asdict(prompt)
    return (
        encode(fields | {"rules": view.rules, "view": seen, "suggestion": suggestion, "seed": seed}) + b"\n"
    )


def check_prompts(rules, seed, every=1):
    seats = [Seat("g-1", number, keeps_lines=True) for number in (0, 1)]
    prompters, untold = [Prompter(seat, seed) for seat in seats], [[], []]
    for place, (number, line) in enumerate(logged_game(rules, seed)[1]):
        seat, prompt = seats[number], msgspec.json.decode(line, type=Prompt)
        assert seat.take(prompt.events, prompt.turn)
        seat.turn, seat.time_ms = prompt.turn, prompt.time_ms
        untold[number] += prompt.events
        if place % every == 0:
            prompt.events, untold[number] = untold[number], []
            assert prompters[number].prompt() == plain_prompt(seat, prompt, seed)


@pytest.mark.parametrize("name", PRESETS)
def test_a_view_that_is_kept_up_is_the_one_drawn_anew(name):
    check_prompts(PRESETS[name], 1)


@given(rulesets, st.integers(0, 2**53), st.sampled_from([1, 1, 7]))
def test_also_under_any_rules_and_after_many_moves_at_once(rules, seed, every):
    check_prompts(rules, seed, every)


@pytest.mark.parametrize("file", ["bot.py", "bot.js", "bot.cpp"])
def test_the_starters_of_the_first_release_still_play(cli, file):
    cli.env["PATH"] += f":{program('node', 'nodejs').parent}"
    shutil.copy(ROOT / "tests/cases/starters-53f3e10" / file, cli.folder)
    if file == "bot.cpp":
        subprocess.run([compiler(), "-std=c++17", "-o", "bot", file], cwd=cli.folder, check=True)
    bot = {"bot.py": "old=bot.py:MyBot", "bot.js": "old=bot.js", "bot.cpp": "old=./bot"}[file]
    cup = cli.write("cup.toml", f"rules = {list(VARIANTS)}\ngames = 1\nbots = {json.dumps([bot, 'hunter'])}")
    history = cli.history(cli.json("tournament", "run", cup)["id"])
    assert {game["reason"] for game in of_type(history, "game_finished")} == {"accuracy", "fleet_destroyed"}
    assert not of_type(history, "command_rejected")
    first = [
        shot for shot in of_type(history, "shot_fired") if shot["game"].endswith("-1") and not shot["seat"]
    ]
    (x, y), (next_x, next_y) = next(
        (shot["cell"], then["cell"]) for shot, then in pairwise(first) if shot["result"] == "hit"
    )
    assert abs(x - next_x) + abs(y - next_y) == 1  # So it has read the view.
