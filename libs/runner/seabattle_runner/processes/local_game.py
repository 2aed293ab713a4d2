"""A program's side of one game, and a prompt in it that awaits an answer."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from seabattle_engine import Resign
from seabattle_protocol import limits
from seabattle_protocol.lines import LineError
from seabattle_protocol.messages import Limit, command_line, encode
from seabattle_sdk.brains import CRASHED
from seabattle_sdk.seat import Seat
from seabattle_sdk.tracebacks import LATE_HERE

from . import shown
from .bot_output import Message
from .logs import BotLog
from .prompts import Prompter

# For a process that takes a game up in the middle, and so must read its whole history.
TAKE_UP_SECONDS = 10
# The time taken is added to an answer, and the referee must still accept the line.
_ANSWER_BYTES = limits.LINE_BYTES - 50
_WHERE_SECONDS = 0.5  # Python answers a signal only once a call into C has returned.


class Death(NamedTuple):
    fate: str
    limit: Limit | None = None


class Answered(NamedTuple):
    turn: int
    time_ms: int
    seq: int  # Of the last event that came with it.
    free: float
    seconds: float


@dataclass(slots=True, eq=False)
class LocalGame:
    seat: Seat
    log: BotLog
    prompter: Prompter
    take_up_seconds: float = TAKE_UP_SECONDS
    is_over: bool = False
    hint: str | None = None  # Why it was late, if that can be told.
    was_asked_where: bool = False  # It was late, and is to print at which line.
    resignation: Resign | None = None  # One that came between its prompts.
    death: Death | None = None  # Of its process, between its prompts, if this game is to blame.
    answered: list[Answered] = field(default_factory=list)  # What a `Replay` would put to a new process.
    has_blanks: bool = False  # Its log has said that a number cannot be drawn.
    maps: tuple[int, int] = (0, 0)  # The latest turn that had a `show` line, and how many it had.

    def show(self, cells: object) -> None:
        """Take a `show` line's cells, or what is wrong with that line. Neither costs the bot its game."""
        log = self.log
        self.maps = log.turn, (count := self.maps[1] + 1 if self.maps[0] == log.turn else 1)
        if count > limits.MAPS_A_MOVE:
            if count == limits.MAPS_A_MOVE + 1:
                log.note(f"a move may show {limits.MAPS_A_MOVE} maps, so the rest are not drawn")
            return
        try:
            if isinstance(cells, LineError):
                raise cells
            packed, blanked = shown.pack(cells, self.seat.state.rules)
        except (LineError, shown.ShowError) as error:
            log.note(f"the map is not drawn: {error}")
            return
        log.keep_map(packed)
        if blanked and not self.has_blanks:
            self.has_blanks = True
            log.note(
                f"the map's number for {blanked} is NaN, infinite or too large. Such cells are left blank"
            )

    async def last_printed(self) -> str:
        """Give the end of its log for a message, once a late class has had a moment to say where it is."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_WHERE_SECONDS):
                while self.was_asked_where and LATE_HERE.encode() not in self.log.latest():
                    await asyncio.sleep(_WHERE_SECONDS / 50)
        return self.log.tail()


class OpenPrompt:
    __slots__ = (
        "answer",
        "end",
        "endings_before",
        "free",
        "game",
        "grace",
        "start",
        "time_ms",
        "turn",
        "written_at",
    )

    def __init__(self, game: LocalGame) -> None:
        self.game = game
        self.turn, self.time_ms = game.seat.turn, game.seat.time_ms
        self.answer: asyncio.Future[bytes | None] = asyncio.get_running_loop().create_future()
        self.start = self.end = 0  # Its place in the process's input.
        self.written_at = 0.0
        self.endings_before: Sequence[LocalGame] = ()  # The games whose `game_over` is just ahead of it.
        self.grace = 0.0  # The seconds that the process has to read it, while it loads or ends other games.
        self.free = 0.0  # The seconds of thinking that are not counted.

    @property
    def limit(self) -> float:
        return self.time_ms / 1000 + self.free

    def is_wanted(self) -> bool:
        seat = self.game.seat
        return seat.turn == self.turn and not self.answer.done() and seat.wants() is not None

    def line_of(self, command: Message) -> bytes | None:
        """Make the line for a command, or give None if it is too long."""
        for name in ("elapsed_ms", "limit"):  # Those are for a host to say.
            command.pop(name, None)
        command["game"], command["turn"] = self.game.seat.game, self.turn
        line = encode(command)
        return line if len(line) <= _ANSWER_BYTES else None

    def settle(self, line: bytes | None, seconds: float = 0) -> None:
        """Settle the prompt with an answer. None means that the bot is late."""
        if not self.answer.done():
            game = self.game
            game.seat.thinking_ms = int(max(0, seconds - self.free) * 1000)
            if line:
                game.answered.append(
                    Answered(self.turn, self.time_ms, game.prompter.told, self.free, seconds)
                )
            self.answer.set_result(line)

    def settle_as_crashed(self, death: Death) -> None:
        self.game.log.reach(self.turn)
        self.game.log.note(f"no answer to turn {self.turn}: the process {death.fate}")
        line = command_line(CRASHED, self.game.seat.game, self.turn)
        self.settle(b'%b,"limit":%b}' % (line[:-1], encode(death.limit)) if death.limit else line)

    def resign(self, resignation: Resign) -> None:
        self.settle(command_line(resignation, self.game.seat.game, self.turn))
