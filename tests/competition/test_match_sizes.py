"""How many games a ladder's next match has."""

from random import Random

from benchmarks.simulated_ladder import SimulatedLadder
from seabattle_competition.ladder.events import Contender, MatchStarted, VersionEntered
from seabattle_competition.ladder.matchmaking import next_match
from seabattle_competition.ladder.pace import games_for


def with_record(played, **settings):
    """Entry 1 has played so many against `hunter`, and is its equal."""
    simulated = SimulatedLadder(Random(0), **settings)
    simulated.hand_in("anna", 0)
    if played:
        simulated.record((1, 0), played // 2, played)
    return simulated


def size(simulated, entries=(1, 0), **options):
    return games_for(simulated.ladder, simulated.strengths(), entries, **options)


def test_a_first_match_is_the_shortest_unless_both_are_known_to_be_quick():
    assert [size(with_record(0), quick=quick) for quick in ((), (1,), (0, 1))] == [2, 2, 40]


def test_matches_grow_with_the_shorter_record_up_to_the_ladders_setting():
    assert [size(with_record(games)) for games in (2, 20, 40, 100)] == [40, 40, 80, 100]
    assert size(with_record(100, games=20)) == 20, "as in a ladder that an earlier release made"
    simulated = with_record(100)
    assert size(simulated, (1, simulated.hand_in("new")), quick=[2]) == 40


def test_a_match_stays_short_for_a_slow_bot_a_connection_or_a_machine_that_is_wanted():
    simulated = with_record(100)
    assert size(simulated, may_grow=False) == 20
    simulated.take(VersionEntered(2, Contender("laptop", "connection", "laptop")))
    simulated.record((2, 0), 50, 100)
    assert size(simulated, (1, 2)) == size(simulated, (2, 1)) == 20
    anna = simulated.ladder.entries[1]
    anna.timed_games, anna.used_ms = 100, 25_000
    assert size(simulated) == 40


def test_a_version_plays_little_more_than_settles_it():
    simulated = with_record(240)  # About 300 games between equals give 40 Elo either way.
    ladder, room = simulated.ladder, {0: 3, 1: 3}
    assert next_match(ladder, simulated.strengths(), room) == (1, 0)
    games = size(simulated)
    assert 40 <= games <= 70
    simulated.take(MatchStarted(2, (1, 0), games + 2))
    assert next_match(ladder, simulated.strengths(), room) is None, "it waits for that result"


def test_quick_newcomers_do_not_all_wait_for_the_one_rated_rival():
    simulated = with_record(0)
    simulated.hand_in("boris")
    simulated.take(MatchStarted(1, (0, simulated.hand_in("vera"))))
    state = simulated.ladder, simulated.strengths(), dict.fromkeys(range(4), 1)
    assert next_match(*state) is None
    assert next_match(*state, quick={1, 2}) == (1, 2)
