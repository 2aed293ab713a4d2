"""`bot measure`, which needs no arena."""

import asyncio
import math
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from seabattle_engine import Ruleset
from seabattle_errors import InputError
from seabattle_formats.files import read_fleets, read_rules
from seabattle_formats.spreadsheets import csv_lines
from seabattle_runner.builds.local_files import existing
from seabattle_runner.entrants import Entrant, entrant_of, with_unique_names
from seabattle_runner.measuring.measure import (
    ROW_COLUMNS,
    FleetList,
    HidingMeasurement,
    Measurement,
    Plan,
    measure,
    measure_hiding,
)
from seabattle_runner.measuring.varying import MANY, Figures, Variation, grid_of, vary
from seabattle_sdk.parameters import write_parameters

from ...options import (
    BOT_HELP,
    Commands,
    Json,
    MoveMs,
    Rules,
    Sandboxed,
    Seed,
)
from ...output import count, plain, print_json, print_table
from ...progress import with_progress
from ...sandboxes import built

_DATA = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".md", ".dat")
_BARS, _BAR_WIDTH = 16, 40
_METHODS = {
    "exact": "drawn evenly from all legal fleets",
    "walk": "too crowded to draw exactly, so drawn by a long random walk over legal fleets",
    "grown": "placed unit by unit, which is not even: these units have too many forms to list",
    "bot": "as {} hides them",
    "file": "from {}",
}

app = Commands()


@app.command("measure")
def measure_bots(
    specs: Annotated[list[str], Argument(metavar="BOT…", help=BOT_HELP)],
    rules: Rules = "traditional",
    games: Annotated[int, Option(min=2, max=1_000_000, metavar="N", help="Boards to clear.")] = 1000,
    seed: Seed = None,
    move_ms: MoveMs = 5000,
    fleets: Annotated[
        str | None, Option(metavar="BOT|FILE", help="Clear that bot's fleets, or those in a file.")
    ] = None,
    hiding: Annotated[bool, Option("--hiding", help="Measure how long the bots' own fleets last.")] = False,
    against: Annotated[
        list[str] | None,
        Option(metavar="BOT", help="A shooter for --hiding: admiral unless set. Repeat it for more."),
    ] = None,
    varied: Annotated[
        list[str] | None,
        Option(
            "--vary",
            metavar="NAME=A,B,C",
            help="Try each value of a parameter of the first bot's class. Repeat it for a grid.",
        ),
    ] = None,
    rows: Annotated[Path | None, Option(metavar="FILE", help="Write a row of CSV for each board.")] = None,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
) -> None:
    """Count the shots that each bot needs to clear the same boards, or that its own fleets last."""
    if against and not hiding:
        raise InputError("--against names the shooters for --hiding; to clear a bot's fleets, use --fleets")
    if hiding and fleets is not None:
        raise InputError("with --hiding the fleets are the bots' own, so leave --fleets out")

    def named(some: Sequence[str]) -> list[Entrant]:
        return with_unique_names([entrant_of(spec, sandboxed=sandboxed) for spec in some])

    def ready(some: Sequence[Entrant]) -> list[Entrant]:
        return asyncio.run(built(some))

    def run(some: list[Entrant], plan: Plan) -> Figures:
        return measure_hiding(ready(some), shooters, plan) if hiding else measure(ready(some), plan, source)

    ruleset, bots, grid = read_rules(rules), named(specs), grid_of(varied) if varied else []
    source = None if fleets is None else _listed(fleets, ruleset) or ready(named([fleets]))[0]
    shooters = ready(named(against or ["admiral"])) if hiding else []
    if isinstance(source, FleetList):
        games = _games_from(source, games, is_confirmed=len(grid) >= MANY)
    if ruleset.rounds:
        print("Each board is cleared to the end, so `rounds` is left out.", file=sys.stderr)
    with _rows_to(rows, fleets) as take_row:
        plan = Plan(
            ruleset,
            games,
            seed,
            move_ms,
            lambda boards: with_progress(boards, games, "boards", quiet=as_json),
            take_row,
        )
        if grid:
            (_print_variation if as_json else _show_variation)(vary(bots, grid, plan, run))
        elif as_json:
            print_json(run(bots, plan))
        elif isinstance(found := run(bots, plan), HidingMeasurement):
            _show_hiding(found)
        else:
            _show(found)


def _games_from(source: FleetList, asked: int, *, is_confirmed: bool) -> int:
    """Give as many of the boards as a file has fleets for. A single fleet is meant to be played again."""
    count, parts = len(source.fleets), 2 if is_confirmed else 1
    if count == 1 or count >= asked * parts:
        return asked
    if (games := count // parts) < 2:
        raise InputError(
            f"{source.name} has {count} fleets, and to confirm the best setting takes at least 4"
        )
    why = (
        "the other half are kept to confirm the best setting"
        if is_confirmed
        else "the same boards again would make the interval look too narrow"
    )
    cut = f"--games is cut from {asked:,} to {games:,}"
    print(plain(f"{source.name} has only {count:,} fleets, so {cut}: {why}."), file=sys.stderr)
    return games


def _listed(spec: str, rules: Ruleset) -> FleetList | None:
    """None if it names a bot, as a built-in's name, a command and a program do."""
    path, suffix = existing(spec, Path()), Path(spec).suffix.lower()
    if suffix:
        is_data = suffix in _DATA and bool(path or "=" not in spec)
    else:
        is_data = spec == "-" or bool(path and not os.access(path, os.X_OK))
    if not is_data:
        return None
    fleets, notes = read_fleets(path or Path(spec), rules)
    for note in notes:
        print(plain(note), file=sys.stderr)
    return FleetList(spec, fleets)


@contextmanager
def _rows_to(path: Path | None, fleets: str | None) -> Iterator[Callable[[list[object]], object] | None]:
    if path is None:
        yield None
        return
    if fleets and path.exists() and (source := existing(fleets, Path())) and path.samefile(source):
        raise InputError(f"--rows would write over the fleets in {path}; name another file")
    with path.open("wb") as file:
        file.write(csv_lines(ROW_COLUMNS))
        yield lambda row: file.write(csv_lines(row))


def _print_heading(found: Figures) -> None:
    if isinstance(found, HidingMeasurement):
        text = f"{count(found.games, 'fleet')} of each bot under {found.rules}. More shots are better."
    else:
        source = _METHODS[found.sampling].format(found.fleets)
        text = f"{count(found.games, 'board')} of {found.rules}, {source}"
    print(plain(text), end="\n\n")


def _show(found: Measurement) -> None:
    _print_heading(found)
    rows = (
        [
            bot["bot"],
            f"{bot['mean_shots']:.2f}",
            _span(bot, ".2f"),
            f"{bot['thinking_ms']:.2f}",
            f"{bot['slowest_ms']:.0f}",
        ]
        for bot in found.bots
    )
    print_table(["bot", ">mean shots", "95% interval", ">ms an answer", ">slowest"], rows)
    print()
    _histogram({bot["bot"]: Counter(bot["histogram"]) for bot in found.bots})
    _failures(found.bots, "bot")
    for pair in found.pairs:
        print(_verdict(pair))


def _show_hiding(found: HidingMeasurement) -> None:
    _print_heading(found)
    rows = ([row["bot"], row["shooter"], f"{row['mean_shots']:.2f}", _span(row, ".2f")] for row in found.bots)
    print_table(["fleets of", "against", ">last, in shots", "95% interval"], rows)
    print()
    _failures(found.bots, "shooter")
    for pair in found.pairs:
        bot, rival, difference = pair["bot"], pair["rival"], pair["mean_difference"]
        figures = f"against {pair['shooter']} ({difference:+.2f} shots, 95% interval {_span(pair, '+.2f')})"
        if pair["low"] <= 0 <= pair["high"]:
            print(f"These fleets cannot tell {bot} and {rival} apart {figures}.")
        else:
            print(f"{bot} hides {'better' if difference > 0 else 'worse'} than {rival} {figures}.")


def _print_variation(tried: Variation) -> None:
    print_json(vars(tried.found) | {"best": tried.best, "confirmation": tried.confirmation})


def _show_variation(tried: Variation) -> None:
    found, again = tried.found, tried.confirmation
    labels = {row["bot"]: write_parameters(row["parameters"]) for row in found.bots if "parameters" in row}
    best, settings = plain(labels[tried.best]), len(labels)
    _print_heading(found)
    _show_settings(found, tried.best, labels)
    among = [pair for pair in found.pairs if pair["bot"] in labels and pair["rival"] in labels]
    if among and all(pair["low"] == pair["high"] == 0 for pair in among):
        print("All settings took the same shots on every board. Does the bot read that parameter?")
        return
    if again:
        print(
            f"{best} did best here. But the best of {settings} is flattered, since luck helped to choose it."
        )
        print(
            f"So that the choice does not colour the figures, here are {count(again.games, 'new board')}:\n"
        )
        labels[tried.base] = f"{tried.base} (unchanged)"
        _show_settings(again, tried.best, labels)
    _conclude(again or found, tried.best, labels)


def _from(best: str, row: dict[str, Any], found: Figures) -> dict[str, Any] | None:
    """Give a row's paired difference from the best setting, or None for that setting's own."""
    for pair in found.pairs:
        if pair.get("shooter") == row.get("shooter"):
            if (pair["bot"], pair["rival"]) == (row["bot"], best):
                return pair
            if (pair["bot"], pair["rival"]) == (best, row["bot"]):
                turned = {"mean_difference": "mean_difference", "low": "high", "high": "low"}
                return {key: 0 - pair[other] for key, other in turned.items()}
    return None


def _show_settings(found: Figures, best: str, labels: dict[str, str]) -> None:
    is_hiding = isinstance(found, HidingMeasurement)
    rows = (
        [
            labels.get(row["bot"], row["bot"]),
            f"{row['mean_shots']:.2f}",
            _span(row, ".2f"),
            f"{pair['mean_difference']:+.2f}" if (pair := _from(best, row, found)) else "",
            _span(pair, "+.2f") if pair else "",
            row["shooter"] if is_hiding else f"{row['thinking_ms']:.2f}",
        ]
        for row in found.bots
    )
    last = "against" if is_hiding else ">ms an answer"
    print_table(["setting", ">mean shots", "95% interval", ">difference", "95% interval", last], rows)
    print(plain(f"Each difference is from {labels[best]}, paired board by board."), end="\n\n")
    _failures(found.bots, "shooter" if is_hiding else "bot")


def _conclude(found: Figures, best: str, labels: dict[str, str]) -> None:
    for row in found.bots:
        if pair := _from(best, row, found):
            one, other = labels[best], labels.get(row["bot"], row["bot"])
            against = f" against {row['shooter']}" if "shooter" in row else ""
            if pair["low"] == pair["high"] == 0:
                print(plain(f"{one} took the same shots as {other} on every board{against}."))
            elif pair["low"] <= 0 <= pair["high"]:
                print(plain(f"These boards cannot tell {one} and {other} apart{against}."))
            else:
                is_better = (pair["low"] > 0) != isinstance(found, HidingMeasurement)
                print(plain(f"{one} is {'better' if is_better else 'worse'} than {other}{against}."))


def _failures(rows: list[dict[str, Any]], shooter: str) -> None:
    for row in rows:
        for reason, boards in row["failures"].items():
            print(f"{row[shooter]} failed on {count(boards, 'board')} ({reason}), counted as all cells.")
    if any(row["failures"] for row in rows):
        print("`seabattle bot check` or a match's `seabattle game log` shows why.")


def _span(figures: dict[str, Any], form: str) -> str:
    return f"{figures['low']:{form}} to {figures['high']:{form}}"


def _histogram(bots: dict[str, Counter[int]]) -> None:
    least, most = (end(end(boards) for boards in bots.values()) for end in (min, max))
    # A salvo's counts come in steps, which bars of another width would show as ripples.
    step = math.gcd(*(shots - least for boards in bots.values() for shots in boards)) or 1
    step *= math.ceil((most - least + 1) / (_BARS * step))
    starts = range(least, most + 1, step)
    heights = [[sum(boards[start + n] for n in range(step)) for boards in bots.values()] for start in starts]
    scale = max(8, 2 * _BAR_WIDTH // max(2, len(bots)) - 4) / max(map(max, heights))
    rows = (
        [
            f"{start}-{start + step - 1}" if step > 1 else start,
            *("#" * math.ceil(height * scale) for height in row),
        ]
        for start, row in zip(starts, heights, strict=True)
    )
    print_table([">shots", *bots], rows)
    print()


def _verdict(pair: dict[str, Any]) -> str:
    bot, rival, difference = pair["bot"], pair["rival"], pair["mean_difference"]
    paired = f"paired difference {difference:+.2f}, 95% interval {_span(pair, '+.2f')}"
    if pair["low"] <= 0 <= pair["high"]:
        return f"These boards cannot tell {bot} and {rival} apart ({paired})."
    return f"{bot} needs {'more' if difference > 0 else 'fewer'} shots than {rival} ({paired})."
