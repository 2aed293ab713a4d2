"""A tournament's table without the bots that are struck, or once it is annulled."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_competition.commands import Withdraw
from seabattle_competition.report import report_of
from seabattle_competition.rulings import Rulings
from seabattle_contest.class_list import placings
from seabattle_errors import ConflictError
from tests.support.folding import handle, play_out, tournament


def places(cup, *struck):
    return {row.bot: row.rank for row in report_of(cup, Rulings(struck=struck)).standings}


def by_seed(game):
    """The bot with the lower number wins."""
    return int(game.players[1] < game.players[0])


@given(st.integers(3, 7), st.integers(0, 10**6))
def test_a_round_robin_is_as_if_the_struck_bot_had_never_entered(bots, seed):
    def winner(game):
        better = Random(f"{seed} {sorted(game.players)}").choice(sorted(game.players))
        return game.players.index(better)

    whole, fewer = (tournament("round-robin", size, games=2) for size in (bots, bots - 1))
    for cup in (whole, fewer):
        play_out(cup, winner)
    played, ruled = report_of(whole), report_of(whole, Rulings(struck=(f"b{bots - 1}",)))
    for row, due in zip(ruled.standings, report_of(fewer).standings, strict=True):
        assert vars(row) | {"rating": None} == vars(due) | {"rating": None}
        assert row.rating.elo == pytest.approx(due.rating.elo, abs=0.11)
    assert len(ruled.crosstable) == (bots - 1) * (bots - 2) // 2
    assert report_of(whole) == played


def test_a_struck_bots_forfeits_count_for_nobody():
    cup = tournament("round-robin", 3, games=2)
    play_out(cup, by_seed, after=lambda game: game.number == 1 and handle(cup, Withdraw("b2")))
    rows = report_of(cup, Rulings(struck=("b2",))).standings
    assert [(row.points, row.forfeit_wins, row.forfeit_losses) for row in rows] == [(2, 0, 0), (0, 0, 0)]


def test_in_a_swiss_whoever_met_it_does_not_lose_a_round():
    cup = tournament("swiss", 4, games=2, rounds=1)
    play_out(cup, by_seed)
    (rival,) = (one.rival for one in report_of(cup).crosstable if one.bot == "b0")
    row = next(one for one in report_of(cup, Rulings(struck=("b0",))).standings if one.bot == rival)
    assert (row.points, row.forfeit_wins, row.losses, row.losses_by_reason) == (2, 2, 0, {})


def test_in_a_knockout_all_below_it_move_up_and_the_bracket_stays():
    cup = tournament("knockout", 4, games=2)
    play_out(cup, by_seed)
    ruled = report_of(cup, Rulings(struck=("b0",)))
    assert (places(cup, "b0"), ruled.leader) == ({"b1": 1, "b2": 2, "b3": 2}, "b1")
    assert ruled.bracket == report_of(cup).bracket


def test_a_match_may_have_one_bot_left_or_none():
    cup = tournament("round-robin", 2, games=2)
    play_out(cup, by_seed)
    assert (places(cup, "b0"), places(cup, "b0", "b1")) == ({"b1": 1}, {})
    assert report_of(cup, Rulings(struck=("b0",))).match is None


def test_an_annulled_tournament_gives_no_places():
    cup = tournament("round-robin", 3, games=2)
    play_out(cup, by_seed)
    report = report_of(cup, annulled := Rulings(annulled=True))
    assert report.leader is None and {row.rank for row in report.standings} == {None}
    with pytest.raises(ConflictError, match="annulled"):
        placings(cup, annulled)
