"""From a bot's line to the engine's command."""

import msgspec

from seabattle_engine import Command, Event, Fault, Game, Resign, Want, decide, reject

from .messages import Header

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
