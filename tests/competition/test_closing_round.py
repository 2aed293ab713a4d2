"""A closing round's schedule, and what can be gained against it, over simulated bots."""

from collections import Counter
from random import Random
from statistics import fmean

import pytest

from benchmarks import closing_round
from benchmarks.closing_round import accuracy, gain_from_accounts, gain_from_play, in_a_ring
from benchmarks.simulated_ladder import SimulatedLadder
from seabattle_competition.ladder.closing import ClosingRound, matches_in, steps_for
from seabattle_competition.ladder.events import (
    BotRemoved,
    ClosingRoundBegan,
    LadderClosed,
    LadderFinished,
    OptedIn,
    OptedOut,
    VersionEntered,
)
from seabattle_errors import ConflictError


def small_class():
    simulated = SimulatedLadder(Random(0), max_games=400)
    for name in ("anna", "boris", "vera", "gleb"):
        simulated.hand_in(name, 0)
    return simulated


@pytest.mark.parametrize("bots", [2, 3, 4, 5, 8, 33, 128, 129, 130, 300])
def test_everybody_plays_as_many_games_spread_evenly_and_fires_first_in_half(bots):
    for games in (2, 4, 10, 62, 1000):
        schedule = ClosingRound(ClosingRoundBegan(tuple(range(bots)), steps_for(bots, games)))
        for entry, pairings in schedule.pairings.items():
            each = [pairing.games for pairing in pairings.values()]
            assert sum(each) == games and max(each) - min(each) <= 1
            assert len(each) >= min(bots - 2, games, 128)
            seats = Counter(one.entries.index(entry) for one in pairings.values() if one.games % 2)
            assert seats[0] == seats[1]
        pairings = list(schedule.among(range(bots)))
        assert matches_in(bots, games) == sum(-(-pairing.games // 100) for pairing in pairings)


def test_the_schedule_of_stored_rounds_never_changes():
    assert steps_for(33, 10) == ((1, 1), (3, 1), (6, 1), (11, 1), (14, 1))
    assert steps_for(6, 1002) == ((1, 201), (2, 200), (3, 200))


def test_the_final_table_is_as_sure_as_it_says_with_or_without_a_single_order():
    plain, ring = accuracy(range(12)), accuracy(range(4), in_a_ring)
    assert max(plain.error, ring.error) <= 22 and 0.9 <= plain.held <= 0.99
    assert plain.alarms < 0.1 < ring.alarms


def test_nothing_that_is_done_in_play_changes_the_final_table(monkeypatch):
    monkeypatch.setattr(closing_round, "STUDENTS", 5)
    stalled, shopped, _ = gains = [gain_from_play(one, 1) for one in closing_round.TRICKS_OF_PLAY.values()]
    assert [final for _, final in gains] == [0, 0, 0]
    assert stalled[0] == 0 and shopped[0] > 50


def test_a_second_account_gains_little_and_is_shown():
    gains, shown = zip(*(gain_from_accounts(seed, [0]) for seed in range(20)), strict=True)
    assert 0 < fmean(gains) <= 25 and all(shown)


def test_an_account_that_is_taken_off_in_the_round_takes_its_gifts_with_it():
    simulated = small_class()
    simulated.edges["anna", "gleb"] = 10_000
    simulated.take(LadderClosed(400))
    simulated.begin_round()
    gift = simulated.ladder.round.pairing((1, 4))
    simulated.record(gift.entries, 100 * (gift.entries[0] == 1), 100)
    simulated.take(OptedOut("gleb", by_organiser=True))
    report = simulated.play_round()
    assert {row.games for row in report.standings} == {300} and not report.unexplained
    assert all(abs(row.elo) < 60 for row in report.standings)


def test_only_the_organiser_undoes_what_she_did_even_across_a_removal():
    simulated = small_class()
    simulated.take(OptedOut("anna"))
    simulated.take(OptedOut("anna", by_organiser=True))
    simulated.take(BotRemoved("anna"))
    simulated.hand_in("anna")
    with pytest.raises(ConflictError, match="only she can undo that"):
        simulated.take(OptedIn("anna"))
    assert (simulated.report().taken_off, simulated.report().bots) == (["anna"], 4)
    simulated.take(OptedIn("anna", by_organiser=True))
    assert (simulated.report().opted_out, simulated.report().bots) == ([], 5)


def test_a_round_that_has_begun_takes_nobody_new():
    simulated = small_class()
    old = VersionEntered(1, simulated.ladder.entries[1].contender)
    simulated.hand_in("anna")
    simulated.take(OptedOut("vera"))
    simulated.take(LadderClosed(400))
    simulated.begin_round()
    for event, refusal in (
        (old, "after the versions were frozen"),
        (OptedIn("vera", by_organiser=True), "has begun without vera"),
        (LadderClosed(), "closing already"),
        (LadderFinished(), "still to play"),
    ):
        with pytest.raises(ConflictError, match=refusal):
            simulated.take(event)
    simulated.take(LadderClosed(10))
    with pytest.raises(ConflictError, match="frozen"):
        simulated.take(old)
