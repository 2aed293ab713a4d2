"""Reads a tournament file. Each error has its line and, where one is near, a suggestion."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, get_args

from seabattle_accounts.validation import check_title
from seabattle_competition.events import Format, TournamentStarted
from seabattle_competition.plan import MAX_BOTS, MAX_RULESETS, PlanError
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_protocol import limits
from seabattle_runner.program import ProgramError

from .entrants import Entrant, entrant_of, with_unique_names
from .files import read_rules, read_toml
from .organising import setup_of

_NUMBERS = ("games", "rounds", "move_ms", "game_ms", "wait_ms", "strikes", "capacity")
_KEYS = ("title", "format", "rules", "bots", "anchor", "seed", *_NUMBERS)
_FORMATS = {name.replace("-", ""): name for name in get_args(Format)}


class TournamentFile(NamedTuple):
    setup: TournamentStarted
    entrants: list[Entrant]
    seed: str | None
    capacity: int | None


def read_tournament(path: Path) -> TournamentFile:
    return _File(path, read_toml(path)).read()


class _File:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._folder = path.absolute().parent

    def _error(self, key: str, problem: object, item: str = "") -> InputError:
        spelt = re.escape(key[:200]).replace("_", "[_-]")
        found = re.search(rf"^[ \t\[\"']*{spelt}[ \t\"']*[=\].]", self._text, re.IGNORECASE | re.MULTILINE)
        if found is None:
            return InputError(f"{self._path}: {problem}")
        line = self._text.count("\n", 0, max(found.start(), self._text.find(item, found.start()))) + 1
        return InputError(f"{self._path}, line {line}: {problem}")

    @contextmanager
    def _blaming(self, key: str, item: str = "") -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise self._error(error.key if isinstance(error, PlanError) else key, error, item) from None

    def read(self) -> TournamentFile:
        given = self._table()
        for key in _NUMBERS:
            if isinstance(given.get(key), str) and re.fullmatch("[0-9]{1,12}", given[key].strip()):
                given[key] = int(given[key])
            if key in given and (type(given[key]) is not int or abs(given[key]) > 10**12):
                raise self._error(key, f"{key} must be a whole number, like {key} = 10")
        for key in ("title", "format", "anchor"):
            if not isinstance(given.get(key, ""), str):
                raise self._error(key, f"{key} must be text in quotes")
        with self._blaming("title"):
            check_title(given.get("title"))
        if "format" in given:
            given["format"] = self._format(given["format"])
        if "anchor" in given:
            given["anchor"] = given["anchor"].strip().lstrip("@").lower()
        seed, capacity = given.pop("seed", None), given.pop("capacity", None)
        if capacity is not None and not 1 <= capacity <= limits.CAPACITY:
            raise self._error("capacity", f"capacity goes from 1 to {limits.CAPACITY:,}")
        rules, entrants = [], []
        for spec in self._texts("rules", given.pop("rules", "traditional"), MAX_RULESETS):
            with self._blaming("rules", spec):
                rules.append(read_rules(spec, self._folder))
        for spec in self._texts("bots", given.pop("bots", None), MAX_BOTS):
            with self._blaming("bots", spec):
                entrants.append(self._entrant(spec))
        with self._blaming("bots"):
            entrants = with_unique_names(entrants)
            return TournamentFile(
                setup_of(entrants, rules, **given), entrants, None if seed is None else str(seed), capacity
            )

    def _table(self) -> dict[str, Any]:
        try:
            written = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            hint = (
                '; text needs straight quotes, as in format = "swiss"'
                if "Invalid value" in str(error)
                else ""
            )
            raise InputError(f"{self._path} is not valid TOML: {error}{hint}") from None
        table = {}
        for spelt, value in written.items():
            key = spelt.lower().replace("-", "_")
            if key not in _KEYS:
                raise self._error(spelt, f"unknown key {spelt[:40]!r}; {suggest(key, _KEYS)}")
            if key in table:
                raise self._error(spelt, f"{key} is given twice, in two spellings")
            table[key] = value
        return table

    def _format(self, written: str) -> str:
        name = _FORMATS.get(re.sub(r"[\W_]", "", written.lower()))
        if name is None:
            raise self._error(
                "format", f"unknown format {written[:40]!r}; {suggest(written, get_args(Format))}"
            )
        return str(name)

    def _texts(self, key: str, value: object, most: int) -> list[str]:
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
            example = '["hunter", "mine=node bot.js"]' if key == "bots" else '["traditional", "salvo"]'
            raise self._error(key, f"{key} must be a list in quotes, like {key} = {example}")
        if len(values) > most:
            raise self._error(key, f"a tournament may have {most:,} {key}, and this one has {len(values):,}")
        return values

    def _entrant(self, spec: str) -> Entrant:
        """Paths start from the file's folder, or failing that from the current one."""
        try:
            return entrant_of(spec, self._folder)
        except ProgramError as error:
            try:
                return entrant_of(spec)
            except ProgramError:
                raise error from None
