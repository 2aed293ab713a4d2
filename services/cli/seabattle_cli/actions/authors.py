"""`bot check` and `bot measure`, which need no arena."""

import asyncio
import sys
from collections.abc import Sequence
from contextlib import aclosing

from seabattle_engine import VARIANTS
from seabattle_organiser.files import read_rules
from seabattle_organiser.measure import measure
from seabattle_runner.check import check_bot
from seabattle_runner.entrants import entrant_of, with_unique_names

from ..sandboxes import built
from ..views import measure as measure_view
from ..views.output import plain, print_json
from ..views.progress import with_progress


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


def measure_bots(
    specs: Sequence[str],
    rules_spec: str,
    games: int,
    seed: str | None,
    move_ms: int,
    *,
    sandboxed: bool,
    as_json: bool,
) -> None:
    bots = with_unique_names([entrant_of(spec, sandboxed=sandboxed) for spec in specs])
    rules = read_rules(rules_spec)
    bots = asyncio.run(built(bots))
    if rules.rounds:
        print("Each board is cleared to the end, so `rounds` is left out.", file=sys.stderr)

    found = measure(
        bots,
        rules,
        games,
        seed,
        move_ms,
        lambda boards: with_progress(boards, games, "boards", quiet=as_json),
    )
    (print_json if as_json else measure_view.show)(found)
