"""Progress: a bar in a terminal, and a line now and then in a pipe or a file."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn, track

from seabattle_competition.tournament import Tournament

if TYPE_CHECKING:  # It brings SQLAlchemy.
    from seabattle_tournaments.runs import Stall, Watch

T = TypeVar("T")

_FIRST_SECONDS, _LONGEST_SECONDS = 5, 60


class _Lines:
    """They come further apart as the run goes on."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._began = time.monotonic()
        self._next: float = _FIRST_SECONDS

    def update(self, done: int, total: int, things: str, remark: str = "") -> None:
        if (seconds := time.monotonic() - self._began) >= self._next:
            self._next = seconds + min(max(_FIRST_SECONDS, seconds / 4), _LONGEST_SECONDS)
            line = f"{done:,} of {total:,} {things} after {seconds:,.0f} s"
            self._console.print(f"{line}; {remark}" if remark else line, markup=False, soft_wrap=True)


def _remark(tournament: Tournament, stall: Stall | None) -> str:
    if tournament.paused:
        return "paused"
    if stall and stall.absent:
        return f"waiting up to {tournament.setup.wait_ms // 1000} s for @{', @'.join(stall.absent[:5])}"
    if stall:
        busy = ", @".join(stall.online[:5])
        return f"waiting for @{busy}, online but busy in other tournaments or with a person"
    return f"LLR {tournament.sprt.llr:+.2f}" if tournament.sprt else ""


def _bar(console: Console) -> Progress:
    remark = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), remark)
    live = console.is_terminal and not console.quiet
    return Progress(*columns, console=console, transient=True, disable=not live, refresh_per_second=5)


@contextmanager
def counter(things: str, *, quiet: bool) -> Iterator[Callable[[int, int, str], None]]:
    """Give a function that takes how many are done, of how many, and a remark."""
    console = Console(stderr=True, quiet=quiet, highlight=False)
    with _bar(console) as bar:
        task, lines = bar.add_task("", total=None), _Lines(console)

        def update(done: int, total: int, remark: str) -> None:
            bar.update(task, completed=done, total=total, description=remark)
            if bar.disable:
                lines.update(done, total, things, remark)

        yield update


@contextmanager
def progress_bar(tournament_id: str, *, quiet: bool) -> Iterator[Watch]:
    console = Console(stderr=True, quiet=quiet, highlight=False)
    console.print(f"Playing {tournament_id}", markup=False)
    with _bar(console) as bar:
        task, lines, told = bar.add_task("", total=None), _Lines(console), ""

        def watch(tournament: Tournament, stall: Stall | None) -> None:
            nonlocal told
            remark, done = _remark(tournament, stall), tournament.games + tournament.scoreboard.forfeited
            bar.update(task, completed=done, total=tournament.planned, description=remark)
            if not bar.disable:
                return
            if remark != told and (stall or tournament.paused):
                console.print(told := remark, markup=False, soft_wrap=True)
            lines.update(done, tournament.planned, "games", remark)

        yield watch


def with_progress(items: Iterable[T], total: int, things: str, *, quiet: bool) -> Iterator[T]:
    console = Console(stderr=True, quiet=quiet, highlight=False)
    if console.is_terminal and not quiet:
        yield from track(items, "", total, console=console, transient=True)
        return
    lines = _Lines(console)
    for done, item in enumerate(items, 1):
        lines.update(done, total, things)
        yield item
