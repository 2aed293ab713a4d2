"""The bridge's short cuts give what the plain way would."""

from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_engine import PRESETS, random_command
from seabattle_protocol.messages import Prompt, encode
from seabattle_runner.processes.prompts import Prompter
from seabattle_sdk.seat import Seat
from tests.support.games import logged_game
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
