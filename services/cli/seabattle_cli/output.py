"""Tables and questions for people, and JSON and CSV for programs. Users' text stays text in each."""

import signal
import sys
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any

import msgspec
from rich.cells import cell_len
from typer import echo, style

from seabattle_competition.ratings import Rating
from seabattle_errors import InputError
from seabattle_formats.spreadsheets import csv_of


def print_json(value: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def plain(value: object) -> str:
    """Give the text with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() else "\ufffd" for c in ("" if value is None else str(value)))


def warn(text: str) -> None:
    print("Warning:", "\n".join(map(plain, text.splitlines())), file=sys.stderr, flush=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table. A column whose name starts with `>` is set to the right. Nothing is cut."""
    # Rich's tables take a millisecond for each row.
    set_out = [
        _padded([name.lstrip(">"), *cells], right=name.startswith(">"))
        for name, *cells in zip_longest(columns, *(map(plain, row) for row in rows), fillvalue="")
    ]
    head, *body = map("  ".join, zip(*set_out, strict=True))
    rule = "─" if sys.stdout.encoding.lower().startswith("utf") else "-"
    echo("\n".join([style(head, bold=True), rule * cell_len(head), *body]))


def _padded(cells: Sequence[str], *, right: bool) -> list[str]:
    width = max(map(cell_len, cells))
    spaces = [" " * (width - cell_len(cell)) for cell in cells]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, spaces, strict=True)]


def print_filled(rows: list[dict[str, object]]) -> None:
    """Print a table. A column that no row fills is left out."""
    columns = [name for name in rows[0] if any(row[name] is not None for row in rows)]
    print_table(columns, ([row[name] for name in columns] for row in rows))


def print_points(heading: str, points: Sequence[str], most: int = 30) -> None:
    """Print a list under its heading, if it has any points."""
    more = [f"and {len(points) - most:,} more, which --json lists"] if len(points) > most else []
    if points:
        print(f"\n{heading}", *(f"  - {plain(point)}" for point in [*points[:most], *more]), sep="\n")


def some_of(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def print_csv(rows: Iterable[Sequence[object]]) -> None:
    sys.stdout.buffer.write(csv_of(rows))


def moment(unix_ms: int) -> str:
    return datetime.fromtimestamp(unix_ms / 1000).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(bytes_: int) -> str:
    for unit, each in (("GB", 1e9), ("MB", 1e6)):
        if bytes_ >= each:
            return f"{bytes_ / each:,.1f} {unit}"
    return f"{bytes_ / 1000:,.0f} kB"


def short_hash(version: str | None) -> str:
    return (version or "")[:12]


def is_at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def agrees(question: str) -> bool:
    # The event loop has taken Ctrl-C for itself, and cannot act on it while we wait here.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
        return sys.stdin.readline().strip().lower() in ("y", "yes", "д", "да")
    except KeyboardInterrupt:
        print(file=sys.stderr)
        sys.exit(130)
    finally:
        signal.signal(signal.SIGINT, handler)


def confirm(consequence: str, *, yes: bool) -> None:
    """Go on only with --yes, or with a yes at the terminal."""
    if yes:
        return
    if not is_at_terminal():
        raise InputError(f"nothing was changed. {consequence}. To go ahead, add --yes")
    if not agrees(f"{consequence}. Go ahead?"):
        raise InputError("nothing was changed")


def interval(rating: Rating) -> str:
    if rating.low is None:
        return "unbounded" if rating.high is None else f"at most {rating.high:+z.0f}"
    if rating.low == rating.high:
        return "anchor"
    return (
        f"at least {rating.low:+z.0f}"
        if rating.high is None
        else f"{rating.low:+z.0f} to {rating.high:+z.0f}"
    )


def span(seconds: float) -> str:
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return count(round(seconds / size), unit)
    return count(max(1, round(seconds)), "second")


def points_text(number: float | None) -> str | None:
    return None if number is None else f"{number:.2f}".rstrip("0").rstrip(".")
