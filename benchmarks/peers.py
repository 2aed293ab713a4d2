"""Other people's libraries, doing a part of the same job."""

from collections.abc import Mapping
from random import Random
from typing import Any
from urllib.parse import urlsplit

import pyspiel
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

from benchmarks.rig import repeated


class Game(Aggregate):
    class ShotFired(Aggregate.Event):
        cell: list[int]


def event_sourcing(env: Mapping[str, str], moves_a_save: int) -> float:
    """Aggregates held in memory, saved to Postgres with no queue."""
    url = urlsplit(env["SEABATTLE_DATABASE_URL"])
    given = {
        "DBNAME": url.path[1:],
        "HOST": url.hostname,
        "PORT": url.port,
        "USER": url.username,
        "PASSWORD": url.password,
    }
    settings = {f"POSTGRES_{key}": str(value) for key, value in given.items()}
    application: Any = Application(env=settings | {"PERSISTENCE_MODULE": "eventsourcing.postgres"})
    games = [Game() for _ in range(moves_a_save)]

    def save() -> int:
        for game in games:
            game.trigger_event(Game.ShotFired, cell=[3, 4])
        application.save(*games)
        return len(games)

    try:
        return repeated(save)
    finally:
        application.close()


def open_spiel() -> float:
    """Random play on our traditional board and fleet. Each ship placed counts as a move."""
    sizes = "[4;3;3;2;2;1;1;1;1]"
    rules = {
        "board_width": 10,
        "board_height": 10,
        "ship_sizes": sizes,
        "ship_values": sizes,
        "num_shots": 100,
    }
    game, random = pyspiel.load_game("battleship", rules | {"allow_repeated_shots": False}), Random(0)

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        return len(state.history())

    return repeated(play)
