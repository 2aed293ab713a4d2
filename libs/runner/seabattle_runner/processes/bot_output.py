"""Reads a program's standard output: which lines are meant for us, and what its `hello` asks for."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

import msgspec

from seabattle_protocol import limits
from seabattle_protocol.lines import BOM, LineError, read_line
from seabattle_protocol.messages import ProgramHello, encode

from .shown import IS_SHOW, as_json

_COMMANDS_TYPE = rb'"type"\s*:\s*"(?:place_fleet|fire|fire_salvo|move_dutchman)"'
_COMMAND = rb"\{\s*(?:[^\n]{0,400}?,\s*)?" + _COMMANDS_TYPE
_MISSES = [
    (rb"\{[^\n]{0,400}'type':", "it printed a Python dict; print json.dumps(command) instead"),
    (
        rb"^[ \t]*[^\s{][^\n]{0,400}?" + _COMMAND,
        "its command came after other text on the same line; print a newline before the command, "
        "or send the other text to standard error",
    ),
    (
        _COMMAND + rb"[^\n]*\}[^\n}]*[^\s}][^\n}]*$",
        "its command had other text after it on the same line; end the command with a newline",
    ),
    (rb'^\{\s*\n(?s:.*)"type"', "its command was spread over several lines; print it on one, with no indent"),
    (_COMMAND, "it printed a command that is not valid JSON, is too long, or names another game or turn"),
    (rb'^\{[^\n]*"(?:cell|cells|units|by)"', 'its command had no "type"'),
]

Message: TypeAlias = dict[str, Any]
_object = msgspec.json.Decoder(Message)


class OutputReader:
    def __init__(self, on_message: Callable[[Message], bool], on_text: Callable[[bytes], None]) -> None:
        """A message is a line that is a JSON object with a type. One for which we get False is text too."""
        self._on_message = on_message
        self._on_text = on_text
        self._partial = b""
        self._is_overlong = False
        self._is_dropping = False  # The rest of an overlong `show` line.
        self._lacks_newline = False

    def feed(self, data: bytes) -> None:
        *lines, self._partial = (self._partial + data).split(b"\n")
        text: list[bytes] = []  # Gathered, since a flood of it must cost little.
        if self._is_dropping:
            self._partial = self._partial if lines else b""
            self._is_dropping, lines = not lines, lines[1:]
        for line in lines:
            message = None if self._is_overlong else _message_in(line)
            if message and text:
                self._on_text(b"".join(text))
                text.clear()
            if not (message and self._on_message(message)) and (line.strip() or not self._lacks_newline):
                text.append(line + b"\n")
            self._is_overlong = self._lacks_newline = False
        if text:
            self._on_text(b"".join(text))
        if len(self._partial) > limits.LINE_BYTES and not self._is_overlong and _is_show(self._partial):
            self._on_message(_broken_show(f"its line may have {limits.LINE_BYTES:,} bytes"))
            self._partial, self._is_dropping = b"", True
        elif len(self._partial) > limits.LINE_BYTES:
            self.flush()
            self._is_overlong = True
        elif self._partial.endswith(b"}") and not self._is_overlong:
            message = _message_in(self._partial, is_whole=False)
            if message and self._on_message(message):
                self._partial, self._lacks_newline = b"", True

    def flush(self) -> None:
        """Give up waiting for the end of a line."""
        if self._partial:
            self._on_text(self._partial)
            self._partial = b""


def _message_in(line: bytes, *, is_whole: bool = True) -> Message | None:
    line = line.removeprefix(BOM).strip()
    if not (line.startswith(b"{") and line.endswith(b"}")):
        return None
    try:
        message = read_line(line, _object)
    except LineError:
        return _mended_show(line) if is_whole and _is_show(line) else None
    return message if type(message.get("type")) is str else None


def _is_show(line: bytes) -> bool:
    return b'"show"' in line and IS_SHOW.match(line) is not None


def _mended_show(line: bytes) -> Message | None:
    """Read a `show` line that is not JSON. With a command after it, it is text, which gets its own hint."""
    if re.search(_COMMANDS_TYPE, line):
        return None
    try:
        return read_line(as_json(line), _object) | {"type": "show"}
    except LineError as error:
        return _broken_show(str(error))


def _broken_show(why: str) -> Message:
    return {"type": "show", "cells": LineError("malformed", why)}


def read_hello(message: Message) -> ProgramHello:
    """Read a program's `hello`, or raise `LineError`.

    As everywhere in the protocol, an unknown name is ignored.
    """
    games, omit = message.get("games_at_once"), message.get("omit")
    if games is not None and not (type(games) is int and 1 <= games <= limits.CAPACITY):
        raise _misfit("games_at_once", f"a whole number from 1 to {limits.CAPACITY:,}", games)
    if omit is not None and not (type(omit) is list and all(type(field) is str for field in omit)):
        raise _misfit("omit", 'a list, such as ["view","suggestion"]', omit)
    return ProgramHello(games or 1, tuple(omit or ()))


def _misfit(field: str, expected: str, given: object) -> LineError:
    return LineError("malformed", f"its {field} must be {expected}, not {encode(given).decode()[:40]}")


def near_miss(output: bytes, errors: bytes) -> str | None:
    """Give a hint for an answer that nearly was one, from the ends of standard output and standard error."""
    for pattern, hint in _MISSES:
        if re.search(pattern, output, re.MULTILINE):
            return hint
    if not output and re.search(b"^" + _COMMAND, errors, re.MULTILINE):
        return "its command went to standard error; print it on standard output"
    return None
