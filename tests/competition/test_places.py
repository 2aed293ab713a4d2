"""Who gets which place, and when nobody does."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_competition.commands import Cancel, PairRound, Withdraw
from seabattle_competition.report import report_of
from seabattle_competition.rulings import NO_RULINGS
from seabattle_contest.class_list import placings
from seabattle_errors import ConflictError
from tests.support.folding import handle, play_out, tournament


def places(cup):
    return {row.bot: row.rank for row in report_of(cup).standings}


def upset_of_the_top_seed(game):
    return int(game.players[0] == "b0")


def without_the_top_seed(bots, **settings):
    """It has a bye, and is withdrawn while the others play their first round."""
    cup, log = tournament("knockout", bots, games=2, **settings), []
    play_out(cup, lambda _: 0, log, lambda game: game.number == 1 and handle(cup, Withdraw("b0"), log))
    return cup, log


def test_a_bye_costs_no_place_in_a_knockout():
    cup = tournament("knockout", 6, games=2)
    play_out(cup, upset_of_the_top_seed)
    assert places(cup) == {"b1": 1, "b3": 2, "b0": 3, "b2": 3, "b4": 5, "b5": 5}


def test_one_that_was_withdrawn_before_playing_comes_last():
    cup, log = without_the_top_seed(6)
    assert places(cup) == {"b1": 1, "b3": 2, "b2": 3, "b4": 4, "b5": 4, "b0": 6}
    assert [one.bot for one in log[-1].standings] == list(places(cup))


def test_a_knockout_of_the_second_edition_ends_with_the_table_that_it_always_did():
    cup, log = without_the_top_seed(6, edition=2)
    assert [one.bot for one in log[-1].standings] == ["b1", "b3", "b2", "b0", "b4", "b5"]
    assert list(places(cup).values()) == [1, 2, 3, 4, 5, 5]


@pytest.mark.parametrize(("after_game", "place"), [(1, 5), (2, 3)])
def test_one_that_was_withdrawn_after_playing_keeps_the_round_that_it_reached(after_game, place):
    cup = tournament("knockout", 8, games=2)
    play_out(cup, lambda _: 0, after=lambda game: game.number == after_game and handle(cup, Withdraw("b0")))
    assert places(cup)["b0"] == place


def test_all_that_are_still_in_a_knockout_are_level():
    cup, seen = tournament("knockout", 5), []
    handle(cup, PairRound(cup.round_due()))
    assert set(places(cup).values()) == {1}
    cup = tournament("knockout", 5)
    play_out(cup, lambda _: 0, after=lambda _: seen.append((report_of(cup).leader, places(cup))))
    assert seen[1] == (None, {"b0": 1, "b1": 1, "b2": 1, "b3": 1, "b4": 5})
    assert seen[-1] == ("b0", {"b0": 1, "b1": 2, "b2": 3, "b3": 3, "b4": 5})


@given(st.integers(2, 17), st.randoms(use_true_random=True))
def test_whoever_is_withdrawn_from_a_knockout_nobody_stands_above_a_bot_that_beat_it(bots, random):
    cup = tournament("knockout", bots, games=2)

    def withdraw_one(_=None):
        if random.random() < 0.15 and len(cup.scoreboard.remaining) > 1:
            handle(cup, Withdraw(random.choice(cup.scoreboard.remaining)))

    withdraw_one()
    _, games = play_out(cup, lambda _: random.choice([0, 1]), after=withdraw_one)
    played, ranks = Counter(bot for game in games for bot in game.players), places(cup)
    idle = cup.withdrawn - played.keys()
    assert {ranks[bot] for bot in idle} <= {bots - len(idle) + 1}
    for tie in (tie for ties in report_of(cup).bracket for tie in ties if tie.winner not in (None, *idle)):
        assert all(ranks[tie.winner] < ranks[bot] for bot in tie.bots if bot != tie.winner)


@pytest.mark.parametrize("edition", [2, 3])
@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout", "gauntlet"])
def test_a_cancelled_tournament_gives_no_places(kind, edition):
    cup, log = tournament(kind, 2, 1 if kind == "swiss" else None, edition=edition), []
    play_out(cup, lambda _: 1, log, lambda _: handle(cup, Cancel()))
    report = report_of(cup)
    assert [(row.bot, row.rank, row.points) for row in report.standings] == [("b0", None, 0), ("b1", None, 1)]
    assert report.leader is None
    assert [one.bot for one in log[-1].standings] == (["b1", "b0"] if edition == 2 else [])
    with pytest.raises(ConflictError, match="t was cancelled, so it gives no places"):
        placings(cup, NO_RULINGS)


def test_an_unfinished_tournament_gives_no_places_to_grade_by():
    with pytest.raises(ConflictError, match="t is running, so its places are not final"):
        placings(tournament("round-robin", 2), NO_RULINGS)


@pytest.mark.parametrize("anchor", ["b0", "b1"])
def test_a_matchs_table_has_the_interval_of_its_verdict(anchor):
    cup = tournament("round-robin", 2, games=40, anchor=anchor)
    play_out(cup, lambda game: int(game.number > 29))
    report, sign = report_of(cup), 1 if anchor == "b1" else -1
    (rating,) = (row.rating for row in report.standings if row.bot != anchor)
    assert sign * rating.elo == report.match.elo
    assert sorted([sign * rating.low, sign * rating.high]) == [report.match.low, report.match.high]
