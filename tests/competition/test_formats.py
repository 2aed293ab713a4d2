from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seabattle_competition.commands import (
    Cancel,
    Finish,
    PairRound,
    Pause,
    Resume,
    ScheduleGame,
    Withdraw,
)
from seabattle_competition.decisions import decide
from seabattle_competition.events import RoundPaired
from seabattle_competition.plan import PlanError, berger_rounds
from seabattle_competition.report import report_of
from seabattle_errors import ConflictError
from tests.support.folding import handle, play_out, tournament


def at_random(seed):
    random = Random(seed)
    return lambda _: random.choice([0, 1, 0, 1, None])


def meetings(rounds):
    return Counter(frozenset(pair) for paired in rounds for pair in paired.pairs if not paired.tiebreak)


@pytest.mark.parametrize("bots", range(2, 65))
def test_every_format_completes_for_every_field(bots):
    met = meetings(play_out(tournament("round-robin", bots), at_random(bots))[0])
    assert len(met) == met.total() == bots * (bots - 1) // 2

    met = meetings(play_out(tournament("gauntlet", bots), at_random(bots))[0])
    assert met == {frozenset(("b0", f"b{n}")): 1 for n in range(1, bots)}

    cup = tournament("knockout", bots, games=2)
    rounds, _ = play_out(cup, at_random(bots))
    report = report_of(cup)
    assert meetings(rounds).total() == bots - 1
    assert set(rounds[0].byes) == {f"b{n}" for n in range(2 ** (bots - 1).bit_length() - bots)}
    assert report.standings[0].bot == report.bracket[-1][0].winner == report.leader

    check_swiss(bots, max(1, bots // 2), bots)


def check_swiss(bots, count, seed):
    rounds, _ = play_out(tournament("swiss", bots, count), at_random(seed))
    byes = [bot for paired in rounds for bot in paired.byes]
    assert len(rounds) == count and len(meetings(rounds)) == count * (bots // 2)
    assert len(byes) == len(set(byes)) == count * (bots % 2)


@given(st.integers(2, 64), st.integers(0, 63), st.integers())
def test_a_swiss_of_any_length_has_no_rematch_and_no_second_bye(bots, count, seed):
    check_swiss(bots, 1 + count % berger_rounds(bots), seed)


@pytest.mark.parametrize(("bots", "count"), [(5, 5), (8, 7)])
def test_the_longest_swiss_completes_whatever_the_results(bots, count):
    for seed in range(50):
        check_swiss(bots, count, seed)


def test_a_swiss_pairs_winners_with_winners():
    cup = tournament("swiss", 16, 4, games=2)
    play_out(cup, lambda game: 0)
    assert Counter(row.points for row in report_of(cup).standings) == {8: 1, 6: 4, 4: 6, 2: 4, 0: 1}


def test_a_level_knockout_tie_goes_to_the_better_seed_after_three_tie_breaks():
    cup = tournament("knockout", 2, games=2)
    rounds, games = play_out(cup, lambda game: game.first)
    assert ([paired.tiebreak for paired in rounds], len(games)) == ([0, 1, 2, 3], 8)
    assert report_of(cup).bracket[0][0].winner == "b0"


def test_the_top_seeds_meet_last():
    rounds, _ = play_out(tournament("knockout", 8), lambda game: 0)
    assert rounds[0].pairs == (("b0", "b7"), ("b3", "b4"), ("b1", "b6"), ("b2", "b5"))
    assert rounds[-1].pairs == (("b0", "b1"),)


@pytest.mark.parametrize("rulesets", [1, 2, 5])
def test_the_first_shot_alternates_within_each_ruleset(rulesets):
    _, games = play_out(tournament("round-robin", 2, games=4, rulesets=rulesets), lambda game: 0)
    assert Counter((game.ruleset, game.first) for game in games) == {
        (r, first): 2 for r in range(rulesets) for first in (0, 1)
    }


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        (("swiss", 8, 8), "1 to 7 rounds"),
        (("swiss", 5), "1 to 5 rounds"),
        (("knockout", 4, 2), "swiss only"),
        (("round-robin", 1), "2 to 1,024 bots"),
        (("round-robin", 1024, None, 2), "1,000,000 games"),
    ],
)
def test_an_impossible_plan_is_refused_up_front(given, problem):
    with pytest.raises(PlanError, match=problem):
        tournament(*given)


def test_a_round_that_leaves_a_bot_out_is_refused():
    for cup in (tournament("round-robin", 4), tournament("swiss", 4, 2)):
        with pytest.raises(ConflictError, match="not paired as"):
            decide(cup, PairRound(RoundPaired(1, (("b0", "b3"),), 1)))


@pytest.mark.parametrize(
    ("before", "command", "refusal"),
    [
        ([Pause()], Pause(), "t is paused already"),
        ([Pause(), Resume()], Resume(), "t is not paused"),
        ([], Withdraw("nobody"), "t has no bot named 'nobody'"),
        ([Withdraw("b0")], Withdraw("b0"), "b0 is withdrawn already"),
        ([Cancel()], Pause(), "t is cancelled"),
        ([Cancel(), Finish()], Finish(), "t is cancelled"),
        ([], Finish(), "games still to play"),
        ([], ScheduleGame(1, ("b0", "b1"), 0), "not the next one of its pairing"),
    ],
)
def test_a_command_that_does_not_fit_is_refused_and_changes_nothing(before, command, refusal):
    cup = tournament("round-robin", 2)
    for earlier in before:
        handle(cup, earlier)
    report = report_of(cup)
    with pytest.raises(ConflictError, match=refusal):
        decide(cup, command)
    assert report_of(cup) == report
