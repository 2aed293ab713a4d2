"""One game of a check, against a rival that sees to it that the bot is asked everything."""

import time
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
from seabattle_sdk.brains import Brain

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


@dataclass
class Finding:
    rules: str
    answered: dict[str, int] = field(default_factory=dict)
    slowest_ms: int = 0
    problem: str | None = None
    printed: str | None = None
    warning: str | None = None

    def lines(self) -> list[str]:
        """For its author."""
        if self.problem is None:
            answered = ", ".join(f"{times} {want}" for want, times in self.answered.items())
            said = f"ok    {self.rules}: {answered}; slowest move {self.slowest_ms} ms"
            return [said, f"warn  {self.warning}"] if self.warning else [said]
        good = sum(self.answered.values())
        said = f"FAIL  {self.rules}, after {good:,} good answer{'s' * (good != 1)}: {self.problem}"
        return [said, *(f"      | {line[:200]}" for line in (self.printed or "").splitlines())]


class CheckedGame:
    """Games with the same number have the same seed and the same rival."""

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
        """With `replace_after`, its process is stopped after that many answers."""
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
