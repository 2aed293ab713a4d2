"""A ladder's table in the terminal, for `ladder` and `audit verify`."""

from seabattle_competition.ladder.table import LadderReport, LadderStanding
from seabattle_competition.ratings import Rating

from .output import interval, plain, print_points, print_table, short_hash


def show_standings(report: LadderReport) -> None:
    columns = [">", "bot", "version", ">Elo", "95% interval", ">games", ">won", ">lost", ">drawn", "settled"]
    print_table(columns, (_row(row, report) for row in report.standings))
    if report.opted_out:
        marked = (one + " (by the organiser)" * (one in report.taken_off) for one in report.opted_out)
        print(plain(f"Opted out: {', '.join(marked)}"))
    if report.struck:
        print(f"Struck by a ruling, so that their games count for nobody: {', '.join(report.struck)}")
    print(_basis(report))
    print_points(
        "These versions count in place of any above. Each is rated against this table, "
        "and moves nobody else:",
        [
            f"{one.account}: #{one.number} {short_hash(one.version)}"
            + ("" if one.elo is None else f", {one.elo:+z.0f} Elo")
            for one in report.rated_apart
        ],
    )
    print_points(
        "Pairings that the ratings do not explain. Their games count, and a bot may have a rival's measure:",
        [
            f"{one.bot} took {one.points:g} of {one.games:,} from {one.rival}, "
            f"where about {one.expected:g} were expected"
            for one in report.unexplained
        ],
    )


def _basis(report: LadderReport) -> str:
    if report.provisional:
        why = (
            "it had no closing round"
            if report.status == "closed"
            else "the closing round gives the final one"
        )
        return f"This table is provisional: {why}. Only a settled version has a rank."
    if report.closing_round:
        each = report.closing_round.games_each
        return f"This table is final, from a closing round of {each:,} games for each bot."
    return "This table is from play. The ladder was closed before there were closing rounds."


def _row(row: LadderStanding, report: LadderReport) -> list[object]:
    rated = (
        ["", ""] if row.elo is None else [f"{row.elo:+z.0f}", interval(Rating(row.elo, row.low, row.high))]
    )
    name = row.bot + (f" ({row.title})" if row.title else "")
    counts = [f"{games:,}" for games in (row.games, row.wins, row.losses, row.draws)]
    settled = "provisional" if row.provisional and not report.provisional else "yes" if row.settled else ""
    return [row.rank, name, _version(row), *rated, *counts, settled]


def _version(row: LadderStanding) -> str:
    if row.kind == "hand-in":
        return f"#{row.number} {short_hash(row.version)}"
    return (
        "built-in" if row.kind == "built-in" else f"connected: {row.version}" if row.version else "connected"
    )
