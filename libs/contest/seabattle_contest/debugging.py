"""What helps an author to see why her bot lost: what it printed, and what it was told."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_competition.events import TournamentStarted
from seabattle_errors import CommandError, ForbiddenError, InputError, LoginError, NotFoundError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, is_over
from seabattle_protocol.tournament_stream import TOURNAMENT_EVENTS
from seabattle_readmodel.boards import hand_in_of, listed_names, setup_of
from seabattle_runner.processes.prompts import replay_prompts
from seabattle_tournaments.saved_runs import log_path, saved_run
from seabattle_tournaments.trimming import logs_dropped_until

from .finding import player_called
from .hand_ins import hand_in_log, hand_in_seed, readable
from .moves import BotMoves, bot_moves

_SKEW_MS = 60_000


class Prompts(NamedTuple):
    lines: Iterator[bytes]
    seed_is_known: bool  # If not, 0 stands for it.


async def bot_log(arena: Arena, game: str, bot: str) -> str | None:
    """None if the bot printed nothing, or was run by its author, or by a command elsewhere."""
    path = log_path(arena.home, game, bot)
    if path and path.exists():
        return readable(path.read_bytes())
    history = await reading.history_of(arena, game)
    if (player := await _player_in(arena, history, bot)) != bot:
        return await bot_log(arena, game, player)
    run = saved_run(arena.home, names.tournament_of(game))
    if not hand_in_of(history, bot) or (run and any(one.name == bot and one.command for one in run.entrants)):
        return None
    return (await hand_in_log(arena, bot, game)).decode() or None


async def moves_of(arena: Arena, game: str, bot: str) -> tuple[Sequence[Entry], BotMoves]:
    """Give a finished game's history, and a hand-in's moves in it."""
    history = await reading.history_of(arena, game)
    if not hand_in_of(history, player := await _player_in(arena, history, bot)):
        raise InputError(f"{player} was no hand-in in {game}, so its log is not divided; leave out --moves")
    if not is_over(history):
        raise CommandError(f"{game} is live; ask again when it is over")
    return history, await bot_moves(arena, player, game)


async def _player_in(arena: Arena, history: Sequence[Entry], bot: str) -> str:
    players, listed = setup_of(history).players, listed_names(history)
    if bot in listed and bot not in players:
        return players[listed.index(bot)]
    if (bot := await player_called(arena, bot, players)) not in players:
        raise InputError(f"{bot[:50]!r} did not play in {history[0].stream}; {' and '.join(players)} did")
    return bot


async def may_be_dropped(arena: Arena, game: str) -> bool:
    """Say whether this home has dropped logs that are as new as a game's."""
    if not (until := logs_dropped_until(arena.home)):
        return False
    began: int = msgspec.json.decode((await reading.history_of(arena, game))[0].body)["at"]
    # A file's time comes from a coarser clock than an event's, or from another machine's.
    return began <= until + _SKEW_MS


async def prompts(arena: Arena, game: str, who: str) -> Prompts:
    """`who` is a seat's number, a player's name, or its author's login."""
    history = await reading.history_of(arena, game)
    players = setup_of(history).players
    if who not in (*listed_names(history), "0", "1"):
        who = await player_called(arena, who, players)
    seat = seat_in(history, who)
    seed = await seed_of(arena, history, players[seat])
    return Prompts(replay_prompts(history, seat, seed or 0), seed is not None)


async def seed_of(arena: Arena, history: Sequence[Entry], player: str) -> int | None:
    """Give a player's seed, if its run was started here, or if it is a hand-in of whoever asks."""
    game = history[0].stream
    if run := saved_run(arena.home, names.tournament_of(game)):
        return run.seed_for(player, game)
    if not hand_in_of(history, player):
        return None
    try:
        return await hand_in_seed(arena, await owner_of(arena, game, player), game, player)
    except (LoginError, ForbiddenError, NotFoundError, InputError):
        return None


async def owner_of(arena: Arena, game: str, player: str) -> str:
    """Give the account whose version played under a name, which differs for one such as `ada-v2`."""
    entries = await reading.pages_of(arena)(names.tournament_of(game), 0)
    players = TOURNAMENT_EVENTS.expect(entries[0], TournamentStarted).players if entries else ()
    return next((one.owner for one in players if one.name == player and one.owner), player)


def seat_in(history: Sequence[Entry], who: str) -> int:
    """Raises unless the game is over, since its prompts are wanted."""
    players, game = setup_of(history).players, history[0].stream
    seats = {name: seat for pair in (listed_names(history), players, "01") for seat, name in enumerate(pair)}
    if who not in seats:
        raise InputError(f"--seat is 0 or {players[0]}, or 1 or {players[1]}")
    if not is_over(history):
        raise CommandError(f"{game} is live, and its prompts hold secrets; ask again when it is over")
    return seats[who]
