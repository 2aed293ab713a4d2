from random import Random

import pytest

from seabattle_engine import PRESETS, RulesError, check_fleet, random_fleet, ruleset, ruleset_from_toml


def test_options_change_a_preset_and_its_name():
    rules = ruleset(" Salvo:Shots=3, rounds=6")
    assert (rules.name, rules.shots, rules.rounds) == ("salvo:rounds=6,shots=3", 3, 6)
    assert ruleset("single-cell:ships=15").decks == 15
    assert ruleset("single-cell").decks == 10
    assert ruleset("salvo:shots=5") == PRESETS["salvo"]
    assert ruleset("Land and Sea") == PRESETS["land-and-sea"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("salvoo", "did you mean salvo"),
        ("salvo:shot=3", "did you mean shots"),
        ("salvo:shots=11", "from 3 to 10"),
        ("salvo:shots", "as shots=VALUE"),
        ("salvo:rounds=0", "rounds go from 1"),
        ("single-cell:ships=21", "from 1 to 20"),
        ("traditional:ships=3", "single-cell only"),
        ("traditional:shots=3", "contradict again_on_hit"),
        ("traditional:rounds=3", "needs shots above 1"),
        ("flying-dutchman:shots=3", "contradict movable"),
        ("traditional:width=27", "from 1 to 26"),
        ("traditional:width=5,height=5", "no placement was found"),
        ("traditional:touching=maybe", "choose from never"),
    ],
)
def test_a_bad_preset_is_refused_with_the_reason(spec, message):
    with pytest.raises(RulesError, match=message):
        ruleset(spec)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "sets nothing"),
        ("widht = 5", "did you mean width"),
        ("width = ", "not valid TOML"),
        ('width = "ten"', "Expected `int`.*width"),
        ("fleet = []", "the fleet is empty"),
        ("fleet = [{sise = 2}]", "in fleet entry 1; did you mean size"),
        ("fleet = [{size = 11}]", "no placement was found"),
        ("fleet = [{size = 1, count = 999999999999}]", "cells, and it has 100"),
        ('fleet = [{size = 2, zone = "air"}]', "the zones are sea"),
        ("movable = true", "exactly one ship"),
        ("zones = {sea = [0, 0, 9, 9], land = [5, 5, 9, 9]}", "overlap"),
        ("x = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_bad_file_is_refused_with_the_reason(text, message):
    with pytest.raises(RulesError, match=message):
        ruleset_from_toml(text)


@pytest.mark.parametrize(
    "text",
    [
        'base = "single-cell:ships=20"',
        "fleet = [{size = 1, count = 25}]",
        "width = 7\nheight = 7",
        'touching = "anywhere"\nfleet = [{size = 5, count = 20}]',
        'width = 26\nheight = 26\nfleet = [{size = 12, count = 4, shape = "joined"}, {size = 26}]',
        'width = 26\nheight = 26\nfleet = [{size = 5, count = 9, shape = "dutchman"}]',
    ],
)
def test_crowded_and_odd_rulesets_get_legal_fleets(text):
    rules = ruleset_from_toml(text)
    for seed in range(5):
        check_fleet(rules, random_fleet(rules, Random(seed)))
