"""What `bot check` finds, and what a tournament's forecast makes of a bot's pace."""

import pytest

from seabattle_competition.events import Player, TournamentStarted
from seabattle_engine import ruleset
from seabattle_runner.checking import check_bot
from seabattle_runner.entrants import entrant_of
from seabattle_tournaments.duration import Load, seconds_of
from tests.support.programs_of_bots import echo_bot, small_rules

OWN_FLEET = """
if not shots:
    x, y = random.randrange(7), random.randrange(7)
    answer = json.dumps({"type": "place_fleet", "units": [[[x, y]], [[9, 9]], [[0, 9]]]})
"""
THREE_SHIPS = "single-cell:ships=3"
QUICK, SLOW = Load(0, 0, 128, 1), Load(30, 0, 128, 1)


def test_a_check_goes_on_after_a_variant_that_fails_at_once(cli):
    bot = echo_bot(cli, each="assert number > 1")
    games = cli.json("bot", "check", bot, "--rules", "salvo", "--rules", small_rules(cli), code=1)["games"]
    assert [(game["rules"], bool(game["problem"])) for game in games] == [("salvo", True), ("small", False)]


@pytest.mark.parametrize("forgiving", [False, True])
async def test_a_hand_ins_check_forgives_one_stall_under_a_short_clock(cli, forgiving):
    stalls = echo_bot(
        cli, each="if shots and not os.path.exists('once'): open('once', 'w').close(); time.sleep(1)"
    )
    games = check_bot(entrant_of(stalls, cli.folder), [ruleset(THREE_SHIPS)], 200, forgiving=forgiving)
    first, *_ = [finding async for finding in games]
    assert first.is_late != forgiving


@pytest.mark.parametrize(("seed", "warned"), [("7", True), ("prompt['seed']", False)])
def test_a_check_warns_of_a_fleet_that_each_new_process_hides_again(cli, seed, warned):
    each = f"if games == 1 and not shots: random.seed({seed})\n{OWN_FLEET}"
    said = cli.out("bot", "check", echo_bot(cli, start="import random", each=each), "--rules", THREE_SHIPS)
    assert ("the same fleet" in said) == warned and "is ready" in said


def test_a_fleet_may_come_twice_where_there_are_few(cli):
    tiny = cli.write("tiny.toml", "width = 2\nheight = 1\nfleet = [{ size = 1 }]")
    assert "warn" not in cli.out("bot", "check", "random", "--rules", tiny)


@pytest.mark.parametrize(
    ("kind", "slow", "seconds"),
    [
        ("round-robin", {29: SLOW}, 29 * 300),
        ("round-robin", {29: Load(30, 0, 5, 5)}, 29 * 60),
        ("round-robin", dict.fromkeys(range(8), SLOW), 29 * 300),
        ("round-robin", dict.fromkeys(range(8), SLOW._replace(cpu=30)), 8 * 29 * 300 / 2),
        ("swiss", {29: SLOW}, 4 * 300),
        ("knockout", {29: SLOW}, 5 * 300),
        ("knockout", {0: SLOW}, 4 * 300),
        ("gauntlet", {29: SLOW}, 300),
        ("gauntlet", {0: SLOW}, 29 * 300),
        ("gauntlet", {0: Load(0, 0, 1, 1), 1: SLOW, 2: SLOW}, 2 * 300 + 290 * 0.48),
    ],
)
def test_a_tournament_lasts_as_long_as_its_slowest_chain(kind, slow, seconds):
    players = tuple(Player(f"b{number}", True) for number in range(30))
    setup = TournamentStarted(kind, players, ({},), 10, 5000, 3, 0, rounds=4)
    loads = {f"b{number}": slow.get(number, QUICK) for number in range(30)}
    assert seconds_of(setup, loads, 120, cores=2) == pytest.approx(seconds, rel=0.03)


def test_a_check_tells_thinking_that_takes_a_core_from_waiting(cli):
    spin = "until = time.process_time() + 0.01\nwhile time.process_time() < until: pass"
    busy, idle = (
        cli.json("bot", "check", echo_bot(cli, each=each), "--rules", small_rules(cli))["games"][0]["cpu_ms"]
        for each in (spin, "time.sleep(0.01)")
    )
    assert busy > idle


def test_a_forecast_times_a_bot_that_has_never_played(cli):
    bots = [echo_bot(cli, each="time.sleep(0.02)"), "hunter", "random"]
    cup = cli.write("cup.toml", f'rules = "{small_rules(cli)}"\ngames = 1000\nbots = {bots}')
    found = cli.json("tournament", "check", cup)
    assert found["seconds"] > 2000 * 12 * 0.02 and "most of the time is mine's" in found["warnings"][0]
