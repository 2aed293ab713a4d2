import json
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import Raw

from seabattle_bots import Hunter, RandomBot
from seabattle_engine import PRESETS
from seabattle_protocol.entries import visible
from seabattle_sdk import Bot, Fault, play, view_of
from seabattle_sdk.seat import Seat
from tests.support.games import logged_game
from tests.support.rulesets import rulesets


class Sweeper(Bot):
    def fire(self, view):
        return view.unfired[0]


@given(rulesets, st.integers(0, 10**6))
def test_the_built_ins_play_any_ruleset_legally(rules, seed):
    assert play(Hunter, RandomBot, rules=rules, seed=seed).view.state.outcome


@pytest.mark.parametrize("name", [name for name in PRESETS if name != "flying-dutchman"])
def test_hunter_beats_random(name):
    assert mean(play(Hunter, rules=name, seed=seed).won is True for seed in range(40)) >= 0.7


def test_hunter_follows_a_line_of_hits_and_skips_the_cells_around_a_wreck():
    view = view_of("""
        #.........
        ..........
        ....xx....
    """)
    hunter = Hunter()
    assert {hunter.fire(view) for _ in range(50)} == {(3, 2), (6, 2)}
    hunter, view = Hunter(), view_of("#")
    assert not {hunter.fire(view) for _ in range(1000)} & {(1, 0), (0, 1), (1, 1)}


def test_hunter_moves_its_dutchman():
    events = play(Hunter, rules="flying-dutchman").view.events
    assert any(
        event.secret.by != (0, 0)
        for event in events
        if type(event).__name__ == "DutchmanMoved" and event.seat == 0
    )


@pytest.mark.parametrize("name", PRESETS)
def test_a_bot_that_only_fires_plays_every_preset(name):
    view = play(Sweeper, rules=name).view
    fired = [shot.cell for shot in view.shots] or [cell for salvo in view.salvos for cell in salvo.cells]
    assert fired[:7] == [(x, 0) for x in range(7)]
    assert view.state.boards[1].units == () and "S" not in "".join(view.enemy)


def test_a_seed_repeats_a_practice_game():
    games = [play(Hunter, seed=seed).view.events for seed in (2, 2, 4)]
    assert games[0] == games[1] != games[2]


@pytest.mark.parametrize(
    ("answer", "error", "words"),
    [("b7", Fault, "B7, .1, 6., was fired at"), (None, TypeError, "fire gave None")],
)
def test_practice_raises_a_bots_mistakes(answer, error, words):
    with pytest.raises(error, match=words):
        play(type("Stubborn", (Bot,), {"fire": lambda self, view: answer}))


def test_a_drawn_view_answers_as_a_real_one():
    view = view_of("##o\n...\nx")
    assert (view.sunk, view.afloat, view.hits) == ([2], [4, 3, 3, 2, 1, 1, 1, 1], [(0, 2)])
    assert view.neighbours((0, 2)) == [(0, 1), (1, 2), (0, 3)]
    assert (view.enemy[0], len(view.unfired)) == ("##o.......", 96)


def test_a_game_that_ends_just_after_the_rivals_dutchman_moves_can_be_read():
    history, _ = logged_game(PRESETS["flying-dutchman"], 1)
    moved = next(entry for entry in history if entry.type == "dutchman_moved")
    seat = Seat("g-1", 1 - json.loads(moved.body)["seat"])
    told = [visible(entry.body, seat.number, over=entry is moved) for entry in history[: moved.seq]]
    assert seat.take([Raw(line) for line in told])
    assert (seat.state.moving, seat.state.boards[1 - seat.number].units) == (None, ())


def test_a_prompt_that_comes_again_with_later_events_asks_for_nothing():
    history, _ = logged_game(PRESETS["traditional"], 1)
    miss = next(entry for entry in history if b'"miss"' in entry.body)
    seat = Seat("g-1", json.loads(miss.body)["seat"], keeps_lines=True)
    told = [Raw(visible(entry.body, seat.number, over=False)) for entry in history[: miss.seq]]
    assert seat.take(told[:-1], miss.seq - 1, "fire") and seat.wants() == "fire"
    assert seat.take(told, miss.seq - 1, "fire") and seat.wants() is None
    assert len(seat.view().events) == miss.seq
