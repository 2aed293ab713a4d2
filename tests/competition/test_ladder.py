"""The ladder's matchmaker and fit, over simulated bots."""

from collections import Counter
from random import Random

import pytest

from benchmarks.simulated_ladder import SimulatedLadder, newcomers_errors
from seabattle_competition.ladder import strengths
from seabattle_competition.ladder.events import (
    BotRemoved,
    Contender,
    MatchRecorded,
    MatchStarted,
    OptedOut,
    VersionEntered,
)
from seabattle_competition.ladder.matchmaking import next_match
from seabattle_errors import ConflictError


def until_it_rests(simulated):
    return list(iter(simulated.play_next, None))


def rested(elos, **settings):
    simulated = SimulatedLadder(Random(0), **settings)
    for number, elo in enumerate(elos, 1):
        simulated.hand_in(f"bot{number}", elo)
    until_it_rests(simulated)
    return simulated


def table(simulated):
    return {row.bot: row for row in simulated.report().standings}


@pytest.mark.slow
def test_a_newcomer_is_placed_better_than_by_a_running_elo():
    errors = newcomers_errors(40)
    assert errors[200] <= 30 and errors[600] <= 18


def test_it_rests_once_each_is_narrow_or_has_played_enough():
    elos = [-200, -100, -50, 50, 100, 200]
    rows = table(rested([*elos, -5000], max_games=900))
    assert all(row.settled for row in rows.values())
    assert (rows["hunter"].elo, rows["hunter"].low, rows["hunter"].high) == (0, 0, 0)
    for number, elo in enumerate(elos, 1):
        row = rows[f"bot{number}"]
        assert row.high - row.low <= 80 and abs(row.elo - elo) < 60
    assert (rows["bot7"].wins, rows["bot7"].games, rows["bot7"].low, rows["bot7"].rank) == (0, 900, None, 8)


def test_a_new_version_wakes_it_and_owes_nothing_to_the_old_one():
    simulated = rested(range(-300, 400, 50))
    old = table(simulated)["bot1"]
    entry = simulated.hand_in("bot1", 250)
    new = table(simulated)["bot1"]
    assert (new.entry, new.games, new.elo, new.rank) == (entry, 0, None, None)
    matches = until_it_rests(simulated)
    assert sum(entry in match for match in matches) > 0.9 * len(matches)
    assert abs(table(simulated)["bot1"].elo - 250) < 60
    assert simulated.ladder.entries[old.entry].score.games == old.games
    rivals = Counter(rival for own, rival in matches if own == entry)
    assert len(rivals) >= 5 and max(rivals.values()) <= rivals.total() / 2
    assert (
        sum(abs(simulated.true_elo[rival] - 250) <= 250 for rival in rivals.elements())
        > 0.75 * rivals.total()
    )

    simulated.take(VersionEntered(old.entry, simulated.ladder.entries[old.entry].contender))
    assert table(simulated)["bot1"].games == old.games


def test_one_lucky_pairing_settles_nothing():
    simulated = rested([0, 0, 0])
    entry = simulated.hand_in("lucky", 0)
    simulated.record((entry, 0), 450, 900)
    lucky = table(simulated)["lucky"]
    assert lucky.high < 40 and (lucky.settled, lucky.rank) == (False, None)
    assert [rival for _, rival in until_it_rests(simulated)] in [
        [a, b] for a in (1, 2, 3) for b in (1, 2, 3) if a != b
    ]


def test_an_author_who_hands_in_before_every_match_starves_nobody():
    simulated = rested([-100, 0, 100])
    patient = [simulated.hand_in(name, 0) for name in ("anna", "boris")]
    games = Counter()
    while not all(table(simulated)[name].settled for name in ("anna", "boris")):
        simulated.hand_in("eager", 0)
        games[simulated.play_next()[0] in patient] += simulated.ladder.recent[-1].games
        assert games.total() < 2000
    assert games[True] > 1.5 * games[False] > 0


def test_a_slow_rival_is_chosen_less():
    simulated = rested([0] * 6)
    simulated.ladder.entries[1].wall_ms = (3000,)
    simulated.ladder.entries[1].matches.clear()
    entry = simulated.hand_in("new", 0)
    assert (entry, 1) not in until_it_rests(simulated)


def test_two_bots_whose_games_give_no_result_do_not_keep_the_rest_waiting():
    simulated = rested([0, 0])
    broken, sound = simulated.hand_in("broken"), simulated.hand_in("sound", 0)
    for _ in range(60):
        entries = next_match(
            simulated.ladder, simulated.strengths(), dict.fromkeys(simulated.ladder.listed(), 1)
        )
        if broken in entries:
            simulated.record(entries, 0, 0)
        else:
            simulated.play(entries)
    assert table(simulated)["sound"].settled and sound != broken


def test_who_has_left_or_is_removed_plays_no_more_but_still_counts_for_her_rivals():
    simulated = rested([-50, 0, 50, 100])
    before = table(simulated)
    simulated.take(OptedOut("bot1"))
    simulated.take(BotRemoved("bot2"))
    assert {bot: row.elo for bot, row in table(simulated).items()} == {
        bot: before[bot].elo for bot in ("hunter", "bot3", "bot4")
    }
    for gone in (1, 2):
        with pytest.raises(ConflictError, match="not between two versions in the table"):
            simulated.take(MatchStarted(simulated.ladder.matches + 1, (0, gone)))
    assert simulated.ladder.entry_for(simulated.ladder.entries[2].contender) == 5
    with pytest.raises(ConflictError, match="was not in play"):
        simulated.take(MatchRecorded(1, "", (1, 0, 0)))


def test_past_the_limit_on_versions_only_the_most_prolific_author_loses_any(monkeypatch):
    simulated = SimulatedLadder(Random(0))
    modest = [simulated.hand_in("modest") for _ in range(2)]
    prolific = [simulated.hand_in("prolific") for _ in range(20)]
    monkeypatch.setattr(strengths, "RATED_VERSIONS", 8)
    assert strengths.rated_entries(simulated.ladder) == [0, *modest, *prolific[-5:]]


def test_an_untried_version_does_not_tie_up_a_connection_that_has_games_to_play():
    simulated = rested([0])
    simulated.true_elo.append(0)
    simulated.take(VersionEntered(2, Contender("laptop", "connection", "laptop")))
    simulated.record((2, 0), 600, 999)  # Well known and near, though it has met too few rivals to be settled.
    untried = simulated.hand_in("untried")
    simulated.ladder.entries[untried].matches.update([0, 1])
    room = dict.fromkeys(simulated.ladder.listed(), 1)
    assert next_match(simulated.ladder, simulated.strengths(), room)[1] != 2
    simulated.ladder.entries[untried].wall_ms = (25,)
    assert next_match(simulated.ladder, simulated.strengths(), room) == (untried, 2)
