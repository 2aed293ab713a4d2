"""Messages are lines of JSON: how to split them, read them safely, and pack them."""

import re
from collections.abc import Iterator, Sequence
from typing import TypeVar

import msgspec

from seabattle_errors import InputError

from . import limits

T = TypeVar("T")

BOM = b"\xef\xbb\xbf"
_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+(?:"|\Z)', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_any_json = msgspec.json.Decoder(msgspec.Raw).decode


class LineError(InputError):
    """A line cannot be read. `code` is the protocol's word for why."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code: str = code


def split_lines(body: bytes) -> list[bytes]:
    """The lines that are not blank. A body that is one pretty-printed object counts as one line."""
    body = body.removeprefix(BOM)
    lines = [line for line in body.split(b"\n") if line and not line.isspace()]
    if len(lines) > 1 and not _is_json(lines[0]) and _is_json(body):
        return [body]
    return lines


def _is_json(text: bytes) -> bool:
    try:
        _any_json(text)
    except (ValueError, RecursionError):
        return False
    return True


def read_line(line: bytes, decoder: msgspec.json.Decoder[T], longest: int = limits.LINE_BYTES) -> T:
    if len(line) > longest:
        raise LineError("too_large", f"a line may have {longest:,} bytes, and this one has {len(line):,}")
    if line.count(b"[") + line.count(b"{") > limits.DEPTH and _too_deep(line):
        raise LineError("too_large", f"JSON may be nested {limits.DEPTH} deep, and this line goes deeper")
    try:
        return decoder.decode(line)
    except UnicodeDecodeError:
        raise LineError("malformed", "the line is not UTF-8") from None
    except ValueError as error:
        raise LineError("malformed", str(error).replace("`$.", "`")[:200]) from None


def _too_deep(line: bytes) -> bool:
    depth = 0
    for bracket in _STRING.sub(b"", line).translate(None, _NOT_BRACKETS):
        depth += 1 if bracket in b"[{" else -1
        if depth > limits.DEPTH:
            return True
    return False


def pack(lines: Sequence[bytes]) -> Iterator[bytes]:
    """As few message bodies as the limit on their size allows."""
    if 0 < sum(map(len, lines)) + len(lines) <= limits.MESSAGE_BYTES:
        yield b"\n".join(lines)
        return
    body: list[bytes] = []
    size = 0
    for line in lines:
        size += len(line) + 1
        if size > limits.MESSAGE_BYTES and body:
            yield b"\n".join(body)
            body, size = [], len(line) + 1
        body.append(line)
    if body:
        yield b"\n".join(body)
