"""A TOML file as people type it. Each error has its line and, where one is near, a suggestion."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError

from .files import read_toml

_MARK = "seabattle-looks-for-this-line"
_LARGEST = 10**12


@dataclass(frozen=True)
class Value:
    """What a file has at one place. `raw` is None where it has nothing."""

    raw: Any
    source: str
    document: str
    path: tuple[str | int, ...] = ()
    key: str = "the file"

    def error(self, problem: object) -> InputError:
        line = _line_of(self.document, self.path)
        return InputError(f"{self.source}{f', line {line}' if line else ''}: {problem}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """An `InputError` inside gets this value's line."""
        try:
            yield
        except InputError as error:
            raise self.error(error) from None

    def table(
        self, keys: Collection[str], example: str, required: Collection[str] = ()
    ) -> dict[str, "Value"]:
        """Give a value for each of the keys, which may be typed in any case, and with - for _."""
        if not isinstance(self.raw, dict):
            raise self.error(f"{self.key} must be a table, like {example}")
        found = {key: Value(None, self.source, self.document, self.path, key) for key in keys}
        for spelt, raw in self.raw.items():
            key = re.sub(r"[ -]", "_", spelt.strip().lower())
            value = Value(raw, self.source, self.document, (*self.path, spelt), key)
            if key not in found:
                raise value.error(f"unknown key {spelt[:40]!r} in {self.key}; {suggest(key, keys)}")
            if found[key].raw is not None:
                raise value.error(f"{key} is given twice, in two spellings")
            found[key] = value
        if missing := [key for key in required if found[key].raw is None]:
            raise self.error(f"{self.key} has no {' and no '.join(missing)}; write it like {example}")
        return found

    def items(self, each: str) -> list["Value"]:
        """Give a list's values, which errors call `each`. One value alone is a list of one."""
        if isinstance(self.raw, list):
            places = [((*self.path, place), raw) for place, raw in enumerate(self.raw)]
        else:
            places = [] if self.raw is None else [(self.path, self.raw)]
        return [Value(raw, self.source, self.document, path, each) for path, raw in places]

    def text(self) -> str | None:
        if not (self.raw is None or type(self.raw) in (str, int)):
            raise self.error(f"{self.key} must be text in quotes")
        return None if self.raw is None else str(self._bounded(self.raw)).strip()

    def whole(self) -> int | None:
        raw = self.raw
        if isinstance(raw, str) and re.fullmatch(r"[0-9]{1,12}", raw.strip()):
            return int(raw)
        if not (raw is None or type(raw) is int):
            raise self.error(f"{self.key} must be a whole number, like {self.key} = 100")
        return None if raw is None else int(self._bounded(raw))

    def number(self) -> float:
        raw = self.raw
        if isinstance(raw, str) and re.fullmatch(r"[0-9]{1,12}([.,][0-9]{1,2})?", raw.strip()):
            return float(raw.replace(",", "."))
        if type(raw) not in (int, float):
            raise self.error(f"{self.key} must be a number, like {self.key} = 2.5")
        return float(self._bounded(raw))

    def flag(self) -> bool | None:
        if not (self.raw is None or isinstance(self.raw, bool)):
            raise self.error(f"{self.key} is true or false, with no quotes")
        return self.raw

    def moment(self) -> str | None:
        """Give a date and time as text, whether it is in quotes or is one of TOML's own."""
        if not (self.raw is None or isinstance(self.raw, str | date)):
            raise self.error(f'{self.key} must be a date and time, like {self.key} = "2030-05-31 18:00"')
        return None if self.raw is None else str(self.raw).strip()

    def _bounded(self, raw: Any) -> Any:
        if type(raw) is int and abs(raw) > _LARGEST:
            raise self.error(f"{self.key} is too large")
        return raw


def read_document(path: Path) -> Value:
    text = read_toml(path)
    try:
        return Value(tomllib.loads(text), str(path), text)
    except (ValueError, RecursionError) as error:
        if not (place := re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error), re.DOTALL)):
            raise InputError(f"{path} is not valid TOML: {str(error)[:200]}") from None
        problem, line = place[1][:200], text.split("\n")[int(place[2]) - 1]
        hint = _hint(problem, line, line[int(place[3]) - 1 :])
        raise InputError(f"{path}, line {place[2]}: this is not valid TOML: {problem}{hint}") from None


def _hint(problem: str, line: str, rest: str) -> str:
    """`rest` is the line from where TOML gave up."""
    if re.search("[“”‘’«»„]", rest or line):
        return '; use straight quotes, "like these", not curly ones'
    if line.lstrip().startswith("```"):
        return "; take out the lines with ```, which only framed the text where it was copied from"
    if re.search("overwrite|twice|Duplicate", problem):
        return "; a key is given once in each table, and each table of a list begins with [[ ]]"
    if "\\" in line:
        return "; write / in paths"
    if not rest.partition("#")[0].strip() and line.count("{") > line.count("}"):
        return "; keep all that is between { and } on one line"
    if re.match(r"(?i)(true|false|yes|no)\b", rest):
        return "; write true or false, in lower case"
    if re.search(r"= *[0-9]+,[0-9]", line):
        return "; write a half as 0.5, and a thousand as 1000"
    if "Unclosed" in problem:
        return "; a comma or a closing bracket is missing here, or on the line before"
    return '; write key = value, with text and times in straight quotes, "like these"'


def _line_of(document: str, path: tuple[str | int, ...]) -> int | None:
    """No parser keeps places. This one keeps the layout, so a mark that is put there shows the line."""
    import tomlkit  # Slow to import, and only an error needs it.
    from tomlkit.items import AoT, Table

    if not path:
        return None
    with suppress(tomlkit.exceptions.TOMLKitError, LookupError, ValueError, RecursionError):
        whole = tomlkit.parse(document)
        item: Any = whole
        for step in path:
            parent, item = item, item[step]
        # A list of tables, or a table that only dotted keys name, begins where its first member does.
        while isinstance(item, AoT) or (isinstance(item, dict) and not _has_own_line(item)):
            step = 0 if isinstance(item, AoT) else next(iter(item))
            parent, item = item, item[step]
        if isinstance(item, Table):
            item.comment(_MARK)
        else:
            parent[step] = _MARK
        marked = whole.as_string()
        return marked.count("\n", 0, marked.index(_MARK)) + 1
    return None


def _has_own_line(table: dict[str, Any]) -> bool:
    from tomlkit.items import InlineTable, Table

    return isinstance(table, InlineTable) or (isinstance(table, Table) and not table.is_super_table())
