from functools import reduce
from random import Random

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from seabattle_engine import (
    CommandRejected,
    Event,
    evolve,
    new_game,
    random_fleet,
)
from seabattle_engine.masks import cells_of, mask_of, random_cell
from tests.support.games import play_at_random
from tests.support.rulesets import rulesets


@given(rulesets, st.integers(), st.sampled_from([0, 1]))
def test_every_game_ends_by_the_rules_and_replays_to_the_same_state(rules, seed, first):
    game, events = play_at_random(rules, seed, first)
    assert game.outcome.reason in ("fleet_destroyed", "accuracy")
    assert not any(isinstance(event, CommandRejected) for event in events)
    assert len(events) <= 2 * (rules.width * rules.height + rules.decks) + 3
    stored = msgspec.json.decode(msgspec.json.encode(events), type=list[Event])
    assert reduce(evolve, stored, new_game(rules, first=first)) == game


@given(rulesets, st.integers())
def test_a_seed_gives_the_same_fleet_again(rules, seed):
    assert random_fleet(rules, Random(seed)) == random_fleet(rules, Random(seed))


@given(st.sets(st.tuples(st.integers(0, 25), st.integers(0, 25)), min_size=1, max_size=40), st.integers())
def test_a_mask_gives_its_cells_in_reading_order_and_a_seed_picks_as_it_always_has(cells, seed):
    in_order = sorted(cells, key=lambda cell: cell[::-1])
    assert cells_of(mask_of(cells)) == in_order
    assert random_cell(mask_of(cells), Random(seed)) == in_order[-1 - Random(seed).randrange(len(cells))]
