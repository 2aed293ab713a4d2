"""Ladders in the terminal."""

from seabattle_competition.ladder.table import LadderReport, LadderStanding, LadderSummary
from seabattle_competition.ratings import Rating
from seabattle_readmodel.ladder_tables import LadderList

from .output import count, moment, plain, print_table, short_hash
from .reports import interval

_WHY = {"resting": ", since all that can play are settled", "waiting": " for a worker, a rival or its turn"}


def show_heading(ladder: LadderSummary) -> None:
    title = f"{ladder.title}, " if ladder.title else ""
    print(plain(f"{title}{ladder.name}: ladder, {', '.join(ladder.rules)}"))
    parts = [count(ladder.bots, "bot"), count(ladder.versions, "version"), count(ladder.games, "game")]
    if ladder.playing:
        parts.append(f"{ladder.playing:,} {'match' if ladder.playing == 1 else 'matches'} in play")
    if ladder.closes_at and ladder.status not in ("closing", "closed"):
        parts.append(f"closes at {moment(ladder.closes_at)}")
    print(f"{ladder.status}{_WHY.get(ladder.status, '')}: {', '.join(parts)}")


def show_table(report: LadderReport) -> None:
    show_heading(report)
    print()
    show_standings(report)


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


def show_list(listed: LadderList) -> None:
    if not listed.ladders:
        print("There are no ladders yet. To make one: seabattle ladder create NAME --rules traditional")
        return
    rows = (
        [one.name, one.title, ", ".join(one.rules), one.status, one.bots, f"{one.games:,}"]
        + [moment(at) if at else "" for at in (one.created_at, one.closes_at)]
        for one in listed.ladders
    )
    print_table(["name", "title", "rules", "status", ">bots", ">games", "made", "closes"], rows)
