"""A game's analysis: its odds, its proofs and its marks."""

from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.analysis import played_by
from seabattle_bots import Admiral, Hunter, RandomBot
from seabattle_bots.admiral.positions import flags_of
from seabattle_engine import (
    PRESETS,
    Fire,
    FireSalvo,
    PlaceFleet,
    SalvoFired,
    ShotFired,
    attempt,
    evolve,
    new_game,
    parse_cell,
    ruleset,
    ruleset_from_toml,
    seen_by,
    start,
)
from seabattle_engine.masks import cells_of
from seabattle_readmodel.analysis.chances import Weigher
from seabattle_readmodel.analysis.judging import analyse
from seabattle_readmodel.analysis.proofs import is_open
from seabattle_sdk import View
from tests.support.rulesets import rulesets

FLEET = "a1 b1 c1 d1, a3 b3 c3, e5 e6 e7, g1 h1, j4 j5, a10, c10, e10, j10"


def cells(text):
    return tuple(map(parse_cell, text.split()))


def judged(moves, rules=PRESETS["traditional"], fleet=FLEET):
    """Seat 0's shots by their cells' names. Commas part its moves. Its rival fires from the far end."""
    game, events, own = new_game(rules), [], [cells(move) for move in moves.split(",")]
    spare = cells_of(rules.board_mask)
    while own:
        seat = 0 if game.wants(0) else 1
        if game.wants(seat) == "place_fleet":
            command = PlaceFleet(tuple(map(cells, fleet.split(","))))
        else:
            aim = tuple(spare.pop() for _ in range(rules.shots)) if seat else own.pop(0)
            command = FireSalvo(aim) if rules.shots > 1 else Fire(*aim)
        for event in attempt(game, seat, command):
            events.append(event)
            game = evolve(game, event)
    analysis = analyse("g-1", game.setup, list(enumerate(events, 2)))
    shots = [shot for move in analysis.moves if move.seat == 0 for shot in move.shots]
    return dict(zip(moves.replace(",", " ").split(), shots, strict=True))


def shots_of(analysis, seat=None):
    return [shot for move in analysis.moves if seat in (None, move.seat) for shot in move.shots]


def test_the_chances_of_a_lone_ship_are_those_of_counting():
    rules = ruleset_from_toml("width = 5\nheight = 1\nfleet = [{size = 3}]")
    shots = judged("c1, a1", rules, "b1 c1 d1")
    assert (shots["c1"].chance, shots["c1"].best) == (1, parse_cell("c1"))
    assert shots["a1"].chance == pytest.approx(1 / 3, abs=0.05) and shots["a1"].best in cells("b1 d1")
    assert shots["a1"].best_chance == pytest.approx(2 / 3, abs=0.05)


@pytest.mark.parametrize(
    "moves",
    [
        "a10, b9",  # Beside a wreck.
        "e6, f7",  # At a hit's corner.
        "e6, e7, d6",  # Beside a line of hits.
        "a10, c10, e10, j10, i1, j2, j1",  # In a gap that no ship afloat fits.
    ],
)
def test_a_shot_where_no_ship_can_be_is_wasted(moves):
    *earlier, last = judged(moves).values()
    assert (last.mark, last.chance) == ("wasted", 0) and "wasted" not in [shot.mark for shot in earlier]


def test_far_cells_are_empty_while_the_last_ship_is_wounded():
    shots = judged("e5, j1", ruleset_from_toml("fleet = [{size = 3}]"), "e5 e6 e7")
    assert shots["j1"].mark == "wasted"


def test_one_oversight_gets_one_mark():
    shots = judged("e6, e7, e8, h8, h5, b7")
    assert shots["h8"].best == parse_cell("e5") and shots["h8"].best_chance == 1
    assert [shots[cell].mark for cell in ("e8", "h8", "h5", "b7")] == [None, "blunder", None, None]


def test_a_ship_whose_place_is_known_may_be_sunk_later():
    shot = judged("a1, b1, d1, h8")["h8"]
    assert (shot.best, shot.best_chance, shot.mark) == (parse_cell("c1"), 1, None)


def test_a_hit_is_never_marked():
    shot = judged("e6, e7, e8, b3")["b3"]
    assert shot.hit and shot.best_chance - shot.chance > 0.6 and shot.mark is None


def test_a_salvos_shots_are_held_against_different_cells_that_it_left_out():
    shots = judged("e4 f4 g4 d8 a1", PRESETS["salvo"])
    better = [shot.best for shot in shots.values() if shot.best != shot.cell]
    assert len(set(better)) == len(better) >= 4 and not set(better) & {shot.cell for shot in shots.values()}
    assert [shot.hit for shot in shots.values()] == [False] * 4 + [True]


def test_a_salvo_wastes_no_shot_that_it_had_to_fire():
    rules = ruleset_from_toml("width = 7\nheight = 1\nshots = 3\nfleet = [{size = 3}]")
    # Only d1, e1 and f1 can still hold a deck, and the first salvo rules out f1.
    assert [shot.mark for shot in judged("a1 b1 c1, d1 e1 g1", rules, "c1 d1 e1").values()][3:] == [None] * 3
    rules = ruleset_from_toml("width = 8\nheight = 1\nshots = 2\nfleet = [{size = 3}]")
    assert judged("b1 h1, a1 e1", rules, "d1 e1 f1")["a1"].mark == "wasted"


def check_proofs(rules, setup, events):
    """No deck, fired at or not, is ever on a cell that was proved to be empty."""
    whole = public = start(setup)
    told, weighers = [], (Weigher(rules), Weigher(rules))
    for _, event in events:
        if isinstance(event, (ShotFired, SalvoFired)):
            afloat, board = whole.boards[1 - event.seat].afloat, public.boards[1 - event.seat]
            assert all(is_open(rules, board, cell) for cell in cells_of(afloat))
            if chances := weighers[event.seat].chances(View(public, event.seat, told)):
                assert chances.open[flags_of(rules, afloat)].all()
        told.append(seen_by(event, None))
        whole, public = evolve(whole, event), evolve(public, told[-1])


@pytest.mark.slow
@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(rulesets, st.integers(0, 10**6))
def test_no_ship_is_ever_where_none_could_be(rules, seed):
    setup, events = played_by([Hunter, RandomBot], rules, seed)
    check_proofs(rules, setup, events)
    for shot in shots_of(analyse("g-1", setup, events)):
        assert not (shot.hit and shot.mark)
        assert shot.chance is None or 0 <= shot.chance <= shot.best_chance <= 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["traditional", "salvo", "hasbro"])
def test_the_chances_come_true_and_the_marks_rank_the_bots(name):
    bots, shots = (Admiral, Hunter, RandomBot), {}
    for seed, pair in enumerate([*combinations(bots, 2)] * 4):
        analysis = analyse("g-1", *played_by(pair, PRESETS[name], seed))
        for seat, bot in enumerate(pair):
            shots.setdefault(bot, []).extend(shots_of(analysis, seat))
    every = sorted((shot for own in shots.values() for shot in own), key=lambda shot: shot.chance)
    for half in (every[: len(every) // 2], every[len(every) // 2 :]):
        assert sum(shot.hit for shot in half) == pytest.approx(sum(shot.chance for shot in half), rel=0.25)
    marks = [sum(shot.mark in ("mistake", "blunder") for shot in shots[bot]) for bot in bots]
    assert 0 == marks[0] <= marks[1] < marks[2]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["traditional", "salvo", "flying-dutchman"])
def test_a_shot_is_judged_by_what_was_known_then_and_always_alike(name):
    setup, events = played_by([Hunter, RandomBot], PRESETS[name], 1)
    whole, part = analyse("g-1", setup, events), analyse("g-1", setup, events[:20])
    assert part.moves == whole.moves[: len(part.moves)] and whole == analyse("g-1", setup, events)
    blind = analyse("g-1", setup, [(seq, seen_by(event, None)) for seq, event in events])
    assert [move.odds for move in blind.moves] == [move.odds for move in whole.moves]


def test_once_the_budget_is_spent_only_wasted_shots_are_marked():
    analysis = analyse("g-1", *played_by([RandomBot, RandomBot], PRESETS["traditional"], 1), budget=10_000)
    side, shots = analysis.sides[0], shots_of(analysis, 0)
    assert side.gap == "effort" and 0 < side.weighed < side.shots == len(shots)
    assert {(shot.chance, shot.mark) for shot in shots[side.weighed :]} == {(None, None), (None, "wasted")}


@pytest.mark.parametrize("fleet", ['size = 7, count = 3, shape = "joined"', "size = 1, count = 201"])
def test_a_fleet_with_too_many_positions_has_no_odds(fleet):
    touching = "never" if "joined" in fleet else "anywhere"
    rules = ruleset_from_toml(f'width = 15\nheight = 15\ntouching = "{touching}"\nfleet = [{{{fleet}}}]')
    analysis = analyse("g-1", *played_by([RandomBot, RandomBot], rules, 1))
    assert [(side.gap, side.weighed, side.mean_chance) for side in analysis.sides] == [("rules", 0, None)] * 2


@pytest.mark.slow
def test_the_largest_board_has_odds_to_the_end():
    analysis = analyse("g-1", *played_by([Hunter, Hunter], ruleset("traditional:width=26,height=26"), 1))
    assert all(side.weighed == side.shots > 400 for side in analysis.sides)
