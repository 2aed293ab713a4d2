"""A tournament's progress bar."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from seabattle_competition.tournament import Tournament

_IDLE_SECONDS = 3


def _remark(tournament: Tournament, idle: bool) -> str:
    if tournament.paused:
        return "paused"
    if idle and not tournament.in_play:
        waiting = {bot for pair in tournament.waiting for bot in pair} - tournament.withdrawn
        remote = [
            f"@{player.name}"
            for player in tournament.setup.players
            if not player.local and player.name in waiting
        ]
        return (
            f"waiting up to {tournament.setup.wait_ms // 1000} s for {', '.join(remote[:5])}"
            if remote
            else ""
        )
    return f"LLR {tournament.sprt.llr:+.2f}" if tournament.sprt else ""


@contextmanager
def progress_bar(tournament_id: str, *, quiet: bool) -> Iterator[Callable[[Tournament], None]]:
    console = Console(stderr=True, quiet=quiet, highlight=False)
    console.print(f"Playing {tournament_id}", markup=False)
    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
    )
    live = console.is_terminal and not quiet
    with Progress(*columns, console=console, transient=True, disable=not live, refresh_per_second=5) as bar:
        task, busy_at, told = bar.add_task("", total=None), time.monotonic(), ""

        def watch(tournament: Tournament) -> None:
            nonlocal busy_at, told
            busy_at = time.monotonic() if tournament.in_play else busy_at
            remark = _remark(tournament, time.monotonic() - busy_at > _IDLE_SECONDS)
            done = tournament.games + tournament.scoreboard.forfeited
            bar.update(task, completed=done, total=tournament.planned, description=remark)
            if not live and remark != told and remark.startswith(("paused", "waiting")):
                console.print(told := remark, markup=False)

        yield watch
