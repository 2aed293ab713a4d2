"""A stranger's TOML: bot.toml and Cargo.toml."""

import re
import tomllib
from typing import Any

from seabattle_errors import InputError
from seabattle_formats.text import check_quotes, decoded

from .paths import shown

_MAX_BYTES = 32 * 1024
_MAX_DOTS = 300  # `tomllib` takes quadratic time and memory over a dotted key.


def toml_in(path: str, data: bytes) -> tuple[str, dict[str, Any]]:
    """Give the text, and what it says."""
    source = shown(path)
    if len(data) > _MAX_BYTES:
        raise InputError(f"{source} is too large: the limit is {_MAX_BYTES:,} bytes")
    try:
        text = decoded(data)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if line.count(".") > _MAX_DOTS:
            raise InputError(f"{source}, line {number}: more than {_MAX_DOTS} dots; split the line")
    try:
        return text, tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        check_quotes("\n".join(" ".join(line.split()) for line in lines), source)
        hint = "; write / in paths" if re.search(r"\\|hex value", str(error)) else ""
        hint = hint or '; write a line for each key, with text in straight quotes, as in run = "./bot"'
        raise InputError(f"{source} is not valid TOML: {shown(str(error))}{hint}") from None
