"""`tournament`: list them, and see their results."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated

from typer import Option

from seabattle_arena import reading
from seabattle_readmodel.answers import TournamentRow
from seabattle_readmodel.split import split_of

from ... import reports
from ...arenas import chosen_arena
from ...options import (
    ArenaUrl,
    Commands,
    Id,
    Json,
    Limit,
)
from ...output import moment, print_csv, print_json, print_table, warn
from ...reports import print_report

app = Commands()


@app.command("list")
async def list_tournaments(limit: Limit = 50, as_json: Json = False, _: ArenaUrl = None) -> None:
    """List tournaments and matches, newest first."""
    async with chosen_arena() as arena:
        page = await reading.list_tournaments(arena, reading.TournamentFilter(limit=limit, current=True))
    if as_json:
        print_json(page)
    else:
        _show_tournaments(page.tournaments)


@app.command()
async def status(
    name: Id,
    crosstable: Annotated[
        bool, Option("--crosstable", help="Show it whatever its size; with --csv, alone.")
    ] = False,
    as_csv: Annotated[bool, Option("--csv", help="Print the standings for a spreadsheet.")] = False,
    as_json: Json = False,
    _: ArenaUrl = None,
) -> None:
    """Show progress, standings and the crosstable."""
    from seabattle_tournaments.saved_runs import saved_run

    async with chosen_arena() as arena:
        tournament = (await reading.tournament_stream(arena, name)).tournament
        if saved := saved_run(arena.home, tournament.id):
            reports.show_pseudonyms(saved.entrants)
        if as_csv and not as_json:
            report = await reading.ruled_report(arena, tournament)
            print_csv((reports.crosstable_rows if crosstable else reports.standings_rows)(report))
            if caveat := reports.caveat_of(report):
                warn(caveat)
        else:
            await print_report(arena, tournament, as_json=as_json, crosstable=crosstable)


@app.command()
async def split(name: Id, as_json: Json = False, _: ArenaUrl = None) -> None:
    """Say how much of a match's lead is firing and how much hiding, over all its games."""
    async with chosen_arena() as arena:
        tournament = (await reading.tournament_stream(arena, name)).tournament
        found = await split_of(tournament, partial(reading.histories_of, arena), None)
    (print_json if as_json else reports.show_split)(found)


def _show_tournaments(tournaments: Iterable[TournamentRow]) -> None:
    rows = (
        [
            row.id,
            moment(row.started_at),
            "annulled" if row.annulled else "stopped" if row.stopped else row.status,
            reports.kind_of(row.format, row.bots),
            row.bots,
            f"{row.games + row.forfeited}/{row.planned}",
            reports.leader_of(row),
            row.title,
        ]
        for row in tournaments
    )
    print_table(["tournament", "started", "status", "format", ">bots", ">games", "leader", "title"], rows)
