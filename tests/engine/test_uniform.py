import math
from collections import Counter
from random import Random

import pytest

from seabattle_engine import PRESETS, check_fleet, random_fleet, ruleset, ruleset_from_toml
from seabattle_engine.shapes import listed_forms
from seabattle_engine.uniform import Sampler, positions_of


def touching(side, *sizes):
    fleet = ", ".join(f"{{size = {size}, count = {count}}}" for size, count in Counter(sizes).items())
    return ruleset_from_toml(f'width = {side}\nheight = {side}\ntouching = "anywhere"\nfleet = [{fleet}]')


def unevenness(draw, fleets, each):
    """Chi-square in standard deviations, which is near 0 if every fleet is as likely as any other."""
    random = Random(1)
    seen = Counter(frozenset(draw(random)) for _ in range(fleets * each))
    assert len(seen) == fleets
    return (sum((times - each) ** 2 / each for times in seen.values()) - fleets) / math.sqrt(2 * fleets)


def test_all_264_fleets_are_equally_likely_which_they_are_not_if_placed_in_turn():
    rules = touching(4, 3, 2)
    assert abs(unevenness(Sampler(rules).fleet, 264, 200)) < 3
    assert unevenness(lambda random: random_fleet(rules, random), 264, 200) > 6


@pytest.mark.parametrize(
    ("rules", "fleets", "throws"),
    [
        (touching(4, 3, 2), 264, 50_000),
        (touching(6, 4, 3, 3, 2), 633_432, 50_000),
        (PRESETS["hasbro"], 15_046_987_768, 50_000),
        (PRESETS["traditional"], 198_480_035_504_552, 300_000),
    ],
    ids=["4x4", "6x6", "hasbro", "traditional"],
)
def test_the_share_of_legal_throws_gives_the_known_number_of_fleets(rules, fleets, throws):
    thrown = Sampler(rules).throws(Random(0))
    legal = sum(next(thrown) is not None for _ in range(throws))
    ways = math.prod(len(positions_of(rules, s)) ** s.count / math.factorial(s.count) for s in rules.fleet)
    assert legal / throws * ways == pytest.approx(fleets, rel=3.5 / math.sqrt(legal))


def test_forms_are_the_known_fixed_polyominoes():
    assert [len(listed_forms("joined", size)) for size in range(1, 8)] == [1, 2, 6, 19, 63, 216, 760]


@pytest.mark.parametrize(
    ("rules", "method"),
    [
        (PRESETS["land-and-sea"], "exact"),
        (ruleset_from_toml('fleet = [{size = 6, count = 2, shape = "dutchman"}]'), "exact"),
        (ruleset("single-cell:ships=20"), "walk"),
        (ruleset_from_toml('fleet = [{size = 14, shape = "joined"}]'), "grown"),
    ],
    ids=["land-and-sea", "dutchmen", "crowded", "large"],
)
def test_any_ruleset_gets_legal_fleets_and_says_how(rules, method):
    sampler = Sampler(rules)
    fleets = {sampler.fleet(Random(seed)) for seed in range(3)}
    assert (sampler.method, len(fleets)) == (method, 3)
    for fleet in fleets:
        check_fleet(rules, fleet)
