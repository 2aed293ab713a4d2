"""`bot toolchains`, which says what an arena offers to a hand-in and asks of it."""

import textwrap
from typing import Annotated

from typer import Option

from seabattle_competition.events import MAIN
from seabattle_contest import hand_ins
from seabattle_tournaments.jobs.toolchains import Toolchains

from ...arenas import authors_arena
from ...options import (
    ArenaUrl,
    Commands,
    Json,
)
from ...output import count, plain, print_json, print_table

app = Commands()


@app.command()
async def toolchains(
    contest: Annotated[str | None, Option(metavar="NAME", help="The contest, if it is not your own.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show the languages, Python packages and limits that an arena has for hand-ins."""
    async with authors_arena(None) as arena:
        (print_json if as_json else _show_toolchains)(await hand_ins.offered_toolchains(arena, contest))


def _show_toolchains(offer: Toolchains) -> None:
    if offer.problem:
        print(plain(f"This arena cannot run hand-ins now: {offer.problem}."))
        return
    print_table(
        ["language", "toolchain"], ([name, ", ".join(tools)] for name, tools in offer.toolchains.items())
    )
    limits, packages = (
        offer.limits,
        ", ".join(f"{name}=={version}" for name, version in offer.packages.items()),
    )
    ladders = " or ".join(f"{name} ({', '.join(rules)})" for name, rules in offer.ladders.items())
    whose = "A version" if offer.assignment == MAIN else f"A version for {offer.assignment}"
    clocks = f"{offer.move_ms:,} ms for a move" + (
        f" and {offer.game_ms:,} ms for a game" if offer.game_ms else ""
    )
    claims = ", unless its bot.toml claims other rules" if offer.may_claim else ""
    paragraphs = (
        f"On {count(offer.workers, 'worker')}, a bot has {limits.memory_mb:,} MB of memory, "
        f"{limits.processes:,} processes and threads, {limits.scratch_mb:,} MB of scratch space, "
        f"and {limits.build_seconds:,} s to build.",
        f"{whose} must pass {', '.join(offer.rules)}{claims}. It has {clocks}."
        if offer.rules
        else f"{whose} must be able to play on an open ladder: {ladders}.",
        f"The built-ins {'may' if limits.built_ins else 'may not'} be imported. Python packages: {packages}",
    )
    for paragraph in paragraphs:
        print(f"\n{textwrap.fill(plain(paragraph), 100, break_on_hyphens=False)}")
