"""Text as people really save it."""

import codecs
import re

from seabattle_errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
# Western European text, read as Windows-1251, has Cyrillic letters inside Latin words.
_MIXED_WORD = re.compile(r"[A-Za-z]{2}[Ѐ-ӿ]|[Ѐ-ӿ][A-Za-z]{2}")


def decoded(data: bytes) -> str:
    """Every line ends with a plain newline."""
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


def check_quotes(toml: str, source: str) -> None:
    """Word processors curl them, and TOML's own message would not say so."""
    for number, line in enumerate(toml.split("\n"), 1):
        if re.match(r"\s*(?:[\w-]+\s*=\s*\[?\s*)?[“”‘’«„]", line):
            raise InputError(f'{source}, line {number}: use straight quotes, "like these", not curly ones')
