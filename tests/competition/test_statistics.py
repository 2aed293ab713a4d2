import json
import math
from random import Random

import msgspec
import pytest

from seabattle_competition.elo import Score, difference, share_of
from seabattle_competition.events import LATEST_EDITION
from seabattle_competition.ratings import Rating, choose_anchor, fit
from seabattle_competition.report import match_report
from seabattle_competition.rounds import berger_round
from seabattle_competition.scoreboard import Meeting, Scoreboard
from seabattle_competition.sprt import Sprt, log_likelihood_ratio
from seabattle_competition.standings import ranking

WIN, LOSS = Score(1, 0, 0), Score(0, 1, 0)


def test_elo_agrees_with_fastchess_and_cutechess():
    found = difference(Score(136, 96, 111))
    assert (round(found.elo, 2), round(found.margin, 2), round(found.los, 4)) == (40.70, 30.43, 0.9960)
    assert round(difference(Score(76, 89, 123)).los, 4) == 0.1553
    found = difference(Score(880, 759, 1863))
    assert (round(found.elo, 1), round(found.margin, 1)) == (12.0, 7.9)


@pytest.mark.parametrize(
    ("score", "bounds", "llr"),
    [
        ((21404, 21184, 40708), (0.5, 2.5), -1.57),
        ((57433, 57030, 106593), (0, 2), -2.59),
        ((880, 759, 1863), (0, 5), 2.95),
        ((1477, 1351, 2942), (0, 10), 2.52),
    ],
)
def test_the_llr_agrees_with_fastchess_and_cutechess(score, bounds, llr):
    assert round(log_likelihood_ratio(Score(*score), *bounds), 2) == llr


def test_tie_breaks_agree_with_scalachess():
    board = Scoreboard("ABCDE")
    for pair in ("AB", "AE", "DA", "DE", "BC", "EB", "CD", "AC=", "BD=", "CE="):
        board.meetings[pair[0], pair[1]] = Meeting()
        board.add_played((pair[0], pair[1]), None if "=" in pair else 0, "accuracy")
    rank = next(rank for rank in ranking(board, "swiss", 4, LATEST_EDITION) if rank.bot == "A")
    assert (board.records["A"].half_points / 2, rank.sonneborn_berger, rank.buchholz) == (2.5, 4.0, 7.5)


def test_the_berger_table_is_fides():
    rounds = (" ".join(map("-".join, berger_round("123456", number)[0])) for number in range(1, 6))
    assert "; ".join(rounds) == "1-6 2-5 3-4; 6-4 5-3 1-2; 2-6 3-1 4-5; 6-5 1-4 2-3; 3-6 4-2 5-1"


@pytest.mark.parametrize(
    ("score", "has_floor", "has_ceiling", "words"),
    [
        ((20, 0, 0), True, False, "a won every game, and is stronger than b by at least 287 Elo"),
        ((0, 20, 0), False, True, "b won every game"),
        ((1, 292, 3), True, True, "b is stronger than a"),
        ((1, 0, 0), True, False, "cannot tell"),
        ((0, 0, 30), True, True, "cannot tell"),
        ((0, 0, 0), False, False, "No game was rated"),
    ],
)
def test_lopsided_scores_give_finite_json_and_an_honest_interval(score, has_floor, has_ceiling, words):
    report = match_report("a", "b", Score(*score), None)
    assert json.loads(json.dumps(msgspec.to_builtins(report), allow_nan=False))["verdict"].count(words) == 1
    assert (report.low is not None, report.high is not None) == (has_floor, has_ceiling)
    assert (
        (report.low if has_floor else -math.inf)
        < (report.elo or 0)
        < (report.high if has_ceiling else math.inf)
    )


@pytest.mark.parametrize(("result", "accepted"), [(WIN, "H1"), (LOSS, "H0"), (Score(0, 0, 1), "H0")])
def test_a_lopsided_sprt_ends(result, accepted):
    test = Sprt(0, 5)
    for number in range(1, 400):
        test.add(number, result)
    assert test.accepted == accepted


def test_the_sprt_does_not_favour_games_that_finish_sooner():
    test = Sprt(0, 50)
    for number in range(2, 401, 2):
        test.add(number, WIN)
    assert (test.accepted, test.score.games) == (None, 0)
    for number in range(1, 401, 2):
        test.add(number, LOSS)
    assert test.accepted == "H0"


@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (120, "H0")])
def test_the_sprt_errs_about_one_time_in_twenty(truth, wrong):
    random, errors = Random(truth), 0
    for _ in range(400):
        test, number = Sprt(0, 120), 0
        while not test.accepted:
            test.add(number := number + 1, WIN if random.random() < share_of(truth) else LOSS)
        errors += test.accepted == wrong
    assert 0.015 <= errors / 400 <= 0.075


def test_about_95_percent_of_intervals_cover_the_truth_on_an_uneven_schedule():
    random, truth = Random(1), {"a": 0, "b": 40, "c": -90, "d": 150, "e": 260, "f": -200}
    schedule = {"ab": 200, "bc": 30, "cd": 60, "de": 25, "af": 40, "bd": 12, "ce": 8}
    rated, matched = [], []
    for _ in range(400):
        meetings = {}
        for (bot, rival), games in schedule.items():
            wins = sum(random.random() < share_of(truth[bot] - truth[rival]) for _ in range(games))
            meetings[bot, rival] = Score(wins, games - wins)
            found = difference(meetings[bot, rival])
            matched.append(covers(found, truth[bot] - truth[rival]))
        rated += [covers(rating, truth[bot]) for bot, rating in fit(meetings, "a").items() if bot != "a"]
    assert 0.935 <= sum(rated) / len(rated) <= 0.97
    assert 0.935 <= sum(matched) / len(matched) <= 0.97


def covers(found, truth):
    return (found.low is None or found.low <= truth) and (found.high is None or truth <= found.high)


def test_ratings_claim_no_more_than_the_games_show():
    meetings = {("a", "b"): Score(20, 0), ("b", "c"): Score(12, 8), ("x", "y"): Score(1, 1)}
    ratings = fit(meetings, choose_anchor(meetings))
    assert ratings.keys() == {"a", "b", "c"} and ratings["b"] == Rating(0, 0, 0)
    assert ratings["a"].high is None and 0 < ratings["a"].low < ratings["a"].elo
