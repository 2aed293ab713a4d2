"""Which of a hand-in's files are read, and how much of them."""

import io
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from seabattle_runner.hand_ins.sources import CPP, HEADERS, JAVASCRIPT, C, plain_source

# C is read as C++, so that it makes no odds which of the two a copy claims to be.
_GRAMMARS = {
    **dict.fromkeys((".py", ".pyw"), "python"),
    **dict.fromkeys(JAVASCRIPT, "javascript"),
    **dict.fromkeys((*C, *CPP, *HEADERS), "cpp"),
    ".java": "java",
    ".rs": "rust",
}
_BYTES, _TOKENS, _SECONDS = 256 * 1024, 20_000, 1.0
_FULL_ALLOWANCES, _LEAST_SECONDS = 1000, 0.25


class Allowance(NamedTuple):
    """How much of one hand-in is read, and for how long its parser may work."""

    size: int = _BYTES
    tokens: int = _TOKENS
    seconds: float = _SECONDS

    @classmethod
    def among(cls, hand_ins: int) -> "Allowance":
        """Give each one's, so that their sum has a bound however many they are."""
        part = _FULL_ALLOWANCES / max(hand_ins, _FULL_ALLOWANCES)
        return cls(int(_BYTES * part), int(_TOKENS * part), max(_SECONDS * part, _LEAST_SECONDS))


class Sources(NamedTuple):
    """Source files by path, in the order in which they are read."""

    files: dict[str, bytes]
    is_whole: bool = True


def grammar_of(path: str) -> str:
    """Give the name of the grammar that reads a file. It is empty if none does."""
    return _GRAMMARS.get(PurePosixPath(path).suffix.lower(), "")


def sources_in(archive: bytes, allowance: Allowance) -> Sources:
    """Unpack a stored version's source code, and no more of it than is allowed."""
    files, room = dict[str, bytes](), allowance.size
    with ZipFile(io.BytesIO(archive)) as stored:
        for member in sorted((one for one in stored.infolist() if grammar_of(one.filename)), key=_turn):
            with stored.open(member) as file:
                data = file.read(room)
            if is_cut := member.file_size > room:
                data = data[: data.rfind(b"\n") + 1] or data  # Half a letter would look like a code page.
            if data:
                files[member.filename] = plain_source(member.filename, data)
            if is_cut:
                return Sources(files, is_whole=False)
            room -= len(data)
    return Sources(files)


def _turn(member: ZipInfo) -> tuple[bool, int, str]:
    """Put the likely main file first, and the largest last, since that is often a library or a table."""
    is_main = PurePosixPath(member.filename).stem.lower() in ("bot", "main")
    return not is_main or member.file_size > _BYTES // 2, member.file_size, member.filename
