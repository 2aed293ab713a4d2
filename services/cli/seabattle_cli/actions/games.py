"""`game show`, `game log` and `game prompts`."""

import sys

from seabattle_contest import debugging
from seabattle_readmodel.boards import events_of, game_view

from ..arenas import chosen_arena
from ..views import games
from ..views.output import plain, print_json


async def show_game(game: str, seq: int | None, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        history = await arena.game(game)
    view = game_view(history, None, seq)
    if as_json:
        print_json(view)
    else:
        games.show(view, events_of(history, None)[:seq])


async def show_log(game: str, bot: str) -> None:
    async with chosen_arena() as arena:
        text = await debugging.bot_log(arena, game, bot)
    if text is None:
        print(f"{bot} printed nothing in {game}, or was not run from this machine.", file=sys.stderr)
    elif sys.stdout.isatty():
        print("\n".join(plain(line.expandtabs()) for line in text.split("\n")), end="")
    else:
        print(text, end="")


async def show_prompts(game: str, who: str) -> None:
    async with chosen_arena() as arena:
        prompts = await debugging.prompts(arena, game, who)
    if not prompts.seed_is_known:
        print(
            "This game's bots were not started here, so its seed is unknown and 0 is used.", file=sys.stderr
        )
    for line in prompts.lines:
        sys.stdout.buffer.write(line + b"\n")
