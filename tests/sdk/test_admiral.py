import subprocess
import sys
from collections import Counter
from itertools import product
from random import Random
from statistics import mean
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from seabattle_bots import Admiral, Hunter
from seabattle_bots.admiral.bot import SharedAdmiral
from seabattle_bots.admiral.damage import answers_in, earlier
from seabattle_bots.admiral.odds import odds_of, weights_of
from seabattle_bots.admiral.positions import position_table, rows_of
from seabattle_bots.admiral.salvo import chances_from_counts
from seabattle_engine import (
    PRESETS,
    Fire,
    PlaceFleet,
    Salvo,
    ShotFired,
    attempt,
    evolve,
    new_game,
    ruleset_from_toml,
    seen_by,
)
from seabattle_engine.fleet import berth
from seabattle_engine.masks import bit, cells_of, mask_of, rectangle
from seabattle_engine.uniform import positions_of
from seabattle_sdk import View, play, view_of
from tests.support.rulesets import custom_rulesets


def small(touching):
    return ruleset_from_toml(
        f'width = 5\nheight = 5\ntouching = "{touching}"\nfleet = [{{size = 3}}, {{size = 2, count = 2}}]'
    )


def every_fleet(rules):
    choices = [positions_of(rules, squadron) for squadron in rules.fleet for _ in range(squadron.count)]
    return [
        (a, b, c)
        for a, b, c in product(*choices)
        if not (berth(a, rules.touching) & (b | c) or berth(b, rules.touching) & c)
    ]


def odds_in(view, liking):
    table, answers = position_table(view.rules), answers_in(view)
    return odds_of(table, answers, weights_of(table, answers, liking))


def answer(fleet, fired, cell):
    unit = next((unit for unit in fleet if unit & bit(cell)), 0)
    return ("miss", None) if not unit else ("hit", None) if unit & ~fired else ("sunk", unit.bit_count())


@pytest.mark.parametrize("touching", ["never", "at_corners", "anywhere"])
def test_its_odds_are_close_to_a_count_of_all_fleets_that_fit(touching):
    rules, errors = small(touching), []
    table, fleets = position_table(rules), every_fleet(rules)
    for seed in range(4):
        random, game, fitting, told = Random(seed), new_game(rules), fleets, []
        for seat in (0, 1):
            (placed,) = attempt(
                game, seat, PlaceFleet(tuple(tuple(cells_of(unit)) for unit in random.choice(fleets)))
            )
            game = evolve(game, placed)
        for cell in random.sample(cells_of(rules.board_mask), 14):
            shot = attempt(replace(game, shooter=0), 0, Fire(cell))[0]
            game, fired = evolve(game, shot), game.boards[1].fired | bit(cell)
            told.append(seen_by(shot, 0))
            fitting = [fleet for fleet in fitting if answer(fleet, fired, cell) == (shot.result, shot.size)]
            odds = odds_in(View(game, 0, told), np.ones(len(table.kind)))
            truth = rows_of(rules, [sum(fleet) & ~fired for fleet in fitting]).mean(axis=0)
            ours = odds.chance @ table.decks[odds.positions] * (1 - rows_of(rules, [fired])[0])
            assert (ours[truth > 0] > 0).all()
            errors.append(abs(ours - truth).mean())
    assert mean(errors) < 0.05


def test_it_infers_from_a_salvos_counts():
    rules = small("never")
    salvos = [
        Salvo(((0, 0), (1, 0), (4, 4)), 2),
        Salvo(((4, 3), (3, 4), (2, 2)), 0),
        Salvo(((0, 1), (3, 3), (0, 4)), 1),
    ]
    fitting = [
        sum(fleet)
        for fleet in every_fleet(rules)
        if all((sum(fleet) & mask_of(cells)).bit_count() == hits for cells, hits in salvos)
    ]
    table, truth = position_table(rules), rows_of(rules, fitting).mean(axis=0)
    ours, blind = (chances_from_counts(table, known, np.ones(len(table.kind))) for known in (salvos, []))
    assert abs(ours - truth).mean() < abs(blind - truth).mean() / 2
    assert np.isclose(ours.sum(), rules.decks)


def test_it_finishes_a_ship_along_its_line():
    assert Admiral().fire(view_of("..........\n..........\n...oxx....")) == (6, 2)


@pytest.mark.slow
@settings(max_examples=25)
@given(st.sampled_from([Admiral, SharedAdmiral]), custom_rulesets(), st.integers(0, 10**6))
def test_it_plays_any_ruleset_legally(admiral, rules, seed):
    assert play(admiral, rules=rules, seed=seed).view.state.outcome


@pytest.mark.slow
@pytest.mark.parametrize("name", PRESETS)
def test_it_plays_each_preset_to_the_end(name):
    assert play(Admiral, Hunter, rules=name, seed=1).view.state.outcome.reason in (
        "fleet_destroyed",
        "accuracy",
    )


@pytest.mark.parametrize(
    ("name", "checksum"),
    [
        ("traditional", 869784325),
        ("salvo", 2907813946),
        ("single-cell", 3132498717),
        ("russian", 3756642976),
        ("hasbro", 1513343420),
        pytest.param("land-and-sea", 1524286210, marks=pytest.mark.slow),
        pytest.param("flying-dutchman", 2982891372, marks=pytest.mark.slow),
    ],
)
def test_a_hand_in_built_on_it_makes_the_moves_of_its_stored_games(name, checksum):
    """The checksums are of the games that a024497 played."""
    view = play(Admiral, rules=name, seed=1).view
    moves = view.state.boards[0].units, [shot.cell for shot in view.shots], [one.cells for one in view.salvos]
    assert crc32(repr(moves).encode()) == checksum


def test_the_earlier_answers_are_those_of_a_whole_lot_of_shots_after_a_sinking():
    seen = []

    class Watched(Admiral):
        def fire(self, view):
            answers = answers_in(view)
            seen.append((answers, earlier(answers, view, 3)))
            return super().fire(view)

    events = play(Watched, rules="hasbro", seed=3).view.events
    results = [event.result for event in events if isinstance(event, ShotFired) and event.seat == 0]
    assert results.count("sunk") == 5
    for shots, (_, weighed) in enumerate(seen):
        sank = max((n + 1 for n in range(shots) if results[n] == "sunk"), default=0)
        assert weighed == seen[shots - (shots - sank) % 3][0]


@pytest.mark.slow
def test_the_arenas_admiral_plays_after_other_games_as_in_a_new_process():
    script = (
        "from seabattle_bots.admiral.bot import SharedAdmiral; from seabattle_sdk import play;"
        "print(play(SharedAdmiral, seed=0).view.events)"
    )
    *_, last = (play(SharedAdmiral, seed=seed).view.events for seed in reversed(range(12)))
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{last}\n"


def test_a_seed_repeats_its_game():
    games = [play(Admiral, rules="hasbro", seed=seed).view.events for seed in (2, 2, 4)]
    assert games[0] == games[1] != games[2]


def test_it_hides_in_no_fixed_place():
    admiral, view = Admiral(), view_of("")
    decks = Counter(cell for _ in range(40) for unit in admiral.place_fleet(view) for cell in unit)
    assert len(decks) > 90 and max(decks.values()) < 28


def test_its_ships_leave_the_boats_sixty_cells_in_ever_new_ways():
    admiral, view = Admiral(), view_of("", rules="russian")
    ships = [
        mask_of(cell for unit in admiral.place_fleet(view) if len(unit) > 1 for cell in unit)
        for _ in range(20)
    ]
    assert mean((view.rules.board_mask & ~berth(one, "never")).bit_count() for one in ships) > 59
    assert len(set(ships)) > 17


@pytest.mark.parametrize(
    ("drawing", "is_on_border"),
    [
        ("####.###.. .......... .......... #........# #........# #......... . . . ...##..##.", True),
        (". .####.###. . .###.##... . .##.##....", False),
    ],
)
def test_it_seeks_the_boats_where_the_rival_has_put_the_others(drawing, is_on_border):
    boats = {True: (9, 7), False: (7, 7)}[is_on_border], {True: (0, 7), False: (4, 7)}[is_on_border]
    rows = [[*row.ljust(10, ".")] for row in (drawing.split() + ["."] * 10)[:10]]
    for x, y in boats:
        rows[y][x] = "#"
    view = view_of("\n".join(map("".join, rows)), rules="russian")
    table, border = (
        position_table(view.rules),
        rows_of(view.rules, [view.rules.board_mask ^ rectangle(1, 1, 8, 8)])[0],
    )

    def share_on_border(liking):
        odds = odds_in(view, liking)
        return odds.chance @ table.decks[odds.positions] @ border / odds.chance.sum()

    assert view.afloat == [1, 1]
    assert (share_on_border(None) - share_on_border(np.ones(len(table.kind)))) * (
        1 if is_on_border else -1
    ) > 0.1


def test_it_keeps_nothing_from_one_game_to_the_next():
    first = play(Admiral, Hunter, rules="russian", seed=5).view.events
    admiral = Admiral()
    play(lambda: admiral, Admiral, rules="russian", seed=6)
    assert play(lambda: admiral, Hunter, rules="russian", seed=5).view.events == first
