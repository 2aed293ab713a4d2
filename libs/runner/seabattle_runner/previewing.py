"""Plays a bot against a built-in, in memory and under the rules and clocks of a graded match."""

import asyncio
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex
from typing import NamedTuple

from seabattle_competition.contest.events import AssignmentPlan, GradedCheck
from seabattle_competition.contest.plan import STRIKES
from seabattle_engine import GameStarted, Reason
from seabattle_errors import CommandError
from seabattle_protocol.contest_stream import rulesets_in
from seabattle_sdk.brains import Brain, derived_seed
from seabattle_service.offload import offload
from seabattle_service.tasks import first_to_end

from .entrants import Entrant, brain_of
from .processes.pool import open_pool
from .processes.program import ProgramError
from .processes.stdio_brain import StdioBrain
from .sparring import Sparring

# Two keep both sides thinking. More would take cores from other people's checks, unless they share a process.
_AT_ONCE, _IN_ONE_PROCESS = 2, 4
_WATCH_SECONDS = 0.5
_FAULTS: dict[Reason, str] = {
    "crashed": "by crashing",
    "timeout": "on time",
    "illegal_commands": "by illegal moves",
}


@dataclass
class Tally:
    """`faults` are the games that it lost without being beaten, and `printed` ends the first one's log."""

    wins: int = 0
    games: int = 0
    faults: Counter[Reason] = field(default_factory=Counter)
    printed: str = ""

    def lines(self) -> list[str]:
        """Tell the bot's author what the score does not."""
        if not self.games:
            return ["warn  it is too slow to finish a game in the time that a preview has"]
        lost = " and ".join(f"{times:,} {_FAULTS[reason]}" for reason, times in self.faults.most_common())
        said = [f"warn  of {self.games:,} games, it lost {lost}"] if lost else []
        return [*said, *(f"      | {line}" for line in self.printed.splitlines())]


class Preview(NamedTuple):
    """No game begins after `seconds`.

    Those under way get the `overtime`, since leaving the long ones out would bend the score.
    """

    bot: Entrant
    plan: AssignmentPlan
    check: GradedCheck
    seconds: float
    overtime: float


async def play_preview(preview: Preview) -> Tally:
    """Play a check's games under new seeds. Raises `ProgramError` if the bot cannot be started.

    They get a process of their own: on a busy worker's event loop, each move would wait for all its other
    games, and they for it. That process is not made nice, since a bot that starves is late in the end.
    """
    return await offload(partial(_play_for, os.getpid(), preview), niceness=0)


def _play_for(parent: int, preview: Preview) -> Tally:
    async def watch_parent() -> None:
        while os.getppid() == parent:
            await asyncio.sleep(_WATCH_SECONDS)

    asyncio.run(first_to_end(_play_all(preview, tally := Tally()), watch_parent()))
    return tally


async def _play_all(preview: Preview, tally: Tally) -> None:
    (bot, plan, check, seconds, overtime), seed, loop = preview, token_hex(16), asyncio.get_running_loop()
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, partial(derived_seed, seed, 0))
        try:
            rival = await brain_of(Entrant(check.rival, check.rival), pool, partial(derived_seed, seed, 1))
        except ProgramError as error:  # Which is no fault of the bot's.
            raise CommandError(str(error)) from None
        games, ends_at = _games(plan, (bot.name, check.rival), check), loop.time() + seconds

        async def play_on() -> None:
            while loop.time() < ends_at and (game := next(games, None)):
                await _play(*game, brain, rival, tally)

        with suppress(TimeoutError):
            async with asyncio.timeout_at(ends_at + overtime), asyncio.TaskGroup() as group:
                for _ in range(max(_AT_ONCE, min(brain.games_at_once, _IN_ONE_PROCESS))):
                    group.create_task(play_on())


def _games(
    plan: AssignmentPlan, players: tuple[str, str], check: GradedCheck
) -> Iterator[tuple[str, GameStarted]]:
    """As in a tournament, the rulesets take turns, and within each the first shot alternates."""
    rulesets = rulesets_in(plan)
    for played in range(check.games):
        lap, place = divmod(played, len(rulesets))
        first = (lap + place) % 2
        setup = GameStarted(rulesets[place], players, first, plan.move_ms, plan.game_ms, STRIKES)
        yield f"preview-{played + 1}", setup


async def _play(game: str, setup: GameStarted, brain: Brain, rival: Brain, tally: Tally) -> None:
    sparring, local = Sparring(game, setup, brain, rival, timed=True), None
    while not (outcome := sparring.stream.game.outcome):
        seat = 1 if sparring.stream.game.wants(1) else 0
        answer = sparring.ask_bot(seat)
        if seat == 0 and isinstance(brain, StdioBrain):
            local = brain.games[game]
        await sparring.take_answer(answer, seat)
    tally.games += 1
    tally.wins += outcome.winner == 0
    if outcome.winner != 0 and outcome.reason in _FAULTS:
        is_first = not tally.faults
        tally.faults[outcome.reason] += 1
        if is_first and local:
            tally.printed = await local.last_printed()
