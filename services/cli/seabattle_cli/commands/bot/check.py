"""`bot check`, which needs no arena."""

from contextlib import aclosing
from typing import Annotated

from typer import Exit, Option

from seabattle_engine import VARIANTS
from seabattle_formats.files import read_rules
from seabattle_runner.checking import check_bot
from seabattle_runner.entrants import entrant_of

from ...options import Bot, Commands, Json, MoveMs, Sandboxed
from ...output import plain, print_json
from ...sandboxes import built

app = Commands()


@app.command()
async def check(
    spec: Bot,
    rules: Annotated[list[str] | None, Option(metavar="R", help="The five variants unless set.")] = None,
    move_ms: MoveMs = 5000,
    sandboxed: Sandboxed = False,
    as_json: Json = False,
) -> None:
    """Walk a bot through every kind of prompt, and say what is wrong."""
    bot, findings = entrant_of(spec, sandboxed=sandboxed), []
    rulesets = [read_rules(one) for one in rules or ()]
    (bot,) = await built([bot])
    rulesets = rulesets or [read_rules(one) for one in (bot.built and bot.built.rules) or VARIANTS]
    async with aclosing(check_bot(bot, rulesets, move_ms)) as games:
        async for finding in games:
            findings.append(finding)
            if not as_json:
                print(*map(plain, finding.lines()), sep="\n", flush=True)
    sound = not any(finding.problem for finding in findings)
    if as_json:
        print_json({"bot": bot.name, "ok": sound, "games": findings})
    else:
        print(f"{bot.name} is ready to play." if sound else f"{bot.name} is not ready.")
    raise Exit(0 if sound else 1)
