"""Checks a bot: a game of each variant, stopped at the first thing that is wrong."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, field
from random import Random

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
from .pool import Pool, open_pool
from .program import ProgramError
from .sparring import Sparring
from .stdio_brain import StdioBrain

# A slow bot is not made to play a whole game.
_GAME_SECONDS = 10
_PATIENCE_SECONDS = 8
_DUTCHMAN_SHOTS = 60
_FORMS = {
    "place_fleet": '{"type":"place_fleet","units":[[[0,0],[1,0]],[[5,5]]]}',
    "fire": '{"type":"fire","cell":[3,4]}',
    "fire_salvo": '{"type":"fire_salvo","cells":[[3,4],[0,9],[7,2]]}',
    "move_dutchman": '{"type":"move_dutchman","by":[0,0]}',
}


@dataclass
class Finding:
    rules: str
    answered: dict[str, int] = field(default_factory=dict)
    slowest_ms: int = 0
    problem: str | None = None
    printed: str | None = None


async def check_bot(bot: Entrant, rulesets: Sequence[Ruleset], move_ms: int) -> AsyncGenerator[Finding]:
    """Each finding as soon as its game is over."""
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, derived_seed)
        for number, rules in enumerate(rulesets, 1):
            yield (finding := await _try_game(brain, f"check-{number}", bot.name, rules, move_ms))
            if finding.problem and not finding.answered:
                break  # Every game would fail at the same place.


async def first_problem(bot: Entrant, pool: Pool, rules: Ruleset, move_ms: int) -> str | None:
    """Why it cannot start, or gives no answer when it is asked for a fleet. An illegal one only warns."""
    waiting = asyncio.get_running_loop().call_later(
        _PATIENCE_SECONDS, pool.warn, f"{bot.name} is slow to answer; waiting for it"
    )
    try:
        return await _first_problem(bot, pool, rules, move_ms)
    finally:
        waiting.cancel()


async def _first_problem(bot: Entrant, pool: Pool, rules: Ruleset, move_ms: int) -> str | None:
    try:
        brain = await brain_of(bot, pool, derived_seed)
    except ProgramError as error:
        return str(error)
    if not isinstance(brain, StdioBrain):
        return None
    sparring = Sparring("check-1", GameStarted(rules, (bot.name, bot.name), 0, move_ms, None, 3), brain)
    limit_ms, (event, *_) = sparring.stream.limits_ms[0], await sparring.let_bot_move()
    brain.abandon("check-1")
    problem = _problem(event, "place_fleet", limit_ms, brain.last_hint)
    if not isinstance(event, GameFinished):
        if problem:
            pool.warn(f"{bot.name} can play, but {problem}")
        return None
    return "\n  ".join(
        [f"{bot.name} fails at its first prompt: {problem}", *brain.last_log.tail().splitlines()]
    )


async def _try_game(brain: Brain, game_id: str, name: str, rules: Ruleset, move_ms: int) -> Finding:
    sparring = Sparring(game_id, GameStarted(rules, (name, "check"), 0, move_ms, None, 1), brain)
    stream, finding, random = sparring.stream, Finding(rules.name), Random(0)
    ends_at = time.monotonic() + _GAME_SECONDS
    while not stream.game.outcome:
        want, began = stream.game.wants(0), time.monotonic()
        if want is None:
            sparring.move(_rival_command(stream.game, random, hurried=began > ends_at))
            continue
        limit_ms, events = stream.limits_ms[0], await sparring.let_bot_move()
        finding.problem = _problem(
            events[0], want, limit_ms, brain.last_hint if isinstance(brain, StdioBrain) else None
        )
        if finding.problem:
            finding.printed = brain.last_log.tail() if isinstance(brain, StdioBrain) else None
            break
        finding.answered[want] = finding.answered.get(want, 0) + 1
        if want != "place_fleet":
            finding.slowest_ms = max(finding.slowest_ms, round((time.monotonic() - began) * 1000))
    return finding


def _rival_command(game: Game, random: Random, *, hurried: bool) -> Command:
    """The rival cheats against a Dutchman, so that the bot is sure to be asked to move it."""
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
