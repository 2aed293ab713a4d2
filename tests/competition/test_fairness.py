"""First shots, byes and withdrawals."""

from collections import Counter
from itertools import chain
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from seabattle_competition.commands import Cancel, ForfeitGame, PairRound, Pause, ScheduleGame, Withdraw
from seabattle_competition.decisions import decide
from seabattle_competition.events import BotWithdrawn, GameScheduled, RoundPaired
from seabattle_competition.plan import PlanError, berger_rounds
from seabattle_competition.report import report_of
from seabattle_errors import ConflictError
from tests.support.folding import handle, play_out, tournament

FORMATS = ["round-robin", "swiss", "knockout", "gauntlet"]


def worst_imbalance(games, apart=lambda game: None):
    """The most by which a bot's first and second shots differ, among games that `apart` keeps together."""
    balance = Counter()
    for game in games:
        balance[game.players[game.first], apart(game)] += 1
        balance[game.players[1 - game.first], apart(game)] -= 1
    return max(map(abs, balance.values()))


@pytest.mark.parametrize(("games", "rulesets"), [(1, 1), (3, 1), (1, 2), (1, 3), (2, 3)])
@pytest.mark.parametrize("kind", FORMATS)
def test_first_and_second_shots_are_balanced_in_all_and_under_each_ruleset(kind, games, rulesets):
    random = Random(1)
    for bots in range(2, 20):
        for rounds in range(1, berger_rounds(bots) + 1) if kind == "swiss" else [None]:
            cup = tournament(kind, bots, rounds, games, rulesets)
            _, played = play_out(cup, lambda _: random.choice([0, 1]))
            most, tie = 2 if kind == "swiss" else 1, lambda game: kind == "knockout" and game.players
            assert worst_imbalance(played, tie) <= most, (bots, rounds)
            assert worst_imbalance(played, lambda game, tie=tie: (tie(game), game.ruleset)) <= most


@given(st.integers(4, 40), st.integers(0, 19), st.randoms(use_true_random=True), st.booleans())
def test_a_swiss_stays_balanced_even_when_the_first_shot_always_wins(bots, rounds, random, biased):
    cup = tournament("swiss", bots, 1 + rounds % (bots // 2))
    _, played = play_out(cup, lambda game: game.first if biased else random.choice([0, 1, None]))
    assert worst_imbalance(played) <= 2


def test_the_first_edition_keeps_its_first_shots_and_its_pairings():
    assert {game.first for game in play_out(tournament("gauntlet", 7, edition=1), lambda _: 0)[1]} == {0}
    cup = tournament("swiss", 6, 3, edition=1)
    handle(cup, Withdraw("b0"))
    assert all("b0" in chain(*paired.pairs) for paired in play_out(cup, lambda _: 0)[0])


@given(st.sampled_from(FORMATS), st.integers(2, 12), st.integers(0, 11), st.randoms(use_true_random=True))
def test_a_withdrawn_bot_is_in_no_later_round_and_gains_nothing(kind, bots, rounds, random):
    cup = tournament(kind, bots, 1 + rounds % berger_rounds(bots) if kind == "swiss" else None, games=2)
    log, points = [], {}

    def withdraw_one(_=None):
        if random.random() < 0.25 and cup.scoreboard.remaining:
            handle(cup, Withdraw(bot := random.choice(cup.scoreboard.remaining)), log)
            points[bot] = cup.scoreboard.records[bot].half_points

    withdraw_one()
    play_out(cup, lambda _: random.choice([0, 1, None]), log, withdraw_one)
    gone, met = set(), Counter()
    for event in log:
        if isinstance(event, BotWithdrawn):
            gone.add(event.bot)
        elif isinstance(event, RoundPaired):
            assert gone.isdisjoint(chain(event.byes, *event.pairs))
            met.update(frozenset(pair) for pair in event.pairs if not event.tiebreak)
        elif isinstance(event, GameScheduled):
            assert gone.isdisjoint(event.players)
    assert set(met.values()) <= {1}
    assert points == {bot: cup.scoreboard.records[bot].half_points for bot in gone}
    report = report_of(cup)
    assert report.games + report.forfeited == report.planned or len(cup.scoreboard.remaining) < 2


def test_in_a_round_robin_every_rival_of_a_withdrawn_bot_gets_the_points():
    cup = tournament("round-robin", 4, games=3)
    handle(cup, Withdraw("b1"))
    play_out(cup, lambda _: 0)
    forfeits = {row.bot: (row.forfeit_wins, row.forfeit_losses) for row in report_of(cup).standings}
    assert forfeits == {"b0": (3, 0), "b1": (0, 9), "b2": (3, 0), "b3": (3, 0)}


@pytest.mark.parametrize(
    ("games_played", "final", "winners"),
    [
        pytest.param(2, [("b1", "b3")], ["b3", "b1"], id="while it leads its tie, which it then loses"),
        pytest.param(3, [], ["b0", "b1"], id="after it has won its tie, so that the next rival has a bye"),
    ],
)
def test_a_bot_that_is_withdrawn_from_a_knockout(games_played, final, winners):
    cup = tournament("knockout", 4, games=3)
    rounds, _ = play_out(
        cup, lambda _: 0, after=lambda game: game.number == games_played and handle(cup, Withdraw("b0"))
    )
    report = report_of(cup)
    assert (list(rounds[-1].pairs), [tie.winner for tie in report.bracket[0]]) == (final, winners)
    assert report.bracket[-1][0].winner == report.leader == "b1"


@pytest.mark.parametrize(("bye", "points"), [(None, 4), ("full", 4), ("half", 2)])
def test_a_bye_scores_as_the_file_says(bye, points):
    cup = tournament("swiss", 3, 1, games=4, bye=bye)
    play_out(cup, lambda _: 0)
    assert [row.points for row in report_of(cup).standings if row.byes] == [points]


def test_only_a_swiss_has_a_bye_that_scores():
    with pytest.raises(PlanError, match="swiss only"):
        tournament("knockout", 3, bye="half")


def test_a_swiss_round_with_needless_byes_is_refused():
    cup = tournament("swiss", 6, 2)
    handle(cup, Withdraw("b5"))
    due = cup.round_due()
    for forged in (
        replace(due, pairs=due.pairs[1:], byes=due.byes + due.pairs[0]),
        replace(due, pairs=(*due.pairs, (*due.byes, "b5")), byes=()),
    ):
        with pytest.raises(ConflictError, match="not paired as"):
            decide(cup, PairRound(forged))


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.parametrize(
    ("action", "command", "refusal"),
    [
        (Pause(), ScheduleGame(1, ("b0", "b1"), 0), "is paused"),
        (Pause(), ForfeitGame(1, ("b0", "b1"), ("b0",)), "is paused"),
        (Cancel(), ScheduleGame(1, ("b0", "b1"), 0), "is cancelled"),
        (Cancel(), ForfeitGame(1, ("b0", "b1"), ("b0",)), "is cancelled"),
        (Withdraw("b1"), ScheduleGame(1, ("b0", "b1"), 0), "b1, which is withdrawn"),
        (Withdraw("b1"), ForfeitGame(1, ("b0", "b1"), ("b0",)), "b1, which is withdrawn"),
    ],
)
def test_nothing_starts_after_a_pause_a_cancel_or_a_withdrawal(edition, action, command, refusal):
    cup = tournament("round-robin", 2, edition=edition)
    handle(cup, PairRound(cup.round_due()))
    assert decide(cup, command)
    handle(cup, action)
    with pytest.raises(ConflictError, match=refusal):
        decide(cup, command)
