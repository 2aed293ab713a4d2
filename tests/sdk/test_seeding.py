"""`self.random` is the game's own from a bot's first line."""

import io
import json
from contextvars import copy_context
from hashlib import sha256
from random import Random

import pytest
from msgspec.structs import replace

from seabattle_bots import Hunter
from seabattle_engine import PRESETS
from seabattle_envs.firing import FiringEnv
from seabattle_protocol.messages import encode
from seabattle_runner.processes.prompts import replay_prompts
from seabattle_sdk import Bot, play
from seabattle_sdk.stdio import serve
from tests.support.games import logged_game

HISTORY = logged_game(PRESETS["traditional"], 1)[0]


def over_stdio(bot, seed, history=HISTORY):
    lines = io.BytesIO(next(replay_prompts(history, 0, seed)))
    copy_context().run(serve, bot, lines, io.BytesIO())


def draws(start, seed):
    drawn = []

    class Mine(Bot):
        def __init__(self):
            drawn.append(self.random.random())
            super().__init__()
            drawn.append(Bot().random.random())
            self.helper = Bot()

        def place_fleet(self, view):
            drawn.extend([self.helper.random.random(), self.random.random()])
            return super().place_fleet(view)

    start(Mine, seed)
    return drawn


@pytest.mark.parametrize(
    "start",
    [
        over_stdio,
        lambda bot, seed: play(bot, seed=seed),
        lambda bot, seed: play(Bot, lambda: bot(), seed=seed),  # Any callable may make it.
        lambda bot, seed: FiringEnv(hider=bot).reset(seed=seed),
    ],
)
def test_a_bot_and_its_helpers_draw_by_the_games_seed(start):
    assert draws(start, 1) == draws(start, 1)
    assert len({*draws(start, 1), *draws(start, 2)}) == 8


def test_a_game_that_names_no_edition_repeats_as_it_was_played():
    started = json.loads(HISTORY[0].body)
    del started["edition"]
    stored = [replace(HISTORY[0], body=json.dumps(started).encode()), *HISTORY[1:]]
    drawn = draws(lambda bot, seed: over_stdio(bot, seed, stored), 7)
    assert drawn == [*[Random(0).random()] * 3, Random(7 << 16 | 1).random()]


OF_RELEASE_2 = {
    "traditional": "2556242b79773156",
    "salvo": "c649399fe4be2556",
    "land-and-sea": "e9e2e521f1b08ac2",
    "single-cell": "85879754dc3371cf",
    "flying-dutchman": "a89cd4d144caec08",
    "russian": "5d2397189bc68fbc",
    "hasbro": "04208b62cb8f0e5b",
}


@pytest.mark.parametrize("rules", OF_RELEASE_2)
def test_a_stored_hand_in_that_uses_the_view_or_the_hunter_still_makes_its_moves(rules):
    class Starter(Bot):
        def fire(self, view):
            beside = [cell for hit in view.hits for cell in view.neighbours(hit, corners=len(view.hits) > 2)]
            return self.random.choice(beside or view.unfired)

    games = [play(Starter, Hunter, rules=rules, seed=seed).view.events[1:] for seed in range(2)]
    assert sha256(encode(games)).hexdigest()[:16] == OF_RELEASE_2[rules]
