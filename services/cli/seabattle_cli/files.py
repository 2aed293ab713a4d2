"""Text files as people really save them."""

import codecs
import re
import sys
from pathlib import Path

from seabattle_engine import RulesError, Ruleset, ruleset, ruleset_from_toml
from seabattle_errors import InputError

FILE_BYTES = 1024 * 1024
_RULES_BYTES = 64 * 1024
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Western European text, read as Windows-1251, has Cyrillic letters inside Latin words.
_MIXED_WORD = re.compile(r"[A-Za-z]{2}[Ѐ-ӿ]|[Ѐ-ӿ][A-Za-z]{2}")


def read_text(path: Path, most: int = FILE_BYTES) -> str:
    """`-` is standard input. Every line ends with a plain newline."""
    try:
        if str(path) == "-":
            data = sys.stdin.buffer.read(most + 1)
        else:
            with path.open("rb") as file:
                data = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {str(path)[:300]}: {getattr(error, 'strerror', error)}") from None
    if len(data) > most:
        raise InputError(f"{path} is too large: the limit is {most:,} bytes")
    try:
        return decoded(data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def decoded(data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise InputError("this is an office document or an archive; save it as plain text or CSV")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 8:
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        text = data.decode("cp1251", "replace")
        if encoding or "\ufffd" in text or _MIXED_WORD.search(text):
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"line {line} is not UTF-8, UTF-16 or Windows-1251; save the file as UTF-8"
            ) from None
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ").rstrip("\x1a\0")
    if "\0" in text:
        raise InputError("this is not a text file")
    return text


def read_toml(path: Path, most: int = FILE_BYTES) -> str:
    text = read_text(path, most)
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"\s*(?:[\w-]+\s*=\s*\[?\s*)?[“”‘’«„]", line):
            raise InputError(f'{path}, line {number}: use straight quotes, "like these", not curly ones')
    return text


def read_rules(spec: str, folder: Path = Path()) -> Ruleset:
    """A preset with any options, or a TOML file."""
    if not (spec.lower().endswith(".toml") or "/" in spec):
        return ruleset(spec)
    path = folder / spec
    try:
        return ruleset_from_toml(read_toml(path, _RULES_BYTES), path.stem[:100])
    except RulesError as error:
        raise RulesError(f"{path}: {error}") from None
