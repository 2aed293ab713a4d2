"""The part of a log that tells an author what went wrong: the error's own words, and her own lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

_LAST_LINES = 8
_LINE_CHARACTERS = 400
_MOST_CHARACTERS = 8000
_MOST_FRAMES = 8  # Of one stack.
_MOST_STACKS = 4  # Of one chain of errors.
_MESSAGE_LINES = 4
_REACH = 200  # The lines that an error's message may have.
_GAP = "..."

_PYTHONS_FRAME = re.compile(r'[ |]*File ".*", line \d')
_PYTHONS_SOURCE = re.compile(r"( +\|)?(    |\s+\[Previous line repeated)")
_FRAME = re.compile(r"\s+(at \S.*(\)|:\d+)( \{)?$|\.\.\. \d+ (more|lines matching))")
_NODES_OWN = re.compile(r"\s+at (.*[( ])?node:")
_LIBRARY = re.compile(
    r'[ |]*File "(<frozen |.*/(site-packages|dist-packages|lib/python[\d.]+|seabattle_sdk)/)'
    rf"|{_NODES_OWN.pattern}|\s+(at .*(/node_modules/|\(<anonymous>\))|at (java|jdk)\.[\w.]+/|\.\.\. )"
)
# With Python's heading, a message of ours would look as if we had crashed.
_NOISE = re.compile(r"[ +|]*(Exception Group )?Traceback \(|Node\.js v\d|note: run with `RUST_BACKTRACE|\s*$")
_CHAIN = re.compile(r"Caused by: |\[cause\]: |During handling of the above|The above exception was|-- \d+ --")
_MESSAGE = re.compile(r"(Exception|Error)\b|^terminate called|Assertion")
# Node.js shows the line that threw under its place, and Rust the panic's message.
_HEADING = re.compile(r"(?!node:)[^\s:][^:]*\.[cm]?js:\d+$|thread '.*panicked at ")

_IN_A_SANDBOX = re.compile(rb"""(?<![^\s"'(])(file:///bot/|/bot/|\./)(?:\./)*([^\n:"']*)(:?)""")
_SOURCE = re.compile(rb"\.(py|[cm]?js|json|[ch](c|h|pp|xx)?|java|rs)\Z")

_BUILD_CHARACTERS = 24_000
_BUILD_ERROR = re.compile(r"(^|: )(fatal )?error(\[\w+\])?: |undefined reference|multiple definition")
_LEAD_LINES = 12


def with_own_paths(text: bytes) -> bytes:
    """Name source files as their author does, and not by where a sandbox has them."""

    def shorten(found: re.Match[bytes]) -> bytes:
        folder, path, colon = found.groups()
        if not _SOURCE.search(path) or (folder == b"./" and not colon):
            return found[0]
        return (unquote_to_bytes(path) if folder.startswith(b"file:") else path) + colon

    return _IN_A_SANDBOX.sub(shorten, text) if b"/bot/" in text or b"./" in text else text


class _Piece(NamedTuple):
    """A frame of a stack, which in Python has its source under it, or any other line."""

    lines: list[str]
    is_frame: bool


def last_failure(log: str) -> str:
    """Give a log's last lines, and all that matters of the last error in it, however long that is."""
    lines, stacks = list[str](), list[range]()
    for is_stack, pieces in groupby(_pieces(log), lambda piece: piece.is_frame):
        start, found = len(lines), [piece.lines for piece in pieces]
        lines += (line for piece in (_telling(found) if is_stack else found) for line in piece)
        stacks += [range(start, len(lines))] if is_stack else []
    kept = set(range(len(lines))[-_LAST_LINES:])
    chain = _last_chain(lines, stacks)
    for stack in chain[:1] + chain[1:][1 - _MOST_STACKS :]:
        kept.update(stack, _message_of(stack, lines))
    end = chain[0].start if chain else len(lines)
    if (heading := _last(_HEADING, lines, end)) is not None:
        kept.update(range(heading, heading + _MESSAGE_LINES))
    said = "\n".join(line for line in _with_gaps(lines, kept) if not _NODES_OWN.match(line))
    half = _MOST_CHARACTERS // 2
    return said if len(said) <= _MOST_CHARACTERS else f"{said[:half]}\n{_GAP}\n{said[-half:]}"


def _pieces(log: str) -> list[_Piece]:
    pieces, in_python = list[_Piece](), False
    for line in map(_clipped, log.splitlines()):
        if _NOISE.match(line):
            in_python = False
        elif in_python and _PYTHONS_SOURCE.match(line) and not _PYTHONS_FRAME.match(line):
            pieces[-1].lines.extend([line][: _MESSAGE_LINES - len(pieces[-1].lines)])
        else:
            in_python = bool(_PYTHONS_FRAME.match(line))
            pieces.append(_Piece([line], in_python or bool(_FRAME.match(line))))
    return pieces


def _clipped(line: str) -> str:
    return line if len(line) <= _LINE_CHARACTERS else f"{line[:_LINE_CHARACTERS]} {_GAP}"


def _telling(frames: list[list[str]]) -> list[list[str]]:
    """Choose a stack's frames: the author's own if it has any, each once, and from both of its ends."""
    is_python = _PYTHONS_FRAME.match(frames[0][0])
    inner_first = frames[::-1] if is_python else frames
    own: dict[str, list[str]] = {}
    for frame in inner_first:
        if not _LIBRARY.match(frame[0]):
            own.setdefault(frame[0], frame)
    chosen = list(own.values()) or inner_first[:1]
    if len(chosen) > _MOST_FRAMES:
        chosen[_MOST_FRAMES // 2 : -_MOST_FRAMES // 2] = [[f"    {_GAP}"]]
    return chosen[::-1] if is_python else chosen


def _last_chain(lines: list[str], stacks: list[range]) -> list[range]:
    """Give the last stack, after those of the errors that it is chained to."""
    chain = stacks[-1:]
    for stack in reversed(stacks[:-1]):
        if not any(map(_CHAIN.search, lines[stack.stop : chain[-1].start])):
            break
        chain.append(stack)
    return chain[::-1]


def _message_of(stack: range, lines: list[str]) -> list[int]:
    """Find an error's words. Python has them after the stack, and the others before it."""
    if _PYTHONS_FRAME.match(lines[stack.start]):
        return [stack.start - 1, *range(stack.stop, stack.stop + _MESSAGE_LINES)]
    start = _last(_MESSAGE, lines, stack.start)
    return [stack.start - 1, *(() if start is None else range(start, start + _MESSAGE_LINES))]


def _last(pattern: re.Pattern[str], lines: Sequence[str], end: int) -> int | None:
    return next((at for at in reversed(range(end)[-_REACH:]) if pattern.search(lines[at])), None)


def _with_gaps(lines: Sequence[str], kept: Iterable[int]) -> Iterator[str]:
    before = None
    for at in sorted(at for at in set(kept) if 0 <= at < len(lines)):
        if before is not None and at > before + 1:
            yield _GAP if at > before + 2 else lines[at - 1]
        yield lines[before := at]


def first_errors(log: str) -> str:
    """Shorten a build's long log to its first errors and its end. Warnings may fill pages before them."""
    if len(log) <= _BUILD_CHARACTERS:
        return log
    lines = [_clipped(line) for line in log.splitlines()]
    first = next((at for at, line in enumerate(lines) if _BUILD_ERROR.search(line)), 0)
    kept = {0, *range(len(lines))[-_LAST_LINES:]}
    # An error in a template is in the library's file, and only this line says where she used it.
    kept.update([at for at in range(first) if lines[at].endswith("required from here")][-1:])
    room = _BUILD_CHARACTERS
    for at in range(max(0, first - _LEAD_LINES), len(lines)):
        if (room := room - len(lines[at]) - 1) < 0:
            break
        kept.add(at)
    return "\n".join(_with_gaps(lines, kept)) + "\n"
