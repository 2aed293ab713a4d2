"""A bot's moves in one game, each with its time, and with what the bot printed and showed for it."""

import asyncio
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, Literal, TypeAlias

import msgspec
from sqlalchemy import Connection

from seabattle_accounts import registry
from seabattle_arena.arena import LocalArena
from seabattle_arena.ids import BotName, GameId
from seabattle_arena.use_cases import use_case
from seabattle_engine import Ruleset
from seabattle_errors import NotFoundError
from seabattle_protocol import names
from seabattle_protocol.entries import Entry, is_over, read_stamp
from seabattle_protocol.game_stream import GameStream
from seabattle_readmodel.boards import events_of, hand_in_of, setup_of
from seabattle_readmodel.histories import find_game
from seabattle_runner.processes import shown
from seabattle_runner.processes.excerpts import last_failure
from seabattle_runner.processes.logs import AFTER_GAME, BEFORE_GAME
from seabattle_runner.processes.move_log import Output, by_turn
from seabattle_store import bot_logs, draft_runs, drafts, jobs, log, versions

from .hand_ins import readable

Stage: TypeAlias = Literal["start", "move", "unanswered", "end", "whole"]


@dataclass
class BotStep:
    """What a bot did for one prompt, which led to the event `seq`, and the time that it was charged.

    The `stage` is `start` before its first prompt, `unanswered` for a prompt that the game's end overtook,
    and `end` from its `game_over` on. A log of an earlier release is one step, `whole`. `cells` are the rows
    that it showed. The two flags say that the log's bounds have left something out.
    """

    stage: Stage
    seq: int
    ms: int | None = None
    text: str = ""
    cells: list[list[float | None]] | None = None
    text_is_cut: bool = False
    cells_are_cut: bool = False


@dataclass
class BotMoves:
    """`version` is the hash of the hand-in or draft that played, if one did, and `files` are its paths.

    While the game is live there are no `steps`, and its owner alone has her events' `secrets`, by seq.
    `may_be_dropped` says that the game has no log, and is older than the logs that the account has room for.
    `last_error` is the log's end, with its last error if it has one.
    """

    seat: int
    version: str | None
    files: list[str]
    secrets: dict[int, dict[str, Any]] = field(default_factory=dict)
    steps: list[BotStep] = field(default_factory=list)
    may_be_dropped: bool = False
    last_error: str = ""


class _Owned(msgspec.Struct):
    seat: int | None = None
    secret: dict[str, Any] | None = None


_read_owned = msgspec.json.Decoder(_Owned).decode


@use_case("GET /api/bots/{name}/moves/{game}")
async def bot_moves(arena: LocalArena, name: BotName, game: GameId) -> BotMoves:
    """Its moves in a game, each with its time, and with what its hand-in printed and showed for it."""
    await arena.database.read(registry.find, name)
    history = await find_game(arena.database, game)
    if name not in (players := setup_of(history).players):
        raise NotFoundError(f"{name} did not play in {game}; {' and '.join(players)} did").coded(
            "did_not_play", name=name
        )
    version = hand_in_of(history, name)
    files = await arena.database.read(_paths_of, name, version) if version else []
    moves = BotMoves(players.index(name), version, files)
    if not is_over(history):
        is_owner = arena.caller and name in (arena.caller.account, arena.caller.person)
        if is_owner and await arena.database.read(_is_hers, name, game, moves.seat):
            owned = {one.seq: _read_owned(one.body) for one in events_of(history, moves.seat)}
            moves.secrets = {seq: one.secret for seq, one in owned.items() if one.secret}
        return moves
    stored = await arena.database.read(bot_logs.find, name, game)
    if version and not stored:
        ended_at = read_stamp(history[-2].body).at
        moves.may_be_dropped = await arena.database.read(bot_logs.may_be_dropped, name, ended_at)
    moves.steps = await asyncio.to_thread(steps_of, history, moves.seat, *(stored or (b"", None)))
    if stored:
        moves.last_error = await asyncio.to_thread(last_failure, readable(stored.data))
    return moves


def _is_hers(connection: Connection, name: str, game: str, seat: int) -> bool:
    """Say whether a seat is that account's, since a bot that a command runs may have any name."""
    stream, tournament = log.find(connection, [game])[game], names.tournament_of(game)
    if (stream.account0, stream.account1)[seat] == name:
        return True
    owner, version = jobs.hand_in_of(connection, tournament, name)
    return owner == name and bool(version)


def _paths_of(connection: Connection, name: str, version: str) -> list[str]:
    """Give a version's paths. Of earlier drafts no files are kept, so the present one stands for them."""
    data = versions.archive_of(connection, name, version) or draft_runs.archive_of(connection, name, version)
    if data is None:
        return [one.path for one in drafts.listed(connection, name)]
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return archive.namelist()


def steps_of(history: Sequence[Entry], seat: int, text: bytes, index: bytes | None) -> list[BotStep]:
    """Divide a finished game's log among a seat's moves."""
    rules, last = setup_of(history).rules, history[-2].seq
    parts = by_turn(text, index) or {}
    steps = [
        _filled(step, parts.get(turn, Output()), rules)
        for turn, step in (
            (BEFORE_GAME, BotStep("start", 1)),
            *_prompted(history, seat),
            (AFTER_GAME, BotStep("end", last)),
        )
        if step.stage in ("move", "unanswered") or turn in parts
    ]
    return [*steps, BotStep("whole", last, text=readable(text))] if text and not parts else steps


def _prompted(history: Sequence[Entry], seat: int) -> Iterator[tuple[int, BotStep]]:
    """Give the turn of each prompt that a seat had, and what came of it."""
    stream, ending = GameStream.opening(history), history[-2]
    turns = [stream.turns[seat] for prompted, _ in stream.replay(history) if prompted == seat]
    answers = [one for one in history[:-1] if _read_owned(one.body).seat == seat]
    for turn, answer in zip(turns, answers, strict=False):
        yield turn, BotStep("move", answer.seq, read_stamp(answer.body).elapsed_ms)
    for turn in turns[len(answers) :]:
        yield turn, BotStep("unanswered", ending.seq)


def _filled(step: BotStep, output: Output, rules: Ruleset) -> BotStep:
    step.text, step.text_is_cut = readable(output.text), output.text_is_cut
    step.cells, step.cells_are_cut = (
        shown.unpack(output.map, rules) if output.map else None,
        output.map == b"",
    )
    return step
