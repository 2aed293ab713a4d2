"""`ratings`."""

from collections.abc import Iterable
from typing import Annotated

from typer import Option

from seabattle_arena import reading
from seabattle_readmodel.answers import RatingList

from ..arenas import chosen_arena
from ..options import ArenaUrl, Commands, Json
from ..output import interval, plain, print_json, print_table
from .game import filter_of

app = Commands()


@app.command()
async def ratings(
    rules: Annotated[str | None, Option(metavar="R", help="Only this ruleset.")] = None,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    only = filter_of(rules=rules).rules
    async with chosen_arena() as arena:
        found = await reading.ratings(arena, only, current=True)
    if as_json:
        print_json(found)
    elif found.ladders:
        _show_ratings(found.ladders)
        if struck := sorted({bot for listed in found.ladders for bot in listed.struck}):
            print(f"\nStruck by a ruling, so that their games count for nobody: {', '.join(struck)}")
    else:
        print(
            f"No game under {plain(rules)} has been rated." if rules else "No game has been rated here yet."
        )


def _show_ratings(lists: Iterable[RatingList]) -> None:
    rated = [(listed, one) for listed in lists for one in listed.ratings]
    rows = [[listed.rules, one.bot, one.games, f"{one.elo:+z.0f}", interval(one)] for listed, one in rated]
    columns = ["rules", "bot", ">games", ">Elo", "95% interval"]
    if all(one.anchor == listed.anchor for listed, one in rated):
        print_table(columns, rows)
        return
    print_table(
        [*columns, "against"], ([*row, one.anchor] for row, (_, one) in zip(rows, rated, strict=True))
    )
    print("\nNo chain of games links bots that are rated against different anchors, so do not compare them.")
