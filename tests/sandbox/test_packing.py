"""A limit that a sandbox passes because we gave it several games."""

import asyncio
import textwrap
from itertools import islice
from random import Random

import pytest

from seabattle_engine import GameStarted, ruleset_from_toml
from seabattle_runner.entrants import LocalBuilds, brain_of, entrant_of
from seabattle_runner.processes.logs import BotLog
from seabattle_runner.processes.packing import Caps
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.sandbox.limits import Limits, Sandbox
from seabattle_runner.sparring import Sparring
from seabattle_sdk import Bot
from seabattle_sdk.brains import InlineBrain, derived_seed
from tests.support.platforms import needs_sandbox

pytestmark = [pytest.mark.slow, needs_sandbox]

RULES = ruleset_from_toml("width = 3\nheight = 3\nfleet = [{size = 2}]")
SANDBOX = Sandbox(Limits(memory_mb=64, processes=8, scratch_mb=4))
# It can play a game only from the start, and only if it hears of each turn once.
SDK_BOT = """
from seabattle_sdk import Bot
playing = set()
class Mine(Bot):
    games_at_once = 8
    def place_fleet(self, view):
        self.left = [(x, y) for x in range(3) for y in range(3)]
        self.random.shuffle(self.left)
        return super().place_fleet(view)
    def fire(self, view):
        if len(self.left) == 8:
            playing.add(self)
        if len(playing) > 4:
            raise MemoryError
        return self.left.pop()
    def game_over(self, view):
        playing.discard(self)
"""
PROGRAM = """
import json, os, sys, time
print('{{"type":"hello","games_at_once":{at_once}}}', flush=True)
kept, asked = {{}}, {{}}
for line in sys.stdin:
    prompt = json.loads(line)
    game = prompt["game"]
    if prompt["type"] != "prompt":
        {over}
        continue
    asked[game] = asked.get(game, 0) + 1
{each}
    print(json.dumps(prompt["suggestion"] | dict(game=game)), flush=True)
"""


def program(each, at_once=8, over="kept.pop(game, None)"):
    return PROGRAM.format(each=textwrap.indent(textwrap.dedent(each), "    "), at_once=at_once, over=over)


class Played:
    """Games of a sandboxed bot in seat 0, with all of them open at once unless they are `in_turn`."""

    def __init__(self, folder, code, games=8, *, in_turn=False, has_twin=False, move_ms=5000):
        (folder / "bot.py").write_text(code)
        self.most_processes = 0
        asyncio.run(asyncio.wait_for(self._run(folder, games, in_turn, has_twin, move_ms), 60))

    async def _run(self, folder, games, in_turn, has_twin, move_ms):
        bot = await LocalBuilds(folder / "home", SANDBOX).built(entrant_of("bot.py", folder, sandboxed=True))
        async with open_pool() as self._pool, open_pool() as other_pool:
            self.brain = await brain_of(bot, self._pool, derived_seed, lambda game: BotLog(folder / game))
            rival = await brain_of(bot, other_pool, derived_seed) if has_twin else InlineBrain(Bot, len)
            setup = GameStarted(RULES, ("bot", "rival"), 0, move_ms, None, 1)
            self.games = [Sparring(f"g-{n}", setup, self.brain, rival) for n in range(1, games + 1)]
            if in_turn:
                for game in self.games:
                    await self._play(game)
            else:
                await asyncio.gather(*map(self._play, Random(1).sample(self.games, games)))

    async def _play(self, game):
        while not (state := game.stream.game).outcome:
            await game.let_bot_move(0 if state.wants(0) else 1)
            self.most_processes = max(self.most_processes, len(self._pool.processes))

    @property
    def failures(self):
        reasons = {game.stream.id: game.stream.game.outcome.reason for game in self.games}
        return {game: reason for game, reason in reasons.items() if reason != "fleet_destroyed"}


def test_two_bots_that_report_a_memory_error_in_mid_game_play_every_game_out(tmp_path):
    played = Played(tmp_path, SDK_BOT, has_twin=True)
    assert not played.failures and played.brain.games_at_once == 4


@pytest.mark.parametrize(
    "each",
    [
        pytest.param(
            """
            kept[game] = kept.get(game) or b"x" * 20 * 2**20
            time.sleep(30 * (len(kept) > 3))
            """,
            id="stopped for its memory",
        ),
        pytest.param(
            "kept[game] = kept.get(game) or [open('/dev/null') for _ in range(70)]",
            id="dead for its open files",
        ),
        pytest.param(
            """
            kept[game] = True
            if len(kept) > 12:
                print("Terminating due to java.lang.OutOfMemoryError: Java heap space")
                sys.exit(3)
            """,
            id="with the last words of a JVM",
        ),
    ],
)
def test_games_wait_for_room_in_a_few_sandboxes(tmp_path, each):
    played = Played(tmp_path, program(each, at_once=24), 24)
    assert not played.failures and played.most_processes <= 3
    assert "It had other games too, so this one goes on" in (tmp_path / "g-24").read_text()


def test_what_finished_games_leave_behind_costs_no_game(tmp_path):
    each = "if asked[game] == 2: open(f'/tmp/{game}', 'wb').write(bytes(2 * 2**20))"
    assert not Played(tmp_path, program(each, at_once=1), 6, in_turn=True).failures


def test_a_game_that_passes_a_limit_alone_is_lost_and_slows_no_other(tmp_path):
    played = Played(tmp_path, program("if game == 'g-3' and asked[game] == 2: bytearray(2**40)"))
    assert played.failures == {"g-3": "crashed"} and played.brain.games_at_once == 8
    assert "the process passed its limit of 64 MB of memory\n" in (tmp_path / "g-3").read_text()


def test_passing_a_limit_on_purpose_gains_no_time(tmp_path):
    each = """
        if prompt["want"] == "fire":
            time.sleep(0.4) if len(asked) == 1 else bytearray(2**40)
    """
    played = Played(tmp_path, program(each), 2, move_ms=100)
    assert played.failures == {"g-1": "timeout", "g-2": "timeout"}
    assert not any(game.stream.game.boards[1].fired for game in played.games)


@pytest.mark.parametrize("share", [0, 0.4, 0.5, 1])
def test_a_process_is_excused_only_a_few_times(share):
    def cuts(caps):
        while caps.in_life > 1 and (caps.at_once > 1 or share):
            playing = caps.at_once
            ended = min(caps.in_life - playing, max(playing == 1, int(share * 2 * playing)))
            yield (caps := caps.after(playing, ended))

    found = list(islice(cuts(Caps(128, 1024)), 100))
    assert len(found) <= 7 + 10 and found[-1].at_once == 1
