"""Checks a bot: a game of each variant, several at once if it offers that, and whether its fleets vary."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count, cycle, islice
from random import Random
from statistics import fmean

from seabattle_engine import (
    Cell,
    Command,
    CommandRejected,
    Event,
    Fire,
    FleetPlaced,
    Game,
    GameFinished,
    GameStarted,
    Resign,
    Ruleset,
    random_command,
    random_fleet,
)
from seabattle_engine.masks import cells_of
from seabattle_sdk.brains import Brain, derived_seed

from .cpu_usage import tree_cpu_seconds
from .entrants import Entrant, brain_of
from .processes.local_game import LocalGame
from .processes.pool import Pool, open_pool
from .processes.process import Process
from .processes.stdio_brain import StdioBrain
from .sparring import Sparring

# A slow bot is not made to play a whole game.
_GAME_SECONDS = 10
# But a game whose own clock ends it within this is played out, so that nothing need be guessed.
_PLAYED_OUT_MS = 30_000
# A busy machine can cost a bot a clock that is this short, so it gets more tries while they take no longer.
_NOISY_SECONDS = 4
_TRIES = 3
_DUTCHMAN_SHOTS = 60
_FORMS = {
    "place_fleet": '{"type":"place_fleet","units":[[[0,0],[1,0]],[[5,5]]]}',
    "fire": '{"type":"fire","cell":[3,4]}',
    "fire_salvo": '{"type":"fire_salvo","cells":[[3,4],[0,9],[7,2]]}',
    "move_dutchman": '{"type":"move_dutchman","by":[0,0]}',
}
_TIMED_MOVES = 3
_MORE_FLEETS = 3
_RANDOM_FLEETS = 60
_TOGETHER = 8
_TAKEN_UP_AFTER = 4
_KEEP_APART = "it seems to mix its games up: keep what you remember of each apart, or set games_at_once to 1"


@dataclass
class Finding:
    """`thinking_ms` and `cpu_ms` are means for a move. `is_late` marks a problem that is one of time."""

    rules: str
    answered: dict[str, int] = field(default_factory=dict)
    slowest_ms: int = 0
    problem: str | None = None
    printed: str | None = None
    warning: str | None = None
    is_late: bool = False
    thinking_ms: float | None = None
    cpu_ms: float | None = None

    def lines(self) -> list[str]:
        """Describe the finding for the bot's author."""
        if self.problem is None:
            answered = ", ".join(f"{times} {want}" for want, times in self.answered.items())
            well = [f"ok    {self.rules}: {answered}; slowest move {self.slowest_ms} ms"] if answered else []
            return [*well, f"warn  {self.warning}"] if self.warning else well
        good = sum(self.answered.values())
        said = f"FAIL  {self.rules}, after {good:,} good answer{'s' * (good != 1)}: {self.problem}"
        return [said, *(f"      | {line}" for line in (self.printed or "").splitlines())]


class CheckedGame:
    """One game of a check. Games with the same number have the same seed and the same rival."""

    def __init__(
        self,
        brain: Brain,
        bot: str,
        move_ms: int,
        label: str,
        number: int,
        rules: Ruleset,
        strikes: int = 1,
        *,
        game_ms: int | None = None,
        timed: bool = False,
    ) -> None:
        """The bot is always told of `game_ms`, and is held to it if the game is `timed`."""
        self.id, self.number, self.rules = f"{label}-{number}", number, rules
        self.finding = Finding(rules.name)
        self._brain = brain
        self._setup = GameStarted(rules, (bot, "check"), 0, move_ms, game_ms, strikes)
        self._sparring = Sparring(self.id, self._setup, brain, timed=timed)
        self._moves: list[Event] = []  # The bot's, until the rival hurries.
        self._times_ms: list[int] = []
        self._is_hurried = False

    @property
    def is_over(self) -> bool:
        return self._sparring.stream.game.outcome is not None

    @property
    def fleet(self) -> frozenset[frozenset[Cell]] | None:
        placed = self._moves[0] if self._moves else None
        return _as_set(placed.secret.units) if isinstance(placed, FleetPlaced) and placed.secret else None

    def differs_from(self, other: "CheckedGame") -> bool:
        return any(one != another for one, another in zip(self._moves, other._moves, strict=False))

    async def play(self, replace_after: int | None = None, seconds: float = _GAME_SECONDS) -> Finding:
        """Play the game, and give its finding.

        With `replace_after`, its process is stopped after that many answers.
        """
        stream, random, ends_at = self._sparring.stream, Random(0), time.monotonic() + seconds
        while not (self.is_over or self.finding.problem):
            self._is_hurried = time.monotonic() > ends_at and len(self._times_ms) >= _TIMED_MOVES
            if not stream.game.wants(0):
                self._sparring.move(_rival_command(stream.game, random, hurried=self._is_hurried))
                continue
            if len(self._moves) == replace_after:
                self.stop_process()
                replace_after = None
            await self.let_bot_move()
        return self.finding

    def stop_process(self) -> None:
        if isinstance(self._brain, StdioBrain):
            self._brain.stop_process(self.id)

    def end(self) -> None:
        if not self.is_over:
            self._sparring.move(Resign())

    def hold_to(self, game_ms: int) -> None:
        """Fail a game that was cut short, if even a very quick win would take more than its time."""
        finding, made = self.finding, len(self._times_ms)
        to_come = max(0, 2 * self.rules.decks // self.rules.shots - made) if self._is_hurried else 0
        needed_ms = sum(self._times_ms) + to_come * (finding.thinking_ms or 0)
        if needed_ms > game_ms and not finding.problem:
            finding.is_late = True
            finding.problem = (
                f"it needs {needed_ms / 1000:.1f} s or more for a game, and has {game_ms / 1000:g} s"
            )

    async def let_bot_move(self) -> None:
        sparring, finding = self._sparring, self.finding
        want, limit_ms = sparring.stream.game.wants(0) or "", sparring.stream.limits_ms[0]
        answer, began = sparring.ask_bot(), time.monotonic()
        local = self._brain.games[self.id] if isinstance(self._brain, StdioBrain) else None
        event, *_ = await sparring.take_answer(answer)
        finding.problem = _problem(event, want, limit_ms, local)
        if finding.problem:
            finding.printed = await local.last_printed() if local else None
            finding.is_late = isinstance(event, GameFinished) and event.reason == "timeout"
            if finding.is_late and sum(self._times_ms) > limit_ms < self._setup.move_ms:
                finding.problem = self._out_of_time()
            return
        self._moves += [] if self._is_hurried else [event]
        finding.answered[want] = finding.answered.get(want, 0) + 1
        if want != "place_fleet":
            ms = local.seat.thinking_ms if local else round((time.monotonic() - began) * 1000)
            self._times_ms.append(ms)
            finding.slowest_ms = max(finding.slowest_ms, ms)
            # A first move may load tables or warm a compiler up, and says little of the rest.
            finding.thinking_ms = round(fmean(self._times_ms[1:] or self._times_ms), 2)

    def _out_of_time(self) -> str:
        game_ms, cells = self._setup.game_ms or 0, self.rules.width * self.rules.height
        return (
            f"it used up the {game_ms / 1000:g} s that it has for a whole game: it thought for "
            f"{fmean(self._times_ms):,.0f} ms a move, and has {game_ms / cells:,.0f} ms for each cell"
        )


def _as_set(units: Iterable[Iterable[Cell]]) -> frozenset[frozenset[Cell]]:
    return frozenset(map(frozenset, units))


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


def _problem(event: Event, want: str, limit_ms: int, local: LocalGame | None) -> str | None:
    if isinstance(event, CommandRejected) and event.secret:
        form = (
            f"; an answer looks like {_FORMS[want]}"
            if event.secret.code in ("malformed", "wrong_command")
            else ""
        )
        return f"its answer to {want} was rejected: {event.secret.message}{form}"
    if not isinstance(event, GameFinished):
        return None
    if event.reason == "timeout" and local and local.was_asked_where:
        return f"no answer in {limit_ms / 1000:g} s: it was asked for {want}, and was still thinking"
    if event.reason == "timeout":
        hint = local.hint if local else None
        return (
            f"no answer in {limit_ms / 1000:g} s: {f'{hint}.' if hint else 'does it flush its output?'} "
            f"It was asked for {want}, and must print one line of JSON like {_FORMS[want]}"
        )
    return f"it {event.reason} when it was asked for {want}"


async def check_bot(
    bot: Entrant,
    rulesets: Sequence[Ruleset],
    move_ms: int,
    game_ms: int | None = None,
    *,
    forgiving: bool = False,
) -> AsyncGenerator[Finding]:
    """Check a bot, and yield each finding as soon as it is made.

    The first ones are the rulesets', in their order. Any others are about all those that it passed.
    A `forgiving` check plays a game again if the bot was late by a clock that is very short.
    """
    async with open_pool() as pool:
        brain = await brain_of(bot, pool, lambda game: derived_seed(game.rpartition("-")[2]))
        game, passed, printed = partial(CheckedGame, brain, bot.name, move_ms, game_ms=game_ms), [], set()
        seconds = math.inf if game_ms and game_ms <= _PLAYED_OUT_MS else _GAME_SECONDS
        tries = _TRIES if forgiving else 1
        for number, rules in enumerate(rulesets, 1):
            for label in _labels("check", tries):
                finding = await with_cpu_time(one := game(label, number, rules, timed=True), pool, seconds)
                if not finding.is_late:
                    break
            if game_ms:
                one.hold_to(game_ms)
            passed += [] if finding.problem else [one]
            finding.printed = None if finding.printed in printed else finding.printed
            printed.add(finding.printed)
            yield finding
        if passed and brain.games_at_once > 1:
            for label in _labels("together", tries):
                finding = await _check_sharing(game, label, passed, min(brain.games_at_once, _TOGETHER))
                if not finding.is_late:
                    break
            yield finding
        if isinstance(brain, StdioBrain) and brain.advice:
            yield Finding("methods", warning=brain.advice)
        if warning := await _check_hiding(game, passed):
            yield Finding("hiding", warning=warning)


def _labels(label: str, tries: int) -> Iterator[str]:
    """Give a label for the games of each try."""
    ends_at = time.monotonic() + _NOISY_SECONDS
    yield label
    for again in range(2, tries + 1):
        if time.monotonic() < ends_at:
            yield f"{label}{again}"


async def with_cpu_time(game: CheckedGame, pool: Pool, seconds: float) -> Finding:
    """Play a game alone, and note how much of its thinking takes a core."""
    before = {process: _cpu_seconds(process) for process in pool.processes}
    finding = await game.play(seconds=seconds)
    used = sum(max(0, _cpu_seconds(process) - before.get(process, 0)) for process in pool.processes)
    if finding.thinking_ms is not None:
        finding.cpu_ms = round(min(finding.thinking_ms, 1000 * used / sum(finding.answered.values())), 2)
    return finding


def _cpu_seconds(process: Process) -> float:
    """Only a sandbox keeps its own count."""
    return process.cpu_seconds() or tree_cpu_seconds(process.pid)


async def _check_hiding(game: Callable[..., CheckedGame], passed: list[CheckedGame]) -> str | None:
    """Ask for more fleets under new seeds, and warn if one comes again.

    One is from a new process, where a generator with a fixed seed starts afresh.
    """
    numbers, ends_at = count(1000), time.monotonic() + _GAME_SECONDS
    for first in passed:
        seen = {first.fleet}
        for turn in range(_MORE_FLEETS):
            await (one := game("hiding", next(numbers), first.rules)).let_bot_move()
            if one.finding.problem:
                return f"in another game of {first.rules.name}, {one.finding.problem}"
            if first is passed[0] and turn == 0:
                one.stop_process()
            one.end()
            if one.fleet in seen and await asyncio.to_thread(_has_many_fleets, first.rules):
                return (
                    f"it hid the same fleet in two games of {first.rules.name}. Finished games are public, "
                    "so a rival can learn it. Take chance from each game's seed: in Python, from self.random"
                )
            seen.add(one.fleet)
            if turn and time.monotonic() > ends_at:
                return None
    return None


def _has_many_fleets(rules: Ruleset) -> bool:
    """On a tiny board, a fleet may come twice by luck."""
    random = Random(0)
    return len({_as_set(random_fleet(rules, random)) for _ in range(_RANDOM_FLEETS)}) == _RANDOM_FLEETS


async def _check_sharing(
    game: Callable[..., CheckedGame], label: str, alone: list[CheckedGame], games: int
) -> Finding:
    """Play games like those that it played alone, in one process.

    Then play one that a new process must take up.
    """
    numbers = chain((one.number for one in alone), count(alone[-1].number + 1))
    together = [game(label, next(numbers), one.rules) for one in islice(cycle(alone), games)]
    findings = await asyncio.gather(*(one.play() for one in together))
    answered = dict(sum((Counter(found.answered) for found in findings), Counter[str]()))
    finding = Finding(f"{games} games at once", answered, max(found.slowest_ms for found in findings))
    if failed := next((found for found in findings if found.problem), None):
        finding.printed, finding.is_late = failed.printed, failed.is_late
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
