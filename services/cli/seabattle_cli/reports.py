"""A tournament's report, in the terminal and as CSV."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from seabattle_arena import reading
from seabattle_arena.arena import Arena
from seabattle_competition.events import Format
from seabattle_competition.report import MatchReport, Report, Standing, Summary
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, SeabattleError, UnavailableError
from seabattle_readmodel.split import Shots, Split, has_sample, sample_size, split_aside, split_of

from .output import count, interval, plain, print_json, print_table, short_hash

if TYPE_CHECKING:
    from seabattle_runner.entrants import Entrant

# The losses that a bot's log explains.
OWN_FAULTS = frozenset({"crashed", "timeout", "illegal_commands"})

_CROSSTABLE_BOTS = 16


def show(report: Report, *, as_json: bool = False, crosstable: bool = False) -> None:
    if as_json:
        print_json(report)
        return
    title = f"{report.title}, " if report.title else ""
    print(plain(f"{title}{report.id}: {kind_of(report.format, report.bots)}, {', '.join(report.rules)}"))
    print(_progress(report), end="\n\n")
    if report.standings:
        _standings(report)
    if report.status == "finished" and (first := sum(row.rank == 1 for row in report.standings)) > 1:
        print(f"First place is shared by {count(first, 'bot')}.")
    if report.struck:
        print(f"Struck by a ruling, and left out of this table: {', '.join(report.struck)}")
    if caveat := caveat_of(report):
        print(caveat)
    elif report.bracket and report.edition > 2:
        print("Places go by the round reached.")
    if report.match:
        _match(report, report.match)
    elif report.bracket:
        _bracket(report)
    if crosstable or not (report.match or report.bracket or report.bots > _CROSSTABLE_BOTS):
        names, *rows = crosstable_rows(report)
        print()
        columns = [">", "bot", *(f">{place}" for place in range(1, len(names)))]
        print_table(columns, ([place, *row] for place, row in enumerate(rows, 1)))


def kind_of(format: Format, bots: int) -> str:
    return "match" if bots == 2 else format


def leader_of(summary: Summary) -> str | None:
    if summary.leader:
        return summary.rated_as.get(summary.leader, summary.leader)
    has_places = summary.status == "finished" and not summary.annulled and summary.bots > len(summary.struck)
    return "(shared)" if has_places else None


def caveat_of(report: Report) -> str | None:
    """Say why the table cannot be graded by, unless it can."""
    if report.annulled:
        return f"{report.id} is annulled, so it gives no places."
    if report.status == "cancelled":
        return f"{report.id} was cancelled, so it gives no places."
    if report.status != "finished":
        return f"{report.id} is {report.status}, so its places are not final."
    return None


def _progress(report: Report) -> str:
    parts = [f"{report.status}: {count(report.games, 'game')}"]
    if report.status in ("running", "paused"):
        parts[0] += f" of {report.planned:,}, {report.playing:,} in play"
    if unwon := _won_by_nobody(report):
        parts.append(f"{unwon:,} of them not rated, since both bots failed to place")
    if report.forfeited:
        parts.append(f"{report.forfeited:,} forfeited and not rated")
    parts.append(f"{count(report.moves, 'move')} in {report.seconds:,.1f} s")
    return ", ".join(parts)


def _won_by_nobody(report: Report) -> int:
    return (
        0
        if report.struck
        else report.games - sum(row.wins + row.losses + row.draws for row in report.standings) // 2
    )


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _standings(report: Report) -> None:
    has_versions = any(row.version for row in report.standings)

    def cells(row: Standing) -> dict[str, object]:
        name = row.bot + (f" ({row.title})" if row.title else "") + (", withdrawn" if row.withdrawn else "")
        found: dict[str, object] = {">": row.rank} if row.rank else {}
        found["bot"] = name
        if has_versions:
            found["version"] = short_hash(row.version)
        found |= {">points": _number(row.points), ">won": row.wins, ">lost": row.losses, ">drawn": row.draws}
        if report.forfeited:
            found[">forfeits"] = f"+{row.forfeit_wins} -{row.forfeit_losses}"
        if report.match:
            return found
        if report.format == "swiss":
            found |= {">byes": row.byes, ">Buchholz": _number(row.buchholz)}
        if report.format in ("swiss", "round-robin"):
            found[">S-B"] = _number(row.sonneborn_berger)
        rating = row.rating
        return found | {">Elo": rating and f"{rating.elo:+z.0f}", "95% interval": rating and interval(rating)}

    rows = [cells(row) for row in report.standings]
    print_table(list(rows[0]), (list(row.values()) for row in rows))


def _match(report: Report, match: MatchReport) -> None:
    print()
    if match.elo is not None:
        print(f"{match.bot}: {match.elo:+z.1f} Elo, likelihood of superiority {match.los:.1%}")
    if sprt := match.sprt:
        bounds = f"{sprt.elo0:g} against {sprt.elo1:g}"
        print(f"SPRT {bounds}: LLR {sprt.llr:+.2f} of ±{sprt.bound:.2f} after {count(sprt.games, 'game')}")
    for row in report.standings:
        if reasons := ", ".join(f"{games:,} by {reason}" for reason, games in row.losses_by_reason.items()):
            print(f"{row.bot} lost {reasons}")
    if _won_by_nobody(report) or any(row.losses_by_reason.keys() & OWN_FAULTS for row in report.standings):
        print(f"To see why: seabattle game list --tournament {report.id}, then `game show` and `game log`")
    print(match.verdict)


def _bracket(report: Report) -> None:
    for number, ties in enumerate(report.bracket or (), 1):
        print(f"\nRound {number}")
        for tie in ties:
            score = ":".join(map(_number, tie.points))
            line = (
                f"{tie.bots[0]} {score} {tie.bots[1]}" if len(tie.bots) == 2 else f"{tie.bots[0]} has a bye"
            )
            print(f"  {line}" + (f", {tie.winner} wins" if tie.winner and len(tie.bots) == 2 else ""))


def crosstable_rows(report: Report) -> Iterator[list[object]]:
    """Each cell has the points of its row's bot against its column's."""
    points = {}
    for cell in report.crosstable or ():
        points[cell.bot, cell.rival], points[cell.rival, cell.bot] = cell.points, cell.rival_points
    bots = [row.bot for row in report.standings]
    yield ["bot", *bots]
    for bot in bots:
        yield [bot, *(_number(points[bot, rival]) if (bot, rival) in points else "" for rival in bots)]


def standings_rows(report: Report) -> Iterator[list[object]]:
    """Programs read the columns by their places, so `version` is last, and only where there is one."""
    apart = ("rating", "losses_by_reason", "version")
    fields = [name for name in Standing.__dataclass_fields__ if name not in apart]
    has_versions = any(row.version for row in report.standings)
    yield [*fields, "elo", "elo_low", "elo_high", *["version"] * has_versions]
    for row in report.standings:
        yield [
            *(getattr(row, name) for name in fields),
            *(vars(row.rating).values() if row.rating else [None] * 3),
            *[row.version] * has_versions,
        ]


def show_pseudonyms(entrants: Sequence["Entrant"]) -> None:
    """Tell the organiser who is who. It goes to standard error, so that a saved report shows nobody."""
    if lines := [f"  {bot.name} is {plain(bot.label)}" for bot in entrants if bot.label]:
        print("Bots' names are public, so these play under pseudonyms:", *lines, sep="\n", file=sys.stderr)


class EarlySplit:
    """Works a long match's split out beside its later games, so that the report need not wait for it."""

    def __init__(self, arena: Arena) -> None:
        self._histories = partial(reading.histories_of, arena)
        self._task: asyncio.Task[Split | None] | None = None

    def watch(self, tournament: Tournament) -> None:
        if not self._task and tournament.planned >= 2 * sample_size(tournament) and has_sample(tournament):
            self._task = asyncio.create_task(self._try(tournament))

    async def _try(self, tournament: Tournament) -> Split | None:
        with suppress(SeabattleError):  # The report tries again, and says why it cannot.
            return await split_aside(tournament, self._histories)
        return None

    async def result(self) -> Split | None:
        return await self._task if self._task else None

    async def aclose(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])


async def print_report(
    arena: Arena,
    tournament: Tournament,
    *,
    as_json: bool,
    crosstable: bool = False,
    early: EarlySplit | None = None,
) -> None:
    """Show the report, and for a match tell firing from hiding. The JSON is the API's, which has no split."""
    show(report := await reading.ruled_report(arena, tournament), as_json=as_json, crosstable=crosstable)
    if as_json or not report.match or not tournament.games:
        return
    sample = sample_size(tournament)
    try:
        split = await early.result() if early else None
        split = split or await split_of(tournament, partial(reading.histories_of, arena), sample)
    except (ConflictError, UnavailableError) as error:
        print(f"\nFiring and hiding are not told apart: {error}.")
        return
    print()
    show_split(split)
    if tournament.games > sample:
        print(f"For all {tournament.games:,} games: seabattle tournament split {tournament.id}")


def show_split(split: Split) -> None:
    print(f"{split.bot}'s estimated lead over {split.rival}, in shots, over {count(split.games, 'game')}:")
    rows = (
        _split_row("firing", split.firing, split, "fires"),
        _split_row("hiding", split.hiding, split, "hides"),
        _split_row("in all", split.lead, split, None),
    )
    print_table(["from", ">shots", "likely range", ""], rows)


def _split_row(name: str, shots: Shots, split: Split, verb: str | None) -> list[str]:
    better = split.bot if shots.mean > 0 else split.rival
    verdict = (
        "too close to tell" if round(shots.low, 1) <= 0 <= round(shots.high, 1) else f"{better} {verb} better"
    )
    return [name, f"{shots.mean:+z.1f}", f"{shots.low:+z.1f} to {shots.high:+z.1f}", verdict if verb else ""]
