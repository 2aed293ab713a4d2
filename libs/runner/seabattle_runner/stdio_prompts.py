"""The lines that a bot on standard input gets: the referee's, with all that one without memory needs."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from seabattle_engine import random_command
from seabattle_protocol.entries import Entry
from seabattle_protocol.game_stream import GameStream
from seabattle_protocol.messages import GameOver, Prompt, encode
from seabattle_sdk.seat import Seat


def _events(seat: Seat, told: int) -> list[Raw]:
    return [Raw(line) for line in (seat.lines or [])[told:]]


def prompt_line(seat: Seat, told: int, seed: int) -> bytes:
    """`told` is how many of the game's events this process has had."""
    view, want = seat.view(), seat.state.wants(seat.number)
    seen: dict[str, Any] = {
        "enemy": view.enemy,
        "own": view.own,
        "sunk": view.sunk,
        "salvos": [salvo._asdict() for salvo in view.salvos],
    }
    if want == "move_dutchman":
        seen |= {"outline": view.outline, "shifts": view.shifts}
    prompt = {
        "type": "prompt",
        "game": seat.game,
        "turn": seat.turn,
        "seat": seat.number,
        "want": want,
        "time_ms": seat.time_ms,
        "events": _events(seat, told),
        "rules": view.rules,
        "view": seen,
        "suggestion": random_command(seat.state, seat.number, Random(seed << 16 | seat.turn)),
        "seed": seed,
    }
    return encode(prompt)


def game_over_line(seat: Seat, told: int, ending: GameOver) -> bytes:
    return encode(replace(ending, events=_events(seat, told)))


def replay_prompts(history: Sequence[Entry], number: int, seed: int) -> Iterator[bytes]:
    """A finished game's input for one seat, made again from the log."""
    stream, seat = GameStream.opening(history), Seat(history[0].stream, number, keeps_lines=True)
    for prompted, line in stream.replay(history):
        if prompted == number:
            prompt, told = msgspec.json.decode(line, type=Prompt), seat.seq
            seat.take(prompt.events)
            seat.turn, seat.time_ms = prompt.turn, prompt.time_ms
            yield prompt_line(seat, told, seed)
    ending, told = msgspec.json.decode(stream.game_over(number), type=GameOver), seat.seq
    seat.take(ending.events)
    yield game_over_line(seat, told, ending)
