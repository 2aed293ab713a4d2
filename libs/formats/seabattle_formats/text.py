"""Text as people really save it."""

import re
from collections.abc import Sequence

from seabattle_errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
# For a file that has only Latin and Russian letters, and too few of them to tell more code pages apart.
RUSSIAN = (*_UNICODE, "cp1251")


def decoded(data: bytes, among: Sequence[str] | None = None) -> str:
    """Decode a file in any encoding, or in one of those given. Every line ends with a plain newline."""
    import chardet  # Slow to import, and most commands read no file.

    found = chardet.detect(
        data, max_bytes=len(data) or 1, prefer_superset=True, include_encodings=among, no_match_encoding=None
    )
    text = data.decode(found["encoding"], "replace") if found["encoding"] else None
    if text is None or "\0" in text.rstrip("\0") or "\ufffd" in text:
        raise InputError("this is not plain text, or it is damaged; save it as text in UTF-8")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ").rstrip("\x1a\0")


def check_quotes(toml: str, source: str) -> None:
    """Word processors curl them, and TOML's own message would not say so."""
    for number, line in enumerate(toml.split("\n"), 1):
        if re.match(r"\s*(?:[\w-]+\s*=\s*\[?\s*)?[“”‘’«„]", line):
            raise InputError(f'{source}, line {number}: use straight quotes, "like these", not curly ones')
