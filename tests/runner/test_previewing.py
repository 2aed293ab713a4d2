"""A preview plays as a graded match does, and ends in its time whatever the bot does."""

from decimal import Decimal

import msgspec
import pytest

from seabattle_competition.contest.events import AssignmentPlan, GradedCheck
from seabattle_engine import ruleset
from seabattle_runner.entrants import entrant_of
from seabattle_runner.previewing import Preview, play_preview
from tests.support.programs_of_bots import echo_bot

pytestmark = pytest.mark.slow

RULES = tuple(msgspec.to_builtins(ruleset(name)) for name in ("traditional", "salvo"))


async def played(cli, each, games, seconds=60, overtime=60, rival="random", **clocks):
    bot, plan = entrant_of(echo_bot(cli, each=each), cli.folder), AssignmentPlan("m1", rules=RULES, **clocks)
    return await play_preview(Preview(bot, plan, GradedCheck(rival, games, 1, Decimal(1)), seconds, overtime))


async def test_rulesets_take_turns_and_the_first_shot_alternates_in_each(cli):
    each = """
    if not shots:
        with open("seen.txt", "a") as file:
            print(number, (setup := prompt["events"][0])["rules"]["name"], setup["first"], file=file)
    """
    await played(cli, each, 4)
    seen = sorted((cli.folder / "seen.txt").read_text().splitlines())
    assert seen == ["1 traditional 0", "2 salvo 1", "3 traditional 1", "4 salvo 0"]


async def test_it_loses_by_the_graded_clocks_and_strikes_and_is_told_why(cli):
    each = """
    if number == 1 and shots: print("dying", file=sys.stderr); sys.exit(1)
    if number == 2 and shots: time.sleep(0.2)
    if number == 3: answer = '{"type": "fire", "cell": [99, 99]}'
    if number == 4 and not shots and games % 2: answer = '{"type": "fire", "cell": [0, 0]}'
    """
    tally = await played(cli, each, 4, game_ms=700)
    assert (tally.games, tally.faults) == (4, {"crashed": 1, "timeout": 1, "illegal_commands": 1})
    assert tally.wins <= 1 and "dying" in tally.printed


async def test_a_slow_bot_plays_fewer_games_and_one_that_hangs_plays_none(cli):
    tally = await played(cli, "time.sleep(0.01)", 1000, seconds=0.1, rival="admiral")
    assert (tally.games, tally.faults) == (2, {})
    tally = await played(cli, "time.sleep(1000)", 10, seconds=0.1, overtime=0.5, move_ms=1_000_000)
    assert tally.games == 0 and "too slow" in tally.lines()[0]
