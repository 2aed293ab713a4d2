"""`bot new`: a starter in the author's language."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import InputError
from seabattle_runner.entrants import name_from
from seabattle_runner.starter_files import STARTERS

from ...options import (
    Commands,
)

# The command that builds the starter, and the bot that plays it.
_LANGUAGES = {
    "python": ("", "{folder}/bot.py:MyBot"),
    "javascript": ("", "{folder}/bot.js"),
    "c": ("gcc -O2 -o {program} {source}", "{folder}/bot"),
    "cpp": ("g++ -O2 -std=c++17 -o {program} {source}", "{folder}/bot"),
    "java": ("javac {source}", "java -cp {quoted_folder} Bot"),
    "rust": ("rustc -O --edition 2021 -o {program} {source}", "{folder}/bot"),
}
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "rs": "rust"}

app = Commands()


@app.command()
def new(
    folder: Annotated[Path, Argument(metavar="[FOLDER]")] = Path("mybot"),
    lang: Annotated[str, Option(help="python, javascript, c, cpp, java or rust.")] = "python",
) -> None:
    """Write a starter bot that already plays every variant."""
    language = _ALIASES.get(lang.lower(), lang.lower())
    if language not in _LANGUAGES:
        raise InputError(f"there is no starter in {lang[:40]!r}; {suggest(lang, _LANGUAGES)}")
    file, (build, command) = STARTERS[language].name, _LANGUAGES[language]
    if (folder / file).exists():
        raise InputError(f"{folder / file} exists already; name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes(STARTERS[language].read_bytes())
    command = command.format(folder=folder, quoted_folder=_quoted(folder))
    bot = shlex.quote(f"{name_from(folder.resolve().name)}={command}")
    print(f"Wrote {folder / file}. Next:")
    if build:
        print("  " + build.format(program=_quoted(folder / "bot"), source=_quoted(folder / file)))
    print(f"  seabattle bot check {bot}\n  seabattle match {bot} hunter --games 20")


def _quoted(path: Path) -> str:
    return shlex.quote(str(path))
