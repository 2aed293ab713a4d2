"""Reads a tournament file. Each error has its line and, where one is near, a suggestion."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

from seabattle_competition.events import Bye, Format
from seabattle_competition.plan import MAX_BOTS, MAX_RULESETS, PlanError
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_protocol import limits
from seabattle_protocol.names import check_title, typed_account

_PER_BOT = ("capacity", "games_at_once")
_NUMBERS = ("games", "rounds", "move_ms", "game_ms", "wait_ms", "strikes", *_PER_BOT)
_KEYS = ("title", "format", "rules", "bots", "anchor", "seed", "bye", "on_broken", "hand_ins_only", *_NUMBERS)
_CHOICES = {"format": get_args(Format), "bye": get_args(Bye), "on_broken": ("refuse", "forfeit")}


class TournamentText:
    """`rules` and `bots` are as written, since they may name files. `settings` are the first event's."""

    def __init__(self, text: str, source: str) -> None:
        """`source` names the text in errors."""
        self._text = text
        self._source = source
        self.settings = given = self._checked(self._table())
        self.seed = None if "seed" not in given else str(given.pop("seed"))
        self.capacity: int | None = given.pop("capacity", None)
        self.games_at_once: int | None = given.pop("games_at_once", None)
        self.forfeits_broken = given.pop("on_broken", None) == "forfeit"
        self.hand_ins_only: bool = given.pop("hand_ins_only", False)
        self.rules = self._texts("rules", given.pop("rules", "traditional"), MAX_RULESETS)
        self.bots = self._texts("bots", given.pop("bots", None), MAX_BOTS)

    def _error(self, key: str, problem: object, item: str = "") -> InputError:
        spelt = re.escape(key[:200]).replace("_", "[_-]")
        found = re.search(rf"^[ \t\[\"']*{spelt}[ \t\"']*[=\].]", self._text, re.IGNORECASE | re.MULTILINE)
        if found is None:
            return InputError(f"{self._source}: {problem}")
        line = self._text.count("\n", 0, max(found.start(), self._text.find(item, found.start()))) + 1
        return InputError(f"{self._source}, line {line}: {problem}")

    def placed(self, key: str, item: str, problem: object) -> str:
        """The problem, after the line of this item of the key's list."""
        return str(self._error(key, problem, item))

    @contextmanager
    def blaming(self, key: str, item: str = "") -> Iterator[None]:
        """An error inside gets the line of this key, or of this item of its list."""
        try:
            yield
        except (InputError, ValueError) as error:
            raise self._error(error.key if isinstance(error, PlanError) else key, error, item) from None

    def _checked(self, given: dict[str, Any]) -> dict[str, Any]:
        for key in _NUMBERS:
            if isinstance(given.get(key), str) and re.fullmatch("[0-9]{1,12}", given[key].strip()):
                given[key] = int(given[key])
            if key in given and (type(given[key]) is not int or abs(given[key]) > 10**12):
                raise self._error(key, f"{key} must be a whole number, like {key} = 10")
        for key in ("title", "anchor", *_CHOICES):
            if not isinstance(given.get(key, ""), str):
                raise self._error(key, f"{key} must be text in quotes")
        if not isinstance(given.get("hand_ins_only", False), bool):
            raise self._error("hand_ins_only", "hand_ins_only is true or false, with no quotes")
        with self.blaming("title"):
            check_title(given.get("title"))
        for key in _CHOICES:
            if key in given:
                given[key] = self._choice(key, given[key])
        if "anchor" in given:
            given["anchor"] = typed_account(given["anchor"])
        for key in _PER_BOT:
            if not 1 <= given.get(key, 1) <= limits.CAPACITY:
                raise self._error(key, f"{key} goes from 1 to {limits.CAPACITY:,}")
        return given

    def _table(self) -> dict[str, Any]:
        try:
            written = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            hint = (
                '; text needs straight quotes, as in format = "swiss"'
                if "Invalid value" in str(error)
                else ""
            )
            raise InputError(f"{self._source} is not valid TOML: {error}{hint}") from None
        table = {}
        for spelt, value in written.items():
            key = spelt.lower().replace("-", "_")
            if key not in _KEYS:
                raise self._error(spelt, f"unknown key {spelt[:40]!r}; {suggest(key, _KEYS)}")
            if key in table:
                raise self._error(spelt, f"{key} is given twice, in two spellings")
            table[key] = value
        return table

    def _choice(self, key: str, written: str) -> str:
        for name in _CHOICES[key]:
            if name.replace("-", "") == re.sub(r"[\W_]", "", written.lower()):
                return str(name)
        raise self._error(key, f"unknown {key} {written[:40]!r}; {suggest(written, _CHOICES[key])}")

    def _texts(self, key: str, value: object, most: int) -> list[str]:
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
            example = '["hunter", "mine=node bot.js"]' if key == "bots" else '["traditional", "salvo"]'
            raise self._error(key, f"{key} must be a list in quotes, like {key} = {example}")
        if len(values) > most:
            raise self._error(key, f"a tournament may have {most:,} {key}, and this one has {len(values):,}")
        return values
