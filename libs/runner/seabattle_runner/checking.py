"""Checks a bot: a game of each variant, and then several at once if it offers that."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from seabattle_engine import (
    Command,
    CommandRejected,
    Event,
    Fire,
    Game,
    GameFinished,
    GameStarted,
    Resign,
    Ruleset,
    random_command,
)
from seabattle_engine.masks import cells_of
from seabattle_sdk.brains import Brain, derived_seed

from .entrants import Entrant, brain_of
from .processes.pool import Pool, open_pool
from .processes.program import ProgramError
from .processes.stdio_brain import StdioBrain
from .sparring import Sparring

# A slow bot is not made to play a whole game.
_GAME_SECONDS = 10
_DUTCHMAN_SHOTS = 60
_FORMS = {
    "place_fleet": '{"type":"place_fleet","units":[[[0,0],[1,0]],[[5,5]]]}',
    "fire": '{"type":"fire","cell":[3,4]}',
    "fire_salvo": '{"type":"fire_salvo","cells":[[3,4],[0,9],[7,2]]}',
    "move_dutchman": '{"type":"move_dutchman","by":[0,0]}',
}
_PATIENCE_SECONDS = 8
_TOGETHER = 8
_TAKEN_UP_AFTER = 4
_KEEP_APART = "it seems to mix its games up: keep what you remember of each apart, or set games_at_once to 1"


@dataclass
class Finding:
    rules: str
    answered: dict[str, int] = field(default_factory=dict)
    slowest_ms: int = 0
    problem: str | None = None
    printed: str | None = None
    warning: str | None = None

    def lines(self) -> list[str]:
        """Describe the finding for the bot's author."""
        if self.problem is None:
            answered = ", ".join(f"{times} {want}" for want, times in self.answered.items())
            said = f"ok    {self.rules}: {answered}; slowest move {self.slowest_ms} ms"
            return [said, f"warn  {self.warning}"] if self.warning else [said]
        good = sum(self.answered.values())
        said = f"FAIL  {self.rules}, after {good:,} good answer{'s' * (good != 1)}: {self.problem}"
        return [said, *(f"      | {line[:200]}" for line in (self.printed or "").splitlines())]


class CheckedGame:
    """One game of a check. Games with the same number have the same seed and the same rival."""

    def __init__(
        self, brain: Brain, bot: str, move_ms: int, label: str, number: int, rules: Ruleset, strikes: int = 1
    ) -> None:
        self.id, self.number, self.rules = f"{label}-{number}", number, rules
        self.finding = Finding(rules.name)
        self._brain = brain
        self._sparring = Sparring(
            self.id, GameStarted(rules, (bot, "check"), 0, move_ms, None, strikes), brain
        )
        self._moves: list[Event] = []  # The bot's, until the rival hurries.
        self._is_hurried = False

    @property
    def is_over(self) -> bool:
        return self._sparring.stream.game.outcome is not None

    def differs_from(self, other: "CheckedGame") -> bool:
        return any(one != another for one, another in zip(self._moves, other._moves, strict=False))

    async def play(self, replace_after: int | None = None) -> Finding:
        """Play the game, and give its finding.

        With `replace_after`, its process is stopped after that many answers.
        """
        stream, random, ends_at = self._sparring.stream, Random(0), time.monotonic() + _GAME_SECONDS
        while not (self.is_over or self.finding.problem):
            self._is_hurried = time.monotonic() > ends_at
            if not stream.game.wants(0):
                self._sparring.move(_rival_command(stream.game, random, hurried=self._is_hurried))
                continue
            if len(self._moves) == replace_after and isinstance(self._brain, StdioBrain):
                self._brain.stop_process(self.id)
                replace_after = None
            await self.let_bot_move()
        return self.finding

    async def let_bot_move(self) -> None:
        sparring, finding = self._sparring, self.finding
        want, limit_ms = sparring.stream.game.wants(0) or "", sparring.stream.limits_ms[0]
        answer, began = sparring.ask_bot(), time.monotonic()
        local = self._brain.games[self.id] if isinstance(self._brain, StdioBrain) else None
        event, *_ = await sparring.take_answer(answer)
        finding.problem = _problem(event, want, limit_ms, local.hint if local else None)
        if finding.problem:
            finding.printed = local.log.tail() if local else None
            return
        self._moves += [] if self._is_hurried else [event]
        finding.answered[want] = finding.answered.get(want, 0) + 1
        if want != "place_fleet":
            ms = local.seat.thinking_ms if local else round((time.monotonic() - began) * 1000)
            finding.slowest_ms = max(finding.slowest_ms, ms)


def _rival_command(game: Game, random: Random, *, hurried: bool) -> Command:
    """Choose the rival's move.

    The rival cheats against a Dutchman, so that the bot is sure to be asked to move it.
    """
    if game.wants(1) == "fire" and game.rules.movable:
        if hurried or game.boards[0].fired.bit_count() > _DUTCHMAN_SHOTS:
            return Fire(cells_of(game.boards[0].afloat)[0])
    elif hurried and game.boards[1].fired:
        return Resign()
    return random_command(game, 1, random)


def _problem(event: Event, want: str, limit_ms: int, hint: str | None) -> str | None:
    if isinstance(event, CommandRejected) and event.secret:
        form = (
            f"; an answer looks like {_FORMS[want]}"
            if event.secret.code in ("malformed", "wrong_command")
            else ""
        )
        return f"its answer to {want} was rejected: {event.secret.message}{form}"
    if not isinstance(event, GameFinished):
        return None
    if event.reason == "timeout":
        return (
            f"no answer in {limit_ms / 1000:g} s: {f'{hint}.' if hint else 'does it flush its output?'} "
            f"It was asked for {want}, and must print one line of JSON like {_FORMS[want]}"
        )
    return f"it {event.reason} when it was asked for {want}"


class Trial(NamedTuple):
    problem: str | None
    games_at_once: int = 1


async def check_bot(bot: Entrant, rulesets: Sequence[Ruleset], move_ms: int) -> AsyncGenerator[Finding]:
    """Check a bot, and yield each finding as soon as its game is over."""
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, lambda game: derived_seed(game.rpartition("-")[2]))
        game = partial(CheckedGame, brain, bot.name, move_ms)
        alone = [game("check", number, rules) for number, rules in enumerate(rulesets, 1)]
        for one in alone:
            yield (finding := await one.play())
            if finding.problem and not finding.answered:
                return  # Every game would fail at the same place.
        if brain.games_at_once > 1 and not any(one.finding.problem for one in alone):
            yield await _check_sharing(game, alone, min(brain.games_at_once, _TOGETHER))


async def _check_sharing(game: Callable[..., CheckedGame], alone: list[CheckedGame], count: int) -> Finding:
    """Play games like those that it played alone, in one process.

    Then play one that a new process must take up.
    """
    together = [game("together", number, one.rules) for number, one in zip(range(1, count + 1), cycle(alone))]
    findings = await asyncio.gather(*(one.play() for one in together))
    answered = dict(sum((Counter(found.answered) for found in findings), Counter[str]()))
    finding = Finding(f"{count} games at once", answered, max(found.slowest_ms for found in findings))
    if failed := next((found for found in findings if found.problem), None):
        finding.printed = failed.printed
        finding.problem = f"{failed.problem}. It played {failed.rules} well alone, so {_KEEP_APART}"
        return finding
    changed = next(
        (one for one, beside in zip(alone, together, strict=False) if one.differs_from(beside)), None
    )
    if changed:
        await (again := game("again", changed.number, changed.rules)).play()
        if not (again.finding.problem or again.differs_from(changed)):  # So it has no chance of its own.
            finding.warning = f"it makes other moves beside other games than it does alone, so {_KEEP_APART}"
            return finding
    if problem := (await game("taken-up", 1, alone[0].rules).play(replace_after=_TAKEN_UP_AFTER)).problem:
        finding.warning = (
            f"a new process could not take a game up in the middle: {problem}. So a game that kills its "
            "process would cost it the others too. Work out what it remembers from the events or the view"
        )
    return finding


async def try_bot(bot: Entrant, pool: Pool, rules: Ruleset, move_ms: int) -> Trial:
    """Find out whether a bot starts, and answers when it is asked for a fleet. An illegal one only warns."""
    waiting = asyncio.get_running_loop().call_later(
        _PATIENCE_SECONDS, pool.warn, f"{bot.name} is slow to answer; waiting for it"
    )
    try:
        brain = await brain_of(bot, pool, derived_seed)
        if not isinstance(brain, StdioBrain):
            return Trial(None)
        game = CheckedGame(brain, bot.name, move_ms, "check", 1, rules, strikes=3)
        await game.let_bot_move()
        brain.stop_process(game.id)
    except ProgramError as error:
        return Trial(str(error))
    finally:
        waiting.cancel()
    if game.is_over:
        problem = f"{bot.name} fails at its first prompt: {game.finding.problem}"
        return Trial("\n  ".join([problem, *(game.finding.printed or "").splitlines()]))
    if game.finding.problem:
        pool.warn(f"{bot.name} can play, but {game.finding.problem}")
    return Trial(None, brain.games_at_once)
