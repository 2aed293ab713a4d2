"""The lines that travel between bots, the referee and the director. Moves are the engine's commands."""

from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Raw, Struct

from seabattle_engine import Command, Event, Fault, Game, GameStarted, Resign, Want, decide, reject

PROTOCOL = 1
# Of how a game's bots are seeded. `game_started` names it, unless it is 1.
EDITION = 2
# A line that moves no game is a waste of 1, and so is each KiB. A message of such lines adds 10.
_IDLE_MESSAGE = 10
_ALLOWED = 10_000
_ALLOWED_PER_GAME = 50
FORGIVEN_PER_SECOND = 500
FORGIVEN_PER_MOVE = 30
WASTEFUL = "you sent too much that moved no game"

# What a bot in a sandbox may pass, and so lose a game as `crashed`.
Limit: TypeAlias = Literal["memory", "processes", "scratch"]

encode = msgspec.json.Encoder().encode
# An event inside a prompt. Stored ones are read through `codec.py`.
read_event = msgspec.json.Decoder[Event](Event).decode


class _Line(Struct, tag_field="type", omit_defaults=True, gc=False):
    pass


class Welcome(_Line, tag="welcome"):
    bot: str
    protocol: int


class Prompt(_Line, tag="prompt"):
    game: str
    turn: int
    seat: Literal[0, 1]
    want: Want
    time_ms: int
    events: list[Raw]


class GameOver(_Line, tag="game_over"):
    game: str
    seat: Literal[0, 1]
    events: list[Raw]
    receipt: dict[str, Any]
    revealed: list[Raw] | None = None  # The rival's events that have secrets, with them.


class Update(_Line, tag="update"):
    """For a guest alone, who should see what happens without waiting for a turn."""

    game: str
    seat: Literal[0, 1]
    events: list[Raw]


class Error(_Line, tag="error"):
    code: str
    message: str
    game: str | None = None
    turn: int | None = None


ToBot: TypeAlias = Welcome | Prompt | GameOver | Update | Error


class Hello(_Line, tag="hello", omit_defaults=False):
    capacity: int = 1
    version: str | None = None
    challenges: bool = False  # Whether people may choose it as their rival.


class ProgramHello(_Line, tag="hello"):
    """What a program may say first on its standard output."""

    games_at_once: int = 1
    omit: tuple[str, ...] = ()  # The fields of a prompt that it does not need.


class Log(_Line, tag="log"):
    """Text for one game's log, from a program that plays several at once."""

    game: str
    text: str


class Show(_Line, tag="show"):
    """A program's number for each cell, as rows, for the debugger to draw under the move."""

    cells: list[list[float | Literal["NaN"] | None]]
    game: str | None = None


class Sync(_Line, tag="sync"):
    game: str


class Header(Struct, gc=False):
    """What the referee must know of a line to tell whose fault the rest is."""

    type: str
    game: Any = None
    turn: Any = None
    # These two are believed from a host alone.
    elapsed_ms: Any = None
    limit: Any = None


class OutOfTime(_Line, tag="out_of_time"):
    """A host's report that its bot is late. From any other account it is just a wrong command."""

    game: str
    turn: int


class CreateGame(_Line, tag="create_game"):
    game: str
    setup: GameStarted
    accounts: tuple[str, str]
    versions: tuple[str | None, str | None] = (None, None)
    rated_as: tuple[str, str] | None = None
    rated: bool = True


class AbortGame(_Line, tag="abort_game"):
    game: str


class TimeOut(_Line, tag="time_out"):
    game: str
    turns: tuple[int, int]
    token: str


class Marker(_Line, tag="marker"):
    """Sent by a referee to itself, to learn that the queue flows and that all before it has arrived."""

    token: str
    number: int = 0


# Only the services' own account may send these.
ServiceCommand: TypeAlias = CreateGame | AbortGame | TimeOut | Marker


class Connected(_Line, tag="connected"):
    """A gateway tells the lobby that the account now plays through it."""

    account: str
    number: int  # It names the connection, and is when that began, in Unix microseconds.


class Disconnected(_Line, tag="disconnected"):
    account: str
    number: int


class Replaced(_Line, tag="replaced"):
    """The lobby tells a gateway that the account has a newer connection elsewhere."""

    account: str
    number: int


REPLACED = Error(
    "replaced", "this account has connected again from elsewhere, and the newest connection plays"
)


def command_line(command: Command, game: str, turn: int) -> bytes:
    return b'%b,"game":%b,"turn":%d}' % (encode(command)[:-1], encode(game), turn)


_command = msgspec.json.Decoder[Command](Command).decode


def read_command(line: bytes, want: Want | None) -> Command:
    """`line` is a JSON object with a type. One that is no command raises its `Fault`."""
    try:
        return _command(line)
    except ValueError as error:
        kind = msgspec.json.decode(line, type=Header).type
        if kind == "resign":
            return Resign()  # With a cause that is not text.
        if kind != want:
            raise Fault("wrong_command", f"the prompt asks for {want}, not {kind[:40]!r}") from None
        raise Fault("malformed", str(error).replace("`$.", "`")[:200]) from None


def events_for(game: Game, seat: int, line: bytes) -> list[Event]:
    """What follows if a seat that is awaited answers with this line."""
    try:
        return decide(game, seat, read_command(line, game.wants(seat)))
    except Fault as fault:
        return reject(game, seat, fault)


def waste_of(body: bytes, lines: int, useful: int = 0) -> int:
    """How much a message counts towards a flood."""
    return max(0, lines - useful) + len(body) // 1024 + (0 if useful else _IDLE_MESSAGE)


def allowed_with(open_games: int) -> int:
    return _ALLOWED + open_games * _ALLOWED_PER_GAME


def flooding(why: str = WASTEFUL) -> Error:
    return Error("flooding", f"{why}, and are cut off; ask the organiser")
