"""`bot measure`, which needs no arena."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from seabattle_engine import Ruleset
from seabattle_errors import InputError
from seabattle_formats.files import read_fleets, read_rules
from seabattle_formats.spreadsheets import csv_lines
from seabattle_runner.builds.local_files import existing
from seabattle_runner.entrants import Entrant, entrant_of, with_unique_names
from seabattle_runner.measuring.measure import ROW_COLUMNS, FleetList, Plan, measure, measure_hiding

from ..sandboxes import built
from ..views import measure as measure_view
from ..views.output import plain, print_json
from ..views.progress import with_progress

_DATA = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".md", ".dat")


def measure_bots(
    specs: Sequence[str],
    rules_spec: str,
    games: int,
    seed: str | None,
    move_ms: int,
    *,
    fleets: str | None,
    shooters: Sequence[str] | None,
    rows: Path | None,
    sandboxed: bool,
    as_json: bool,
) -> None:
    """With `shooters`, it is the bots' hiding that is measured."""

    def ready(some: Sequence[str]) -> list[Entrant]:
        return asyncio.run(built(with_unique_names([entrant_of(spec, sandboxed=sandboxed) for spec in some])))

    rules = read_rules(rules_spec)
    bots, source = ready(specs), None if fleets is None else _listed(fleets, rules) or ready([fleets])[0]
    if isinstance(source, FleetList) and len(source.fleets) > 1:
        # The same boards again would make the interval look too narrow.
        games = min(games, len(source.fleets))
    if rules.rounds:
        print("Each board is cleared to the end, so `rounds` is left out.", file=sys.stderr)
    with _rows_to(rows, fleets) as take_row:
        plan = Plan(
            rules,
            games,
            seed,
            move_ms,
            lambda boards: with_progress(boards, games, "boards", quiet=as_json),
            take_row,
        )
        if shooters:
            (print_json if as_json else measure_view.show_hiding)(measure_hiding(bots, ready(shooters), plan))
        else:
            (print_json if as_json else measure_view.show)(measure(bots, plan, source))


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
