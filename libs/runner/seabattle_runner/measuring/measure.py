"""Counts the shots that bots need to clear the same boards, and that their own fleets last."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from seabattle_competition.means import estimate
from seabattle_engine import Fleet, Ruleset
from seabattle_engine.uniform import Method, Sampler
from seabattle_errors import CommandError, InputError
from seabattle_formats.fleets import fleet_text

from ..entrants import Entrant, base_seed
from .clearing import BoardResult
from .trial import Board, Source, Trial
from .workers import on_all_cores

Boards: TypeAlias = Iterable[Board]
ROW_COLUMNS = ("board", "shooter", "hider", "shots", "failure", "fleet")
MOST_BOTS = 32
_HOPELESS = 3


@dataclass
class Measurement:
    """How well a bot fires.

    `fleets` names the bot or the file that they came from, unless they were drawn by `sampling`.
    """

    rules: str
    games: int
    sampling: Method | Literal["bot", "file"]
    bots: list[dict[str, Any]]
    pairs: list[dict[str, Any]]
    fleets: str | None = None


@dataclass
class HidingMeasurement:
    """How well a bot hides.

    In both lists, `bot` and `rival` are those that hid, and each row has its `shooter`.
    """

    rules: str
    games: int
    bots: list[dict[str, Any]]
    pairs: list[dict[str, Any]]


class FleetList(NamedTuple):
    name: str
    fleets: list[Fleet]


@dataclass
class Plan:
    """What to measure.

    Each board is cleared to the end, whatever `rounds` says. `track` sees the boards go by.
    """

    rules: Ruleset
    games: int
    seed: str | None
    move_ms: int
    track: Callable[[Boards], Boards] = iter
    take_row: Callable[[list[object]], object] | None = None  # With `ROW_COLUMNS`, in the boards' order.
    first: int = 1  # The first board's number. Boards with other numbers are drawn anew.
    seeded_as: Mapping[str, str] = field(default_factory=dict)  # Bots that take another's random numbers.


def measure(bots: Sequence[Entrant], plan: Plan, fleets: Entrant | FleetList | None = None) -> Measurement:
    source: Source = fleets.fleets if isinstance(fleets, FleetList) else fleets or Sampler(plan.rules)
    tally, name = _run(bots, {fleets.name if fleets else "": source}, plan), fleets.name if fleets else None
    rows = [{"bot": one.shooter} | _row(one, plan.rules) for one in tally.records]
    pairs = [
        {"bot": one.shooter, "rival": other.shooter} | figures
        for one, other, figures in _pairs(tally, plan.rules)
    ]
    if isinstance(source, Sampler):
        return Measurement(plan.rules.name, tally.games, source.method, rows, pairs)
    return Measurement(
        plan.rules.name, tally.games, "bot" if isinstance(source, Entrant) else "file", rows, pairs, name
    )


def measure_hiding(hiders: Sequence[Entrant], shooters: Sequence[Entrant], plan: Plan) -> HidingMeasurement:
    tally = _run(shooters, {bot.name: bot for bot in hiders}, plan)
    rows = [{"bot": one.hider, "shooter": one.shooter} | _row(one, plan.rules) for one in tally.records]
    pairs = [
        {"bot": one.hider, "rival": other.hider, "shooter": one.shooter} | figures
        for one, other, figures in _pairs(tally, plan.rules)
        if one.shooter == other.shooter
    ]
    return HidingMeasurement(plan.rules.name, tally.games, rows, pairs)


def _run(shooters: Sequence[Entrant], sources: Mapping[str, Source], plan: Plan) -> "_Tally":
    if (count := len(shooters) * len(sources)) > MOST_BOTS:
        what = "bots" if len(sources) == 1 else "pairs of a hider and a shooter"
        raise InputError(f"{MOST_BOTS} {what} can be measured at once, and these are {count:,}")
    rules = replace(plan.rules, rounds=None)
    trial = Trial(shooters, rules, list(sources.values()), base_seed(plan.seed), plan.move_ms, plan.seeded_as)
    tally = _Tally([_Record(bot.name, hider) for hider in sources for bot in shooters])
    with closing(on_all_cores(trial, range(plan.first, plan.first + plan.games))) as boards:
        next(boards)  # The workers are forked before `track` can start a thread.
        for number, results in plan.track(_in_order(boards, plan.first)):
            tally.add(results)
            for one, result in zip(tally.records, results, strict=True):
                if plan.take_row:
                    fleet = fleet_text(result.fleet)
                    plan.take_row([number, one.shooter, one.hider, result.shots, result.failure, fleet])
                if one.failures.total() == tally.games == min(plan.games, _HOPELESS):
                    why = f"{', '.join(one.failures)}; see `seabattle bot check`"
                    raise CommandError(f"{one.shooter} cleared none of its first {tally.games} boards: {why}")
    return tally


def _in_order(boards: Boards, due: int) -> Iterator[Board]:
    early = dict[int, Board]()
    for board in boards:
        early[board.number] = board
        while due in early:
            yield early.pop(due)
            due += 1


@dataclass
class _Record:
    shooter: str
    hider: str
    shots: Counter[int] = field(default_factory=Counter)
    failures: Counter[str] = field(default_factory=Counter)
    answers: int = 0
    thinking_seconds: float = 0
    slowest_seconds: float = 0


class _Tally:
    """Counts of each value, so that its size does not grow with the boards."""

    def __init__(self, records: list[_Record]) -> None:
        self.games = 0
        self.records = records
        self.differences = {pair: Counter[int]() for pair in combinations(range(len(records)), 2)}

    def add(self, results: Sequence[BoardResult]) -> None:
        self.games += 1
        for bot, result in zip(self.records, results, strict=True):
            bot.shots[result.shots] += 1
            bot.failures.update(filter(None, [result.failure]))
            bot.answers += result.answers
            bot.thinking_seconds += result.thinking_seconds
            bot.slowest_seconds = max(bot.slowest_seconds, result.slowest_seconds)
        for (one, other), differences in self.differences.items():
            differences[results[one].shots - results[other].shots] += 1


def _figures(values: Counter[int], name: str, least: int, most: int) -> dict[str, Any]:
    mean, margin = estimate(values)
    low, high = max(mean - margin, least), min(mean + margin, most)
    return {name: round(mean, 3), "low": round(low, 3), "high": round(high, 3)}


def _row(record: _Record, rules: Ruleset) -> dict[str, Any]:
    return _figures(record.shots, "mean_shots", rules.decks, rules.width * rules.height) | {
        "thinking_ms": round(1000 * record.thinking_seconds / (record.answers or 1), 3),
        "slowest_ms": round(1000 * record.slowest_seconds, 1),
        "failures": dict(record.failures),
        "histogram": dict(sorted(record.shots.items())),
    }


def _pairs(tally: _Tally, rules: Ruleset) -> Iterator[tuple[_Record, _Record, dict[str, Any]]]:
    cells = rules.width * rules.height
    for (one, other), values in tally.differences.items():
        yield tally.records[one], tally.records[other], _figures(values, "mean_difference", -cells, cells)
