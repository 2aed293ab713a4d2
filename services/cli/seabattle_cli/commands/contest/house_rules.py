"""`contest house-rules`: a contest's own page."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seabattle_arena.arena import Arena
from seabattle_contest.assignments import contest_meant
from seabattle_contest.house_rules import HouseRules, set_house_rules, show_house_rules
from seabattle_errors import InputError
from seabattle_formats.files import read_text

from ...arenas import chosen_arena, public_contest
from ...options import ArenaUrl, Commands
from ...output import plain
from .asking import NoQuestions, go_ahead, note_other_contests
from .options import Contest

app = Commands()


@app.command()
async def house_rules(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="Plain text, to replace them.")] = None,
    clear: Annotated[bool, Option("--clear", help="Leave none.")] = False,
    contest: Contest = None,
    yes: NoQuestions = False,
    _: ArenaUrl = None,
) -> None:
    """Print a contest's own rules, or replace them. They are public."""
    if file and clear:
        raise InputError("give either a FILE, or --clear")
    text = read_text(file) if file else ""
    if file and not text.strip():
        raise InputError(f"{file} is empty. To leave no house rules, use --clear")
    async with chosen_arena() as arena:
        if not (file or clear):
            await _show(arena, contest)
            return
        name = (await contest_meant(arena, contest)).name
        await note_other_contests(arena, contest, name, asks=not yes)
        present = (await show_house_rules(arena, name)).text
        go_ahead([f"{name} has house rules, and no copy of them is kept."] * bool(present and clear), yes=yes)
        await set_house_rules(arena, HouseRules(text), name)
        print(
            f"{name} has no house rules now."
            if clear
            else f"Anybody can read them at {arena.web_address}/#/contests/{name}"
        )


async def _show(arena: Arena, contest: str | None) -> None:
    contest = await public_contest(arena, contest)
    if not (text := (await show_house_rules(arena, contest)).text):
        print(f"{contest} has no house rules.", file=sys.stderr)
    for line in text.splitlines():
        print(plain(line.expandtabs()))
