"""Reports on a tournament, which for a match also tell firing from hiding."""

from seabattle_arena.arena import Arena
from seabattle_competition.report import report_of
from seabattle_competition.tournament import Tournament
from seabattle_errors import ConflictError, UnavailableError
from seabattle_readmodel.histories import find_tournament
from seabattle_readmodel.split import sample_size, split_of

from ..arenas import chosen_arena
from ..views import reports
from ..views import split as split_view
from ..views.output import print_json


async def print_report(
    arena: Arena, tournament: Tournament, *, as_json: bool, crosstable: bool = False
) -> None:
    """The JSON is the API's report, which follows from the tournament's own events and so has no split."""
    reports.show(report_of(tournament), as_json=as_json, crosstable=crosstable)
    if as_json or len(tournament.setup.players) != 2 or not tournament.games:
        return
    sample = sample_size(tournament)
    try:
        split = await split_of(tournament, arena.histories, sample)
    except (ConflictError, UnavailableError) as error:
        print(f"\nFiring and hiding are not told apart: {error}.")
        return
    print()
    split_view.show(split)
    if tournament.games > sample:
        print(f"For all {tournament.games:,} games: seabattle tournament split {tournament.id}")


async def print_split(name: str, *, as_json: bool) -> None:
    async with chosen_arena() as arena:
        tournament = (await find_tournament(arena.tournament_page, name)).tournament
        found = await split_of(tournament, arena.histories, None)
    (print_json if as_json else split_view.show)(found)
