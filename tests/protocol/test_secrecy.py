"""Two games that differ only in seat 0's secrets, and got the same answers, look the same to all others."""

import json
from random import Random

from hypothesis import assume, given
from hypothesis import strategies as st

from seabattle_engine import (
    PRESETS,
    Fire,
    FireSalvo,
    MoveDutchman,
    PlaceFleet,
    decide,
    new_game,
    random_command,
    seen_by,
)
from seabattle_engine.masks import cells_of
from seabattle_protocol.game_stream import GameStream
from seabattle_readmodel.boards import events_of, game_view
from seabattle_store.export import game_lines


def without_hashes(value):
    if isinstance(value, dict):
        return {k: without_hashes(v) for k, v in value.items() if k not in ("hash", "commitment", "salt")}
    return [without_hashes(item) for item in value] if isinstance(value, list) else value


class World:
    def __init__(self, rules):
        setup = new_game(rules, strikes=100).setup
        self.stream = GameStream("g-1", setup)
        self.history, self.told = [self.stream.append(setup, 0)], []

    def apply(self, events):
        self.told += [json.loads(line) for seat, line in self.stream.open_prompts() if seat == 1]
        self.history += [self.stream.append(event, 0, elapsed_ms=0) for event in events]

    def as_others_see_it(self):
        lines = [
            *(entry.body for viewer in (1, None) for entry in events_of(self.history, viewer)),
            *game_lines(self.history).split(),
        ]
        views = [game_view(self.history, viewer) for viewer in (1, None)]
        return without_hashes([self.told, [json.loads(line) for line in lines]]), views


def commands_for(games, seat, random):
    """One for each game. Only seat 0's secret ones differ."""
    first = random_command(games[0], seat, random)
    if seat == 0 and random.random() < 0.1:
        return [Fire((-1, 0)), FireSalvo(())]
    if seat == 0 and isinstance(first, PlaceFleet | MoveDutchman):
        return [
            MoveDutchman((0, 0)) if isinstance(first, MoveDutchman) else first,
            random_command(games[1], 0, random),
        ]
    shared = games[0].boards[0].afloat & games[1].boards[0].afloat if random.random() < 0.5 else 0
    return [Fire(cells_of(shared)[0]) if seat and shared and isinstance(first, Fire) else first] * 2


@given(st.sampled_from(list(PRESETS.values())), st.integers())
def test_secrets_leave_no_trace(rules, seed):
    random, worlds = Random(seed), [World(rules), World(rules)]
    for _ in range(80):
        games = [world.stream.game for world in worlds]
        seat = 0 if games[0].wants(0) else 1
        commands = commands_for(games, seat, random)
        if rules.movable and isinstance(commands[0], PlaceFleet):
            commands = [commands[0]] * 2  # So that one shot hits both, and they differ in how they move.
        events = [decide(game, seat, command) for game, command in zip(games, commands, strict=True)]
        public = [[seen_by(event, None) for event in some] for some in events]
        if public[0] == public[1] and len(events[0]) == 1:
            for world, some in zip(worlds, events, strict=True):
                world.apply(some)
    assume(worlds[0].stream.game.boards[0] != worlds[1].stream.game.boards[0])
    assert len(worlds[0].history) > 5
    assert worlds[0].as_others_see_it() == worlds[1].as_others_see_it()
    assert game_view(worlds[0].history, 0) != game_view(worlds[1].history, 0)
