from functools import reduce
from random import Random

import msgspec
from hypothesis import assume, given
from hypothesis import strategies as st

from seabattle_engine import (
    PRESETS,
    CommandRejected,
    Event,
    RulesError,
    evolve,
    new_game,
    random_fleet,
    ruleset_from_toml,
)
from tests.support.games import play_at_random


@st.composite
def custom_rulesets(draw):
    squadrons = st.builds(
        '{{size = {}, count = {}, shape = "{}"}}'.format,
        st.integers(1, 7),
        st.integers(1, 3),
        st.sampled_from(["line", "line", "joined", "dutchman"]),
    )
    turns = ["", "again_on_hit = false", "shots = 4", "shots = 2\nrounds = 3", "movable = true"]
    text = f"""
        width = {draw(st.integers(5, 14))}
        height = {draw(st.integers(5, 14))}
        touching = "{draw(st.sampled_from(["never", "at_corners", "anywhere"]))}"
        fleet = [{", ".join(draw(st.lists(squadrons, min_size=1, max_size=2)))}]
        {draw(st.sampled_from(turns))}
    """
    try:
        return ruleset_from_toml(text)
    except RulesError:
        assume(False)


rulesets = st.sampled_from(list(PRESETS.values())) | custom_rulesets()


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
