"""Reads bot.toml. Each error has its line and, where one is near, a suggestion."""

import posixpath
import re
from difflib import get_close_matches
from typing import Any, get_args

from seabattle_engine import RulesError, ruleset
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_sdk.parameters import read_parameters, split_target

from .bounds import Files
from .languages.candidates import Language, is_aside
from .paths import listed, shown
from .sources import SETTINGS_NAMES
from .tomls import toml_in

MAX_RULES = 8
_EXAMPLES = {"run": "./bot", "build": "make", "main": "bot.py", "language": "python", "rules": "traditional"}
_MEANT = {
    **dict.fromkeys(("command", "cmd", "start", "exec"), "run"),
    **dict.fromkeys(("entry", "entrypoint", "entry_point", "file", "class", "main_class"), "main"),
    **dict.fromkeys(("variant", "variants"), "rules"),
    "compile": "build",
}
_LANGUAGES: dict[str, Language] = {
    **{name: name for name in get_args(Language)},
    **dict.fromkeys(("js", "node", "nodejs", "node.js"), "javascript"),
    **{"py": "python", "c++": "cpp", "cxx": "cpp", "rs": "rust"},
    **{"с": "c", "с++": "cpp"},  # Cyrillic.
}
_CLASS = re.compile(r"\S+\.py:\w+")


class Settings:
    """What bot.toml says. Without one, nothing is set."""

    def __init__(self, files: Files) -> None:
        self._path = _settings_file(files)
        self._text, written = toml_in(self._path, files.get(self._path, b""))
        self._given = self._known(written)
        self.run, self.build, self.main = map(self._words, ("run", "build", "main"))
        if self.run and self.main:
            raise self.error("main", "run already says what plays; leave out either main or run")
        # As on the command line. No shell could run it.
        if self.run and _CLASS.fullmatch(split_target(self.run)[0]):
            self.run, self.main = None, self.run
        self.parameters = ""
        if self.main:
            self.main, self.parameters = split_target(self.main)
            try:
                read_parameters(self.parameters)
            except InputError as error:
                raise self.error("main", error) from None
        self.language = self._language()
        self.rules = self._rules()

    def error(self, key: str, problem: object) -> InputError:
        for number, line in enumerate(self._text.split("\n"), 1):
            if re.split(r"[=\].]", line)[0].strip(" \t[\"'").lower() == key.lower():
                return InputError(f"{shown(self._path)}, line {number}: {problem}")
        return InputError(f"{shown(self._path)}: {problem}")

    def _known(self, written: dict[str, Any]) -> dict[str, Any]:
        if len(written) == 1 and isinstance(written.get("bot"), dict):
            written = written["bot"]
        given = {}
        for spelt, value in written.items():
            key = spelt.strip().lower().replace("-", "_")
            if key not in _EXAMPLES:
                raise self.error(
                    spelt, f"unknown key {spelt[:40]!r}; {suggest(_MEANT.get(key, key), _EXAMPLES)}"
                )
            if key in given:
                raise self.error(spelt, f"{key} is given twice, in two spellings")
            given[key] = value
        return given

    def _words(self, key: str) -> str | None:
        value = self._given.get(key, "")
        if not isinstance(value, str):
            raise self.error(key, f'{key} must be text in quotes, like {key} = "{_EXAMPLES[key]}"')
        if re.search(r"[\0-\x08\x0b-\x1f]", value):
            raise self.error(key, f"in {key}, a backslash makes a control character; write / in paths")
        return value.strip() or None

    def _language(self) -> Language | None:
        written = self._words("language")
        if written is None:
            return None
        name = "".join(written.lower().split()).rstrip("0123456789.")  # Python 3, C++17.
        language = _LANGUAGES.get(name, "other")
        if name not in _LANGUAGES and get_close_matches(name[:100], get_args(Language), cutoff=0.8):
            raise self.error(
                "language", f"unknown language {written[:40]!r}; {suggest(name, get_args(Language))}"
            )
        if language == "other" and not self.run:
            raise self.error(
                "language",
                f"the arena does not know how to start a bot in {written[:40]!r}; "
                'add run = "COMMAND", and build = "COMMAND" if it must be compiled',
            )
        return language

    def _rules(self) -> tuple[str, ...]:
        written = self._given.get("rules", [])
        if isinstance(written, str):
            # After a colon, commas part a ruleset's options.
            written = [written] if ":" in written else list(filter(str.strip, re.split("[,;]", written)))
        if not isinstance(written, list) or not all(isinstance(item, str) for item in written):
            raise self.error("rules", 'rules must be a list in quotes, like rules = ["traditional", "salvo"]')
        if len(written) > MAX_RULES:
            raise self.error("rules", f"a bot may claim {MAX_RULES} rulesets, and this has {len(written):,}")
        try:
            return tuple(dict.fromkeys(ruleset(item).name for item in written))
        except RulesError as error:
            raise self.error("rules", error) from None


def _settings_file(files: Files) -> str:
    found = [path for path in files if posixpath.basename(path).lower() in SETTINGS_NAMES]
    at_top = [path for path in found if "/" not in path]
    if len({files[path] for path in at_top}) > 1:
        raise InputError(f"{listed(at_top)} differ; keep one, and call it bot.toml")
    if not at_top and (below := [path for path in found if not is_aside(path)]):
        raise InputError(
            f"{shown(min(below))} is not in the top folder, where the arena looks for it; "
            "hand in only the folder that it is in, or move it up"
        )
    return min(at_top, key=len, default="bot.toml")
