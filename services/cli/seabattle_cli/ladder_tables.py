"""A ladder's table in the terminal, for `ladder` and `audit verify`."""

from seabattle_competition.ladder.table import LadderReport, LadderStanding
from seabattle_competition.ratings import Rating

from .output import interval, plain, print_table, short_hash


def show_standings(report: LadderReport) -> None:
    columns = [">", "bot", "version", ">Elo", "95% interval", ">games", ">won", ">lost", ">drawn", "settled"]
    print_table(columns, map(_row, report.standings))
    if report.opted_out:
        print(plain(f"Opted out: {', '.join(report.opted_out)}"))


def _row(row: LadderStanding) -> list[object]:
    rated = (
        ["", ""] if row.elo is None else [f"{row.elo:+z.0f}", interval(Rating(row.elo, row.low, row.high))]
    )
    name = row.bot + (f" ({row.title})" if row.title else "")
    counts = [f"{games:,}" for games in (row.games, row.wins, row.losses, row.draws)]
    return [row.rank, name, _version(row), *rated, *counts, "yes" if row.settled else ""]


def _version(row: LadderStanding) -> str:
    if row.kind == "hand-in":
        return f"#{row.number} {short_hash(row.version)}"
    return (
        "built-in" if row.kind == "built-in" else f"connected: {row.version}" if row.version else "connected"
    )
