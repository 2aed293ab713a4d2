"""`bot check`, which needs no arena."""

from collections.abc import Sequence
from contextlib import aclosing

from seabattle_engine import VARIANTS
from seabattle_formats.files import read_rules
from seabattle_runner.checking import check_bot
from seabattle_runner.entrants import entrant_of

from ..sandboxes import built
from ..views.output import plain, print_json


async def check(
    spec: str, rules: Sequence[str] | None, move_ms: int, *, sandboxed: bool, as_json: bool
) -> bool:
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
    return sound
