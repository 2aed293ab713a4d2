"""What helps an author to see why her bot lost: what it printed, and what it was told."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_errors import CommandError, InputError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, is_over
from seabattle_readmodel.boards import hand_in_of, listed_names, setup_of
from seabattle_runner.processes.prompts import replay_prompts
from seabattle_tournaments.saved_runs import log_path, saved_run
from seabattle_tournaments.trimming import logs_dropped_until

from .finding import player_called
from .hand_ins import hand_in_log, readable

_SKEW_MS = 60_000


class Prompts(NamedTuple):
    lines: Iterator[bytes]
    seed_is_known: bool  # If the game's bots were started elsewhere, 0 stands for it.


async def bot_log(arena: Arena, game: str, bot: str) -> str | None:
    """None if the bot printed nothing, or was run by its author, or by a command elsewhere."""
    path = log_path(arena.home, game, bot)
    if path and path.exists():
        return readable(path.read_bytes())
    history = await reading.history_of(arena, game)
    players, listed = setup_of(history).players, listed_names(history)
    if bot in listed and bot not in players:
        return await bot_log(arena, game, players[listed.index(bot)])
    if (bot := await player_called(arena, bot, players)) not in players:
        raise InputError(f"{bot[:50]!r} did not play in {game}; {' and '.join(players)} did")
    run = saved_run(arena.home, names.tournament_of(game))
    if not hand_in_of(history, bot) or (run and any(one.name == bot and one.command for one in run.entrants)):
        return None
    return (await hand_in_log(arena, bot, game)).decode() or None


async def may_be_dropped(arena: Arena, game: str) -> bool:
    """Say whether this home has dropped logs that are as new as a game's."""
    if not (until := logs_dropped_until(arena.home)):
        return False
    began: int = msgspec.json.decode((await reading.history_of(arena, game))[0].body)["at"]
    # A file's time comes from a coarser clock than an event's, or from another machine's.
    return began <= until + _SKEW_MS


async def prompts(arena: Arena, game: str, who: str) -> Prompts:
    """`who` is a seat's number or a player's name."""
    history = await reading.history_of(arena, game)
    seat, run = seat_in(history, who), saved_run(arena.home, names.tournament_of(game))
    seed = run.seed_for(setup_of(history).players[seat], game) if run else 0
    return Prompts(replay_prompts(history, seat, seed), run is not None)


def seat_in(history: Sequence[Entry], who: str) -> int:
    """Raises unless the game is over, since its prompts are wanted."""
    players, game = setup_of(history).players, history[0].stream
    seats = {name: seat for pair in (listed_names(history), players, "01") for seat, name in enumerate(pair)}
    if who not in seats:
        raise InputError(f"--seat is 0 or {players[0]}, or 1 or {players[1]}")
    if not is_over(history):
        raise CommandError(f"{game} is live, and its prompts hold secrets; ask again when it is over")
    return seats[who]
