"""`game` and the lists: finding a game, and seeing why it was lost."""

import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, get_args

from seabattle_engine import (
    CommandRejected,
    DutchmanMoved,
    Event,
    FleetPlaced,
    GameFinished,
    GameStarted,
    Reason,
    SalvoFired,
    ShotFired,
    board_rows,
    cell_name,
)
from seabattle_engine.ruleset_parser import suggest
from seabattle_errors import CommandError, InputError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, read_event
from seabattle_query import boards, lists
from seabattle_query.habits import ruleset_key
from seabattle_query.projector import Projector
from seabattle_query.ratings import Ratings
from seabattle_runner.stdio_prompts import replay_prompts
from seabattle_store import log
from seabattle_store.database import Database

from .drawing import board_lines, print_boards
from .files import read_rules
from .output import moment, plain, print_json, print_table
from .results import interval
from .runs import log_path, saved_run
from .wiring import Arena, open_arena

_RECENT = 6


@asynccontextmanager
async def _projections() -> AsyncIterator[Database]:
    """Brought up to date here, since no query service need be running."""
    async with open_arena() as arena:
        await Projector(arena.database).catch_up()
        yield arena.database


async def list_games(limit: int, *, as_json: bool, **wanted: Any) -> None:
    if (reason := wanted["reason"]) and reason not in get_args(Reason):
        raise InputError(f"unknown reason {reason[:40]!r}; {suggest(reason, get_args(Reason))}")
    for key in ("tournament", "bot", "loser"):
        wanted[key] = wanted[key] and wanted[key].lower().lstrip("@")
        if wanted[key] and not names.STREAM_ID.fullmatch(wanted[key]):
            raise InputError(f"--{key} {wanted[key][:50]!r} is not a name or an id")
    if wanted["after"] and not re.fullmatch(lists.CURSOR, wanted["after"]):
        raise InputError("--after takes the text that the last page ended with")
    wanted["rules"] = wanted["rules"] and ruleset_key(read_rules(wanted["rules"]))
    async with _projections() as database:
        page = await database.read(lambda connection: lists.list_games(connection, limit, **wanted))
    if as_json:
        print_json(page)
        return
    if not page.games:
        given = ", ".join(f"--{key} {plain(value)}" for key, value in wanted.items() if value)
        print(f"No game fits {given}." if given else "No game has been played here yet.")
        return
    rows = (
        [
            game.id,
            moment(game.started_at),
            game.rules,
            " - ".join(game.players),
            None if game.winner is None else game.players[game.winner],
            game.reason or "live",
            game.moves,
        ]
        for game in page.games
    )
    print_table(["game", "started", "rules", "players", "winner", "reason", ">moves"], rows)
    if page.next:
        print(f"These are the newest {limit:,}. For the next: --after {page.next}")


async def list_tournaments(limit: int, *, as_json: bool) -> None:
    async with _projections() as database:
        page = await database.read(lists.list_tournaments, limit)
    if as_json:
        print_json(page)
        return
    rows = (
        [
            row.id,
            moment(row.started_at),
            row.status,
            row.format,
            row.bots,
            f"{row.games}/{row.planned}",
            row.leader,
            row.title,
        ]
        for row in page.tournaments
    )
    print_table(["tournament", "started", "status", "format", ">bots", ">games", "leader", "title"], rows)


async def show_ratings(rules: str | None, *, as_json: bool) -> None:
    only = [ruleset_key(read_rules(rules))] if rules else None
    async with _projections() as database:
        ladders = await Ratings(database).rating_lists(only)
    if as_json:
        print_json({"ladders": ladders})
        return
    rows = (
        [ladder.rules, rung.bot, rung.games, f"{rung.elo:+z.0f}", interval(rung)]
        for ladder in ladders
        for rung in ladder.ratings
    )
    print_table(["rules", "bot", ">games", ">Elo", "95% interval"], rows)


async def history_of(arena: Arena, game: str) -> list[Entry]:
    found = await arena.database.read(log.histories, [game]) if names.STREAM_ID.fullmatch(game) else {}
    if game not in found:
        raise InputError(f"there is no game {game[:100]!r}; see `seabattle game list`")
    return found[game]


def describe_event(event: Event, players: tuple[str, str]) -> str:
    match event:
        case GameStarted():
            return f"the game starts, and {players[event.first]} will fire first"
        case GameFinished():
            return f"{'nobody' if event.winner is None else players[event.winner]} wins: {event.reason}"
        case FleetPlaced():
            action = "places a fleet"
        case ShotFired():
            action = f"fires at {cell_name(event.cell)} {[*event.cell]}: {event.result}"
        case SalvoFired():
            action = f"fires at {' '.join(map(cell_name, event.cells))}: {event.hits} hit"
        case DutchmanMoved():
            action = f"shifts its ship by {[*event.secret.by]}" if event.secret else "may have moved its ship"
        case CommandRejected():
            action = "has a command rejected" + (
                f", {event.secret.code}: {event.secret.message}" if event.secret else ""
            )
    return plain(f"{players[event.seat]} {action}")


async def show_game(game: str, seq: int | None, *, as_json: bool) -> None:
    async with open_arena() as arena:
        history = await history_of(arena, game)
    seen = boards.events_of(history, None)
    if seq and seq > len(seen):
        raise InputError(f"there is no seq {seq}: {game} has {len(seen)} events")
    if as_json:
        print_json(boards.game_view(history, None, seq))
        return
    state, events = boards.state_after(seen[:seq]), [read_event(line) for line in seen[:seq]]
    rules, players = state.rules, state.setup.players
    live = "" if boards.is_over(history) else ", live and so fogged"
    print(f"{game}: {plain(rules.name)}, seq {len(events)} of {len(seen)}{live}\n")
    captions = [f"{name}'s waters (seat {seat})" for seat, name in enumerate(players)]
    print_boards(
        *(board_lines(rules, board_rows(rules, b), c) for b, c in zip(state.boards, captions, strict=True))
    )
    print(
        "\nS deck, x hit, # sunk, o miss"
        + (", ? fired at in a salvo\n" if live and rules.shots > 1 else "\n")
    )
    for number, event in enumerate(events, 1):
        if number > len(events) - _RECENT or isinstance(event, CommandRejected):
            print(f"{number:>5}  {describe_event(event, players)}")


async def show_log(game: str, bot: str) -> None:
    async with open_arena() as arena:
        path = log_path(arena.settings.folder, game, bot)
        if not (path and path.exists()):
            players = boards.state_after([(await history_of(arena, game))[0].body]).setup.players
            if bot not in players:
                raise InputError(f"{bot[:50]!r} did not play in {game}; {' and '.join(players)} did")
            print(f"{bot} printed nothing in {game}, or was not run from this machine.", file=sys.stderr)
            return
    text = path.read_bytes().decode(errors="backslashreplace").replace("\r\n", "\n")
    print(
        "\n".join(plain(line.expandtabs()) for line in text.split("\n")) if sys.stdout.isatty() else text,
        end="",
    )


async def show_prompts(game: str, who: str) -> None:
    async with open_arena() as arena:
        history, run = (
            await history_of(arena, game),
            saved_run(arena.settings.folder, names.tournament_of(game)),
        )
    players = boards.state_after([history[0].body]).setup.players
    if who not in ("0", "1", *players):
        raise InputError(f"--seat is 0 or {players[0]}, or 1 or {players[1]}")
    if not boards.is_over(history):
        raise CommandError(f"{game} is live, and its prompts hold secrets; ask again when it is over")
    seat = int(who) if who in ("0", "1") else players.index(who)
    if run is None:
        print(
            "This game's bots were not started here, so its seed is unknown and 0 is used.", file=sys.stderr
        )
    for line in replay_prompts(history, seat, run.seed_for(players[seat], game) if run else 0):
        sys.stdout.buffer.write(line + b"\n")
