"""`bot new`: a starter in the author's language."""

import shlex
from pathlib import Path

from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_runner.entrants import name_from

_STARTERS = Path(__file__).parent.with_name("starters")
# The file, and the command that plays it.
_LANGUAGES = {
    "python": ("bot.py", "{}/bot.py:MyBot"),
    "javascript": ("bot.js", "{}/bot.js"),
    "cpp": ("bot.cpp", "{}/bot"),
}
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp"}


def write_starter(folder: Path, written: str) -> None:
    language = _ALIASES.get(written.lower(), written.lower())
    if language not in _LANGUAGES:
        raise InputError(f"there is no starter in {written[:40]!r}; {suggest(written, _LANGUAGES)}")
    file, command = _LANGUAGES[language]
    if (folder / file).exists():
        raise InputError(f"{folder / file} exists already; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes((_STARTERS / file).read_bytes())
    bot = shlex.quote(f"{name_from(folder.resolve().name)}={command.format(folder)}")
    print(f"Wrote {folder / file}. Next:")
    if language == "cpp":
        print(f"  g++ -O2 -std=c++17 -o {shlex.quote(str(folder / 'bot'))} {shlex.quote(str(folder / file))}")
    print(f"  seabattle bot check {bot}\n  seabattle match {bot} hunter --games 20")
