"""Files' names as other systems write them, made safe to write under a folder."""

import re
import unicodedata
from collections.abc import Collection

from seabattle_errors import InputError

MAX_DEPTH = 32
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1024
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_OUTSIDE = re.compile(r"^/|(?:^|/)(?:\.\.|[A-Za-z]:)(?:/|\Z)")
_RUSSIAN = re.compile("[\0-\x7fА-яЁё№]*")
# An accent stands alone in a Latin word, where Cyrillic letters come in runs.
_ACCENT = re.compile(rb"[A-Za-z][\x80-\xff]{1,2}(?![\x80-\xff])|(?<![\x80-\xff])[\x80-\xff][A-Za-z]")


def shown(path: str) -> str:
    """Make a path fit for a message: short, and with nothing that a terminal would obey."""
    short = path if len(path) <= 120 else f"{path[:50]}…{path[-69:]}"
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in short)


def listed(paths: Collection[str], most: int = 6) -> str:
    names = [shown(path) for path in sorted(paths)[:most]]
    if len(paths) > most:
        names.append(f"{len(paths) - most:,} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def name_text(raw: bytes, *, from_windows: bool = False) -> str:
    """Decode a path that is in no stated encoding."""
    if raw.isascii():
        return raw.decode()
    # Part by part, so that a folder is spelt the same whatever is in it. A deeper path is refused.
    parts = raw.replace(b"\\", b"/").split(b"/", MAX_DEPTH)
    return "/".join(_part_text(part, from_windows) for part in parts)


def _part_text(raw: bytes, from_windows: bool) -> str:
    dos, windows = raw.decode("cp866"), raw.decode("cp1251", "replace")
    try:
        text = raw.decode()
    except UnicodeDecodeError:
        if _ACCENT.search(raw) and not re.search(rb"[\x80-\xff]{3}", raw):
            return raw.decode("cp850")
        return windows if _RUSSIAN.fullmatch(windows) and not _RUSSIAN.fullmatch(dos) else dos
    # Some words in CP866, such as ход, are valid UTF-8 too.
    return dos if from_windows and _RUSSIAN.fullmatch(dos) else text


def check_inside(path: str, source: str) -> None:
    if _OUTSIDE.search(path):
        raise InputError(
            f"{source} has the path {shown(path)}, which leads outside it; "
            "pack the bot's own folder, with no .. or absolute paths"
        )


def safe_path(written: str, source: str) -> str:
    """Give a path in NFC with plain slashes, or refuse it. It is empty for the top folder itself."""
    path = written.replace("\\", "/")
    check_inside(path, source)
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if _CONTROL.search(path):
        problem = "has a control character in its name"
    elif len(parts) > MAX_DEPTH:
        problem = f"is more than {MAX_DEPTH} folders deep"
    # Normalising a long run of accents takes quadratic time, so a hopeless length is not tried.
    elif len(path) > 3 * MAX_PATH_BYTES or len((path := _composed(parts)).encode()) > MAX_PATH_BYTES:
        problem = f"has a path of more than {MAX_PATH_BYTES:,} bytes"
    elif any(len(part) > MAX_NAME_BYTES for part in path.encode().split(b"/")):
        problem = f"has a name of more than {MAX_NAME_BYTES} bytes"
    else:
        check_inside(path, source)  # The Kelvin sign has become a K, which may be a drive.
        return path
    raise InputError(f"in {source}, {shown(written)} {problem}; rename it or leave it out")


def _composed(parts: list[str]) -> str:
    return unicodedata.normalize("NFC", "/".join(parts))


def lone_name(filename: str) -> str:
    """Name a file that comes by itself, from whatever a browser or a script called it."""
    base = filename.replace("\\", "/").rpartition("/")[2][-3 * MAX_NAME_BYTES :]
    name = _composed([_CONTROL.sub("", base).strip()])
    # The end is kept, since it tells the language.
    name = name.encode()[-MAX_NAME_BYTES:].decode(errors="ignore")
    return "bot" if name in ("", ".") or _OUTSIDE.search(name) else name
