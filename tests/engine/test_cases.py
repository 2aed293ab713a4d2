"""The scripted games in tests/cases were made by a second implementation of the rules."""

import json
from pathlib import Path

import msgspec
import pytest

from seabattle_engine import Command, decide, evolve, new_game, ruleset

GAMES = [
    json.loads(line) for line in (Path(__file__).parents[1] / "cases/games.jsonl").read_text().splitlines()
]


@pytest.mark.parametrize("case", GAMES, ids=lambda case: case["rules"])
def test_every_step_agrees(case):
    game = new_game(ruleset(case["rules"]), first=case["first"], strikes=10**6)
    for step in case["steps"]:
        events = decide(game, step["seat"], msgspec.convert(step["command"], Command))
        told = msgspec.to_builtins(events[0])
        if "rejected" in step:
            assert told["secret"]["code"] in step["rejected"], step
        else:
            assert step["event"].items() <= told.items(), step
        for event in events:
            game = evolve(game, event)
    assert {"winner": game.outcome.winner, "reason": game.outcome.reason} == case["result"]
